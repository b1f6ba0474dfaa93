"""Everything kept in a data folder, as the one running game sees it."""

from dataclasses import replace
from pathlib import Path
from typing import Self

from pi.storage import backup, players, records
from pi.storage.database import Database, explained
from pi.storage.errors import NotFoundError, StorageError
from pi.storage.folder import check_folder
from pi.storage.history import History
from pi.storage.journal import Journal
from pi.storage.pictures import Pictures
from scoring import Game
from scoring.players import check_name, name_key
from scoring.words import quoted


class Store(Journal):
    """The journal, with the pictures and the changes to past games. Those raise StorageError on failure."""

    def __init__(self, database: Database, pictures: Pictures) -> None:
        super().__init__(database)
        self.history = History(database)
        self.pictures = pictures

    @classmethod
    def open(cls, folder: Path | None) -> Self:
        """Take the folder for this process. With no folder, everything is kept in memory."""
        if folder:
            with explained(f"{folder} can't hold games"):
                check_folder(folder)
        database = Database(folder)
        try:
            return cls(database, Pictures.open(folder))
        except BaseException:
            database.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def save(self, game: Game) -> None:
        old = self.game
        super().save(game)
        if old:
            self.pictures.keep(records.corrected_pictures(old, game))

    def amend(self, game_id: str, game: Game) -> None:
        """Store a mended past game."""
        self._refuse_game_in_hand(game_id, "Mend it on the scoreboard")
        with explained("The mend was not saved"), self._database.write() as db:
            old = records.read(db, records.require(db, game_id))
            if old.game.players != game.players:
                raise StorageError("That game has changed since it was opened. Open it again.")
            records.write(db, replace(old, game=game))
        self.pictures.keep(records.corrected_pictures(old.game, game))

    def delete_game(self, game_id: str) -> None:
        self._refuse_game_in_hand(game_id, "Start another game first")
        with explained("The game was not deleted"), self._database.write() as db:
            db.execute("DELETE FROM games WHERE id = ?", (records.require(db, game_id),))
            self.pictures.delete_games([game_id])

    def forget_player(self, name: str) -> None:
        """Delete a player's data. Call it from the game's thread, and then go on with `self.game`."""
        key = name_key(name)
        self._flush()
        if self.warning:
            raise StorageError(f"No one can be deleted just now. {self.warning}")
        with explained(f"{quoted(name)} was not deleted"), self._database.write() as db:
            if (uids := players.erase(db, key, self.game_id)) is None:
                raise NotFoundError(f"No player is called {quoted(name)}. Pick one from the list of players.")
            self.pictures.delete_games(uids)
            current = records.read(db, records.require(db, self.game_id)) if self.game_id in uids else None
        self._colours = {other: colour for other, colour in self._colours.items() if other != key}
        if current:
            self._current, self._stored = current, current.game
        with explained(f"{quoted(name)} is deleted, but traces may be left on the disk"):
            self._database.scrub()

    def set_colour(self, name: str, colour: str) -> None:
        """Remember a player with this colour, whether or not they have played yet."""
        name = check_name(name)
        if not players.is_colour(colour):
            raise StorageError(f"{quoted(str(colour))} is not a colour. Write it like {players.PALETTE[0]}.")
        with explained("The colour was not saved"), self._database.write() as db:
            players.remember(db, {name: colour})
            db.execute("UPDATE players SET colour = ? WHERE key = ?", (colour.lower(), name_key(name)))
        self._colours = self._colours | {name_key(name): colour.lower()}

    def restore(self, path: Path) -> int:
        """Merge a backup in, and return how many games that added or changed."""
        try:
            with explained("The backup was not restored"):
                return backup.restore(path, self._database, lambda: self.game_id)
        finally:
            with explained("The players can't be read"), self._database.read() as db:
                self._colours = self._colours | players.read_colours(db)

    def _refuse_game_in_hand(self, game_id: str, cure: str) -> None:
        if game_id == self.game_id:
            raise StorageError(f"That is the game being played. {cure}.")
