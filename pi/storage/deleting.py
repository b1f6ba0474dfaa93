"""Takes a player out of every stored game, under each name that they had in it."""

import sqlite3
from collections.abc import Collection
from dataclasses import dataclass, field

from pi.storage import game_rows, player_names, players
from pi.storage.errors import UnplayableError
from scoring import Roll
from scoring.players import name_key, stand_in


@dataclass
class Erased:
    # In the games with these uids, a stand-in took the name.
    changed: list[str] = field(default_factory=list)
    deleted: list[str] = field(default_factory=list)  # The games with these uids had no one else in them.
    # They show the player's own rolls in the changed games.
    pictures: list[str] = field(default_factory=list)


def erase(db: sqlite3.Connection, key: str, game_in_hand: str, pictured: Collection[str]) -> Erased | None:
    """None if there is no such player. `pictured` are the uids of the games that have pictures."""
    erased = Erased()
    seated = {game_id for (game_id,) in db.execute("SELECT game_id FROM seats WHERE player = ?", (key,))}
    known = db.execute("DELETE FROM players WHERE key = ?", (key,)).rowcount
    for game_id in seated | player_names.games_with_player_moves(db):
        if key not in map(players.player_key, player_names.names_in(db, game_id)):
            continue
        (uid,) = db.execute("SELECT uid FROM games WHERE id = ?", (game_id,)).fetchone()
        rows = db.execute("SELECT player FROM seats WHERE game_id = ? AND player IS NOT ?", (game_id, key))
        others = [player for (player,) in rows]
        if not (any(others) or (others and uid == game_in_hand)):
            db.execute("DELETE FROM games WHERE id = ?", (game_id,))
            erased.deleted.append(uid)
            continue
        if uid in pictured:
            erased.pictures += _own_pictures(db, game_id, key)
        _give_stand_ins(db, game_id, _names_of_seat(db, game_id, key, others) if game_id in seated else [key])
        erased.changed.append(uid)
    players.forget_unseated(db)
    return erased if known or erased.changed or erased.deleted else None


def erase_earlier_names(db: sqlite3.Connection, game_in_hand: str) -> None:
    """Finish the deletions of earlier releases, which left the names that a player had before a rename."""
    query = "SELECT game_id, name FROM seats JOIN games ON id = game_id WHERE player IS NULL AND name != ''"
    renamed = "SELECT 1 FROM moves WHERE moves.game_id = id AND move GLOB 'rename *'"
    for game_id, name in db.execute(
        f"{query} AND uid != ? AND EXISTS ({renamed})", (game_in_hand,)
    ).fetchall():
        others = [
            player for (player,) in db.execute("SELECT player FROM seats WHERE game_id = ?", (game_id,))
        ]
        linked = _names_of_seat(db, game_id, name_key(str(name)), others)
        real = set(map(players.player_key, player_names.names_in(db, game_id)))
        _give_stand_ins(db, game_id, [key for key in linked if key in real])


def _give_stand_ins(db: sqlite3.Connection, game_id: int, keys: list[str]) -> None:
    for key in keys:
        players.replace_name(db, game_id, key, stand_in(player_names.names_in(db, game_id)))


def _names_of_seat(db: sqlite3.Connection, game_id: int, key: str, others: Collection[str]) -> list[str]:
    """The keys of this name and of all that renames link to it, less those that `others` have now."""
    links = [{name_key(move.name), name_key(move.to)} for move in player_names.renames_in(db, game_id)]
    keys = [key]
    for found in keys:  # The list grows as the chain is followed.
        keys += {name for link in links if found in link for name in link} - {*keys, *others}
    return keys


def _own_pictures(db: sqlite3.Connection, game_id: int, key: str) -> list[str]:
    try:
        game = game_rows.read(db, game_id).game
    except UnplayableError:
        return []
    seats = [seat for seat, name in enumerate(game.players) if name_key(name) == key]
    while game.can_redo:
        game = game.redo()
    rolls = (step.move for step in game.steps() if step.seat in seats)
    return [roll.picture for roll in rolls if isinstance(roll, Roll) and roll.picture]
