"""Saves the game in play after each change. When the disk fails, play goes on and the save is retried."""

import time
from contextlib import suppress
from dataclasses import replace

from pi.storage import game_rows, players
from pi.storage.connections import explain, is_damage
from pi.storage.errors import DamagedError, StorageError, UnplayableError
from pi.storage.game_rows import StoredGame
from pi.storage.sqlite_file import DISK_ERRORS, SqliteFile, explained
from scoring import Game
from scoring.message import joined, msg
from scoring.players import name_key

RETRY_EVERY_S = 10.0  # A try on a locked or failing disk can hold up the game for a second.


class Journal:
    """For the thread that owns the game. Once it is open, trouble shows in `warning` and is never raised."""

    def __init__(self, database: SqliteFile) -> None:
        self.warning: str | None = None
        self.notices: tuple[str, ...] = ()
        self._database = database
        self._current: StoredGame | None = None
        self._left_uid: str | None = None  # This is the game that `take_back` returns to.
        # The disk holds this version of the current game. None means unknown.
        self._stored: Game | None = None
        # The oldest comes first. None marks a game to delete.
        self._unsaved: dict[str, StoredGame | None] = {}
        self._colours: dict[str, str] = {}  # Each remembered player has their own, by `name_key`.
        # These are the colours in the game in hand, by name. Of two who own one colour, one borrows another.
        self._at_table: dict[str, str] = {}
        self._damaged = False
        self._tried_at_s = -RETRY_EVERY_S
        try:
            database.claim()
            self._load()
        except DISK_ERRORS as error:
            self._damaged = is_damage(error)
        if self._damaged:
            # If the repair fails, it is tried again with each save.
            with suppress(*DISK_ERRORS):
                self._repair()
                self._load()
        self._flush()

    @property
    def game(self) -> Game | None:
        return self._current.game if self._current else None

    @property
    def game_id(self) -> str:
        return self._current.uid if self._current else ""

    def resume(self) -> Game | None:
        """The game in hand, with its undo and redo."""
        return self.game

    def start(self, game: Game) -> None:
        """Begin a new game. One that never had a move is replaced."""
        self._switch_to(StoredGame(game), reversible=not game.played)

    def unfinished(self, game_id: str) -> StoredGame:
        """A game that could be taken up, or StorageError."""
        if game_id == self.game_id:
            raise StorageError(msg("That is the game being played. Go on with it.", code="game_in_hand"))
        record = self._find(game_id)
        if record.game.over:
            raise StorageError(
                msg("That game is over. Start a new one, or pick one that is unfinished.", code="game_over")
            )
        return record

    def take_up(self, record: StoredGame) -> None:
        """Make a stored game the one in hand."""
        self._switch_to(record, reversible=True)

    def save(self, game: Game) -> None:
        """Store the game in hand after a move, undo, redo or mend."""
        if game.played:
            self._left_uid = None
        if tuple(self._at_table) != game.players:
            # Everyone keeps the colour of their seat, apart from a new name that has one of its own.
            by_seat = zip(game.players, self._at_table.values(), strict=False)
            kept = {
                name: colour
                for name, colour in by_seat
                if name in self._at_table or name_key(name) not in self._colours
            }
            self._seat(game, kept)
        if self._current is None:
            self.start(game)
        elif game.played and not self._current.game.played:
            # A rematch may wait for days, so a game is dated by its first move.
            self._keep(StoredGame(game, self._current.uid))
        else:
            self._keep(replace(self._current, game=game))

    def retry(self) -> None:
        """Catch up with what could not be saved. It is cheap enough to call on every frame."""
        if self.warning and time.monotonic() - self._tried_at_s >= RETRY_EVERY_S:
            self._flush()

    @property
    def can_take_back(self) -> bool:
        if self._left_uid is None or self._unsaved.get(self._left_uid):
            return self._left_uid is not None
        with suppress(*DISK_ERRORS, StorageError), self._database.read() as db:
            return game_rows.find(db, self._left_uid) is not None
        return False

    def take_back(self) -> Game | None:
        """Return to the game that was left for this one, unless a move has been made or it is deleted."""
        left_uid, self._left_uid = self._left_uid, None
        with suppress(StorageError):
            if left_uid and self._current:
                earlier = self._find(left_uid)
                if not self._current.game.played:
                    self._unsaved[self._current.uid] = None
                self._stored = None
                self._seat(earlier.game)
                self._keep(earlier)
                return earlier.game
        return None

    def forbid_take_back(self) -> None:
        if self._left_uid:
            self._left_uid = None
            self._flush()

    def colours(self, names: tuple[str, ...] | list[str]) -> dict[str, str]:
        at_table = self._at_table
        return at_table if tuple(names) == tuple(at_table) else players.colours_for(names, self._colours)

    def close(self) -> None:
        if self.warning:
            self._flush()
        self._database.close()

    def _seat(self, game: Game, held: dict[str, str] | None = None) -> None:
        """Give out the colours of the game in hand. By default, those who began it choose first."""
        if held is None:
            held = players.colours_for([name for name in game.players if name in game.lineup], self._colours)
        self._at_table = players.colours_for(game.players, self._colours, held)
        self._colours = {name_key(name): colour for name, colour in self._at_table.items()} | self._colours

    def _switch_to(self, record: StoredGame, reversible: bool) -> None:
        if self._current and self._current.game.played:
            self._left_uid = self._current.uid
        elif self._current:
            self._unsaved[self._current.uid] = None
        if self._current is None or self._left_uid == record.uid or not reversible:
            self._left_uid = None
        self._stored = None
        self._seat(record.game)
        self._keep(record)

    def _keep(self, record: StoredGame) -> None:
        self._current = self._unsaved[record.uid] = record
        self._flush()

    def _load(self) -> None:
        with self._database.read() as db:
            self._colours = players.read_colours(db)
            in_hand = db.execute("SELECT id, left_uid FROM in_hand JOIN games USING (uid)").fetchone()
            latest, self._left_uid = in_hand or db.execute("SELECT max(id), NULL FROM games").fetchone()
            if latest is None:
                return
            try:
                self._current = game_rows.read(db, latest)
                self._seat(self._current.game)
            except UnplayableError as error:
                if db.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
                    raise DamagedError(str(error)) from error
                self.notices += (
                    joined([str(error), msg("It stays in the database, and a new game is needed.")]),
                )
        self._stored = self.game

    def _find(self, uid: str) -> StoredGame:
        if record := self._unsaved.get(uid):
            return record
        with explained(msg("That game can't be read")), self._database.read() as db:
            return game_rows.read(db, game_rows.require(db, uid))

    def _flush(self) -> None:
        self._tried_at_s = time.monotonic()
        try:
            try:
                self._write()
            except DISK_ERRORS as error:
                if not is_damage(error):
                    raise
                self._damaged = True
                self._write()
        except (*DISK_ERRORS, StorageError) as error:
            self._stored = None  # A commit that reported failure may still have landed.
            self.warning = msg("The game is not being saved: {why}.", code="not_saving", why=explain(error))
        else:
            self._unsaved.clear()
            self._stored, self.warning = self.game, None

    def _repair(self) -> None:
        self.notices += (self._database.repair(),)
        self._damaged, self._stored = False, None

    def _write(self) -> None:
        if self._damaged:
            self._repair()
        # Most saves add one move to a game that is stored, and need not look at the players.
        same_players = self._stored and self.game and self._stored.players == self.game.players
        with self._database.write() as db:
            for uid, record in self._unsaved.items():
                if record is None:
                    db.execute("DELETE FROM games WHERE uid = ?", (uid,))
                    continue
                if not same_players or game_rows.find(db, uid) is None:
                    players.remember(db, self.colours(record.game.players))
                game_rows.write(db, record, self._stored if record is self._current else None)
            if self._unsaved and not same_players:
                players.forget_unseated(db)
            if self._current:
                in_hand = (self._current.uid, self._left_uid)
                if db.execute("SELECT uid, left_uid FROM in_hand").fetchone() != in_hand:
                    db.execute("INSERT OR REPLACE INTO in_hand VALUES (1, ?, ?)", in_hand)
