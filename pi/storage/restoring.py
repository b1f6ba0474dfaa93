"""Merges a backup in. No game is ever removed, and whatever changes in one, Undo could take back."""

import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from pi.storage import players, records, salvage
from pi.storage.backup import MAX_BACKUP_BYTES
from pi.storage.connections import DISK_ERRORS, is_damage, open_reader
from pi.storage.database import Database
from pi.storage.errors import BadBackupError, NewerVersionError, UnplayableError
from pi.storage.records import Record
from scoring import BadSetup, Game, IllegalMove, words
from scoring.players import check_name, is_stand_in

_GAMES_NAMED = 10  # of each kind, in a report
_CURE = "Choose a file that dicecam's backup made."
UNREADABLE = (
    "can't be replayed. The file is damaged, or holds a kind of game that was added elsewhere: add it here "
    "too, and restore again."
)


@dataclass
class Report:
    restored: int = 0  # added, or changed in any way
    unreadable: int = 0
    updated: list[str] = field(default_factory=list)  # a sentence for each game
    differing: list[str] = field(default_factory=list)

    def notes(self) -> list[str]:
        """What the user must be told, beyond how many games were restored."""
        notes = _first_few(self.updated, "The backup had later moves of {} too.")
        notes += _first_few(self.differing, "The backup differs in {} too.")
        if self.differing:
            notes.append(
                "A game that differs is kept as it is here. To have the backup's instead, delete the game "
                "here and restore again."
            )
        if self.unreadable:
            notes.append(f"{words.count(self.unreadable, 'game')} in the backup {UNREADABLE}")
        return notes


def merge(
    path: Path, database: Database, game_in_hand: Callable[[], str], cancelled: threading.Event
) -> Report:
    """Each game is a transaction of its own, so a move waits for one at most, and stopping early is safe."""
    with _opened(path) as (source, lost):
        report = Report(unreadable=lost)
        with database.write() as db:
            _merge_players(source, db)
        for (game_id,) in source.execute("SELECT id FROM games WHERE length > 0 ORDER BY id DESC").fetchall():
            if cancelled.is_set():
                break
            try:
                theirs = records.read(source, game_id)
            except (UnplayableError, *DISK_ERRORS):
                report.unreadable += 1
                continue
            with database.write() as db:
                _merge_game(db, theirs, theirs.uid == game_in_hand(), report)
    return report


@contextmanager
def _opened(path: Path) -> Iterator[tuple[sqlite3.Connection, int]]:
    """The backup or, if that is damaged, what is left of it and how many games are lost."""
    if not path.is_file() or path.stat().st_size == 0:
        raise BadBackupError(f"The backup is missing or empty. {_CURE}")
    if path.stat().st_size > MAX_BACKUP_BYTES:
        raise BadBackupError(f"The backup is larger than {MAX_BACKUP_BYTES // 2**20} MB. {_CURE}")
    refusal = BadBackupError(f"That file is damaged, or is no dicecam backup. {_CURE}")
    with ExitStack() as stack:
        try:
            source = stack.enter_context(closing(open_reader(path)))
            source.execute("PRAGMA trusted_schema = OFF")
            if salvage.has_view(source):
                raise refusal
            is_sound, lost = salvage.is_sound(source), 0
        except NewerVersionError as error:
            raise NewerVersionError("The backup is from a newer dicecam. Upgrade dicecam first.") from error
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
    with suppress(*DISK_ERRORS):  # then only their colours are lost: the games name the players too
        rows = source.execute("SELECT name, colour FROM players").fetchall()
    for name, colour in rows:
        with suppress(BadSetup):
            if players.is_colour(colour):
                players.remember(db, {check_name(name): colour})


def _merge_game(db: sqlite3.Connection, theirs: Record, in_hand: bool, report: Report) -> None:
    game_id = records.find(db, theirs.uid)
    ours = None
    if game_id is not None:
        with suppress(UnplayableError):
            ours = records.read(db, game_id)
    if ours is None:
        merged = theirs
        db.execute("DELETE FROM games WHERE id = ?", (game_id,))  # it is spoilt, if it is here at all
    else:
        merged = _fuller(ours, theirs, in_hand, report)
    if merged is not ours:
        # Below every id in use: those above zero give the order in which games were played here.
        lowest = db.execute("SELECT min(id) FROM games").fetchone()[0] or 0
        records.write(db, merged, new_id=min(lowest, 0) - 1)
        players.meet(db, merged.game.players)
        report.restored += 1


def _fuller(ours: Record, theirs: Record, in_hand: bool, report: Report) -> Record:
    """Of two copies of a game, the one to keep, with any name that was deleted from just one of them."""
    here, there = ours.game, theirs.game
    seats = list(zip(here.players, there.players, strict=False))
    same_setup = _setup(here) == _setup(there) and all(
        one == other or is_stand_in(one) or is_stand_in(other) for one, other in seats
    )
    kept = ours
    if same_setup and _goes_on_from(there, here) and not in_hand:
        kept = theirs
        report.updated.append(
            f"{_named(theirs)} had later moves in the backup. "
            f"It was {_result(here)}. Now it is {_result(there)}."
        )
    elif not (same_setup and (_moves(here) == _moves(there) or _goes_on_from(here, there))):
        playing = " It is the game being played: start another, and restore again." if in_hand else ""
        report.differing.append(
            f"{_named(ours)} differs. Here: {_result(here)}. In the backup: {_result(there)}.{playing}"
        )
    if in_hand or not same_setup:
        return kept
    names = tuple(other if is_stand_in(one) and not is_stand_in(other) else one for one, other in seats)
    return kept if names == kept.game.players else replace(kept, game=replace(kept.game, players=names))


def _goes_on_from(later: Game, earlier: Game) -> bool:
    """Whether Undo leads from `later` back to `earlier`, unless `earlier` got there by that very Undo."""
    return _reaches(later, earlier, Game.undo) and not _reaches(earlier, later, Game.redo)


def _reaches(game: Game, goal: Game, step: Callable[[Game], Game]) -> bool:
    with suppress(IllegalMove):
        while game.length != goal.length or _moves(game) != _moves(goal):
            game = step(game)
        return True
    return False


def _setup(game: Game) -> tuple[object, ...]:
    return game.rules.name, game.rules.chosen, game.first, game.starter, len(game.players)


def _moves(game: Game) -> list[str]:
    return [str(step.move) for step in game.steps()]


def _named(record: Record) -> str:
    day = datetime.fromisoformat(record.started_at).astimezone()
    return f"{record.game.rules.title} of {day.day} {day:%B %Y, %H:%M},"


def _result(game: Game) -> str:
    scores = words.listed(f"{name} {score}" for name, score in game.scores.items())
    won = f", won by {words.listed(game.winners)}" if game.over else ""
    return f"{scores} after {words.count(game.length, 'move')}{won}"


def _first_few(sentences: list[str], rest: str) -> list[str]:
    more = len(sentences) - _GAMES_NAMED
    return sentences[:_GAMES_NAMED] + ([rest.format(words.count(more, "more game"))] if more > 0 else [])
