"""Everything kept in a data folder, as the one running game sees it."""

import threading
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Self

from pi.storage import deleting, game_rows, players, restoring
from pi.storage.data_folder import check_folder
from pi.storage.errors import BadBackupError, NotFoundError, StorageError
from pi.storage.history import GameHistory
from pi.storage.journal import Journal
from pi.storage.pictures import Pictures
from pi.storage.sqlite_file import SqliteFile, explained, keep_report, report_of, set_aside_files
from scoring import Game, new_game
from scoring.message import joined, msg, plural
from scoring.players import check_name, name_key, still_here
from scoring.words import quoted


class Store(Journal):
    """The journal, with the pictures and the changes to past games. Those raise StorageError on failure."""

    def __init__(self, database: SqliteFile, pictures: Pictures) -> None:
        super().__init__(database)
        self.history = GameHistory(database)
        self.pictures = pictures

    @classmethod
    def open(cls, folder: Path | None) -> Self:
        """Take the folder for this process. With no folder, everything is kept in memory."""
        if folder:
            with explained(f"{folder} can't hold games"):
                check_folder(folder)
        database = SqliteFile(folder)
        try:
            return cls(database, Pictures.open(folder))
        except BaseException:
            database.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.pictures.flush()
        super().close()

    def save(self, game: Game) -> None:
        old = self.game
        super().save(game)
        if old:
            self.pictures.keep(game_rows.corrected_pictures(old, game))

    def amend(self, game_id: str, game: Game) -> None:
        """Store a mended past game."""
        self._refuse_game_in_hand(game_id, msg("Mend it on the scoreboard."))
        with explained(msg("The mend was not saved")), self._database.write() as db:
            old = game_rows.read(db, game_rows.require(db, game_id))
            if old.game.lineup != game.lineup or not _names(game) <= _names(old.game):
                raise StorageError(
                    msg("That game has changed since it was opened. Open it again.", code="stale")
                )
            game_rows.write(db, replace(old, game=game))
        self.pictures.keep(game_rows.corrected_pictures(old.game, game))

    def delete_game(self, game_id: str) -> None:
        self._refuse_game_in_hand(game_id, msg("Start another game first."))
        with explained(msg("The game was not deleted")), self._database.write() as db:
            db.execute("DELETE FROM games WHERE id = ?", (game_rows.require(db, game_id),))
            players.forget_unseated(db)
            self.pictures.delete([game_id])

    def forget_player(self, name: str) -> None:
        """Delete a player's data. Call it from the game's thread, and then go on with `self.game`."""
        key = name_key(name)
        self._flush()
        if self.warning:
            raise StorageError(
                joined([msg("No one can be deleted just now.", code="not_saving"), self.warning])
            )
        with explained(msg("{name} was not deleted", name=quoted(name))), self._database.write() as db:
            if (erased := deleting.erase(db, key, self.game_id, self.pictures.games())) is None:
                raise NotFoundError(
                    msg(
                        "No player is called {name}. Pick one from the list of players.",
                        code="no_such_player",
                        name=quoted(name),
                    )
                )
            self.pictures.delete(set(erased.deleted), set(erased.pictures))
        self._colours = {other: colour for other, colour in self._colours.items() if other != key}
        if self.game_id in erased.changed:
            game = self._reload()
            if not game.played:
                self.start(game.rematch())  # No move was made, so the game starts again without them.
        elif self.game and self.game_id in erased.deleted:  # They were playing alone.
            game, self._current = self.game, None
            self.start(new_game(game.rules.name, still_here(()), game.rules.chosen, game.first))
        with explained(msg("{name} is deleted, but traces may be left on the disk", name=quoted(name))):
            self._database.scrub()

    def restore_names(self, game_id: str, names: Mapping[str, str]) -> None:
        """Finish a merge, from the game's thread. Then go on with `self.game`."""
        self._flush()
        if self.warning:
            raise StorageError(self.warning)
        with explained(msg("The backup was not restored")), self._database.write() as db:
            players.give_back_names(db, game_rows.require(db, game_id), names)
        if game_id == self.game_id:
            self._reload()

    def _reload(self) -> Game:
        """Read the game in hand again, after its names were changed in the database."""
        with explained(msg("That game can't be read")), self._database.read() as db:
            self._current = game_rows.read(db, game_rows.require(db, self.game_id))
        game = self._stored = self._current.game
        self._seat(game, dict(zip(game.players, self._at_table.values(), strict=False)))
        return game

    def set_colour(self, name: str, colour: str) -> None:
        """Remember a player's own colour. Call it from the game's thread."""
        name = check_name(name)
        if not players.is_colour(colour):
            raise StorageError(f"{quoted(str(colour))} is not a colour. Write it like {players.PALETTE[0]}.")
        with explained(msg("The colour was not saved")), self._database.write() as db:
            players.remember(db, {name: colour})
            db.execute("UPDATE players SET colour = ? WHERE key = ?", (colour.lower(), name_key(name)))
        self._colours = self._colours | {name_key(name): colour.lower()}
        if self.game and any(name_key(seated) == name_key(name) for seated in self.game.players):
            # Whoever had that colour at the table gets another; everyone else keeps theirs.
            held = {other: had for other, had in self._at_table.items() if had != colour.lower()}
            chosen = {
                seated: colour.lower() for seated in self._at_table if name_key(seated) == name_key(name)
            }
            self._seat(self.game, held | chosen)

    def merge(self, path: Path, cancelled: threading.Event | None = None) -> restoring.MergeReport:
        """Merge a backup in, and say what became of its games."""
        try:
            with explained(msg("The backup was not restored")):
                return restoring.merge(
                    path, self._database, lambda: self.game_id, cancelled or threading.Event()
                )
        finally:
            with explained(msg("The players can't be read")), self._database.read() as db:
                self._colours = self._colours | players.read_colours(db)

    def repair_if_damaged(self) -> str | None:
        """Read the whole database, from any thread. After a repair, call `save_again` from the game's."""
        with explained(msg("The stored games can't be checked")):
            if self._database.is_sound():
                return None
            report = self._database.repair()
        self.notices += (report,)
        return report

    def tidy(self) -> None:
        """Clear up after earlier releases: spoilt summaries, and names that were deleted or never played."""
        with explained(msg("The stored games can't be checked")), self._database.write() as db:
            game_rows.mend_summaries(db)
            deleting.erase_earlier_names(db, self.game_id)
            players.forget_unseated(db)

    def save_again(self) -> None:
        """Write the game in hand whole, since a repair may have lost it."""
        if self._current:
            self._damaged, self._stored = False, None
            self._keep(self._current)

    def salvage_set_aside(self, cancelled: threading.Event) -> None:
        """Bring back the games of damaged files that dicecam 0.1 set aside and left."""
        for aside in set_aside_files(self._database.path.parent) if self._database.path else ():
            if report_of(aside).exists():
                continue
            try:
                restored = self.merge(aside, cancelled).restored
            except BadBackupError:
                restored = 0
            report = plural(
                "Recovered {n} game from {file}, which was set aside as damaged.",
                "Recovered {n} games from {file}, which was set aside as damaged.",
                restored,
                file=aside.name,
            )
            if restored:
                self.notices += (report,)
            if not cancelled.is_set():
                keep_report(aside, report)

    def _refuse_game_in_hand(self, game_id: str, cure: str) -> None:
        if game_id == self.game_id:
            raise StorageError(joined([msg("That is the game being played.", code="game_in_hand"), cure]))


def _names(game: Game) -> set[str]:
    """Every name in the game, also before its latest mend."""
    lines = [game.last, game.correction.before if game.correction else None]
    return {*game.lineup, *(name for last in lines if last for name in last.players)}
