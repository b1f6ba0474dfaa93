"""Merges a backup in. No game is removed, and a stored one is only ever extended by later moves."""

import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from pi.storage import game_rows, players, salvage
from pi.storage.backup import MAX_BACKUP_BYTES
from pi.storage.connections import DISK_ERRORS, is_damage, open_reader
from pi.storage.errors import BadBackupError, NewerVersionError, UnplayableError
from pi.storage.game_rows import StoredGame
from pi.storage.sqlite_file import SqliteFile
from scoring import BadSetup, Game, IllegalMove, words
from scoring.message import joined, msg, plural
from scoring.moves import PlayerMove, verb_of
from scoring.players import check_name, is_stand_in

_GAMES_NAMED = 10  # A report names at most so many games of each kind.
UNREADABLE = msg(
    "The file is damaged, or holds a kind of game that was added elsewhere: add it here too, "
    "and restore again."
)


@dataclass
class MergeReport:
    restored: int = 0  # So many games were added, or changed in any way.
    unreadable: int = 0
    updated: list[str] = field(default_factory=list)  # It has a sentence for each game.
    differing: list[str] = field(default_factory=list)
    # The game in hand's id, and the names that it can have back. Only the game's thread may change that one.
    names_in_hand: tuple[str, dict[str, str]] | None = None

    def notes(self) -> list[str]:
        """What the user must be told, beyond how many games were restored."""
        notes = self.updated[:_GAMES_NAMED]
        if (more := len(self.updated) - _GAMES_NAMED) > 0:
            notes.append(
                plural(
                    "The backup had later moves of {n} more game too.",
                    "The backup had later moves of {n} more games too.",
                    more,
                )
            )
        notes += self.differing[:_GAMES_NAMED]
        if (more := len(self.differing) - _GAMES_NAMED) > 0:
            notes.append(
                plural(
                    "The backup differs in {n} more game too.",
                    "The backup differs in {n} more games too.",
                    more,
                )
            )
        if self.differing:
            notes.append(
                msg(
                    "A game that differs is kept as it is here. To have the backup's instead, delete the "
                    "game here and restore again."
                )
            )
        if self.unreadable:
            notes.append(
                joined(
                    [
                        plural(
                            "{n} game in the backup can't be replayed.",
                            "{n} games in the backup can't be replayed.",
                            self.unreadable,
                        ),
                        UNREADABLE,
                    ]
                )
            )
        return notes


def merge(
    path: Path, database: SqliteFile, game_in_hand: Callable[[], str], cancelled: threading.Event
) -> MergeReport:
    """Each game is a transaction of its own, so a move waits for one at most, and stopping early is safe."""
    with _opened(path) as (source, lost):
        report = MergeReport(unreadable=lost)
        with database.write() as db:
            _merge_players(source, db)
        for (game_id,) in source.execute("SELECT id FROM games WHERE length > 0 ORDER BY id DESC").fetchall():
            if cancelled.is_set():
                break
            try:
                theirs = game_rows.read(source, game_id)
            except (UnplayableError, *DISK_ERRORS):
                report.unreadable += 1
                continue
            with database.write() as db:
                _merge_game(db, theirs, theirs.uid == game_in_hand(), report)
        with database.write() as db:
            players.forget_unseated(db)
    return report


@contextmanager
def _opened(path: Path) -> Iterator[tuple[sqlite3.Connection, int]]:
    """The backup or, if that is damaged, what is left of it and how many games are lost."""
    if not path.is_file() or path.stat().st_size == 0:
        raise _bad_backup(msg("The backup is missing or empty."))
    if path.stat().st_size > MAX_BACKUP_BYTES:
        raise _bad_backup(msg("The backup is larger than {size} MB.", size=MAX_BACKUP_BYTES // 2**20))
    refusal = _bad_backup(msg("That file is damaged, or is no dicecam backup."))
    with ExitStack() as stack:
        try:
            source = stack.enter_context(closing(open_reader(path)))
            source.execute("PRAGMA trusted_schema = OFF")
            if salvage.has_view(source):
                raise refusal
            is_sound, lost = salvage.is_sound(source), 0
        except NewerVersionError as error:
            raise NewerVersionError(
                msg("The backup is from a newer dicecam. Upgrade dicecam first.", code="newer_version")
            ) from error
        except DISK_ERRORS as error:
            if not is_damage(error):
                raise
            is_sound = False
        if not is_sound:
            sound = Path(stack.enter_context(TemporaryDirectory()), "salvaged.db")
            found = salvage.copy_readable(path, sound)
            if not found.saved:
                raise refusal
            source, lost = stack.enter_context(closing(open_reader(sound))), found.lost
        yield source, lost


def _merge_players(source: sqlite3.Connection, db: sqlite3.Connection) -> None:
    rows = []
    # If the table is damaged, only the colours are lost, since the games name the players too.
    with suppress(*DISK_ERRORS):
        rows = source.execute("SELECT name, colour FROM players").fetchall()
    for name, colour in rows:
        with suppress(BadSetup):
            if players.is_colour(colour):
                players.remember(db, {check_name(name): colour})


def _merge_game(db: sqlite3.Connection, theirs: StoredGame, in_hand: bool, report: MergeReport) -> None:
    game_id = game_rows.find(db, theirs.uid)
    ours = None
    if game_id is not None:
        with suppress(UnplayableError):
            ours = game_rows.read(db, game_id)
    names: dict[str, str] = {}
    if ours is None:
        merged = theirs
        # Either the game is not here, or the copy here does not replay and is replaced.
        db.execute("DELETE FROM games WHERE id = ?", (game_id,))
    else:
        merged = _fuller(ours, theirs, in_hand, report)
        if _same_setup(ours.game, theirs.game):
            names = _deleted_names(merged.game, (theirs if merged is ours else ours).game)
    if merged is not ours:
        # Below every id in use: those above zero give the order in which games were played here.
        lowest = db.execute("SELECT min(id) FROM games").fetchone()[0] or 0
        game_rows.write(db, merged, new_id=min(lowest, 0) - 1)
    if in_hand and names:
        report.names_in_hand = theirs.uid, names
    elif merged is not ours or names:
        players.give_back_names(db, game_rows.require(db, theirs.uid), names)
    report.restored += merged is not ours or bool(names)


def _fuller(ours: StoredGame, theirs: StoredGame, in_hand: bool, report: MergeReport) -> StoredGame:
    """Of two copies of a game, the one to keep."""
    here, there = ours.game, theirs.game
    same_setup = _same_setup(here, there)
    kept = ours
    if same_setup and _goes_on_from(there, here) and not in_hand:
        kept = theirs
        report.updated.append(
            msg(
                "{game} had later moves in the backup. It was {here}. Now it is {there}.",
                game=_named(theirs),
                here=_result(here),
                there=_result(there),
            )
        )
    elif not (same_setup and (_moves(here) == _moves(there) or _goes_on_from(here, there))):
        differs = msg(
            "{game} differs. Here: {here}. In the backup: {there}.",
            game=_named(ours),
            here=_result(here),
            there=_result(there),
        )
        playing = msg("It is the game being played: start another, and restore again.") if in_hand else ""
        report.differing.append(joined([differs, playing]))
    return kept


def _same_setup(here: Game, there: Game) -> bool:
    seats = zip(here.lineup, there.lineup, strict=False)
    return _setup(here) == _setup(there) and all(
        one == other or is_stand_in(one) or is_stand_in(other) for one, other in seats
    )


def _deleted_names(kept: Game, other: Game) -> dict[str, str]:
    """For each stand-in of `kept`, the name that the other copy still has."""
    seats = (*zip(kept.lineup, other.lineup, strict=True), *zip(kept.players, other.players, strict=False))
    return {one: name for one, name in reversed(seats) if is_stand_in(one) and not is_stand_in(name)}


def _goes_on_from(later: Game, earlier: Game) -> bool:
    """Whether `later` is `earlier` with more moves, other than moves that `earlier` has undone."""
    return _reaches(later, earlier, Game.undo) and not _reaches(earlier, later, Game.redo)


def _reaches(game: Game, goal: Game, step: Callable[[Game], Game]) -> bool:
    with suppress(IllegalMove):
        while game.length != goal.length or _moves(game) != _moves(goal):
            game = step(game)
        return True
    return False


def _setup(game: Game) -> tuple[object, ...]:
    return game.rules.name, game.rules.chosen, game.first, game.starter, len(game.lineup)


def _moves(game: Game) -> list[str]:
    """Without names, since a player may have been deleted from one copy."""
    return [
        f"{verb_of(step.move)} {step.subject}" if isinstance(step.move, PlayerMove) else str(step.move)
        for step in game.steps()
    ]


def _named(record: StoredGame) -> str:
    day = datetime.fromisoformat(record.started_at).astimezone()
    return msg("{game} of {day},", game=record.game.rules.title, day=day.strftime("%Y-%m-%d %H:%M"))


def _result(game: Game) -> str:
    if not game.players:
        return plural("{n} roll", "{n} rolls", game.length)
    scores = words.listed(f"{name} {score}" for name, score in game.scores.items())
    result = plural("{scores} after {n} move", "{scores} after {n} moves", game.length, scores=scores)
    return (
        msg("{result}, won by {names}", result=result, names=words.listed(game.winners))
        if game.over
        else result
    )


def _bad_backup(why: str) -> BadBackupError:
    return BadBackupError(joined([why, msg("Choose a file that dicecam's backup made.", code="bad_backup")]))
