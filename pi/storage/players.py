"""Remembered players and their colours."""

import re
import sqlite3
from collections import Counter
from collections.abc import Mapping, Sequence

from pi.storage import player_names
from scoring.players import is_stand_in, name_key, stand_in

# Light, for the scoreboard's dark page, which gives each of them an animal.
PALETTE = (
    *("#ff9a4d", "#66bfff", "#86dc62", "#ffa6cd", "#ffd84d", "#c2a3ff", "#6fe8d3", "#ff8078"),
    *("#f2f2f2", "#d9a877", "#b8c4d6", "#d4ed6b"),
)


def is_colour(text: object) -> bool:
    return isinstance(text, str) and re.fullmatch(r"#[0-9a-fA-F]{6}", text) is not None


def player_key(name: str) -> str | None:
    """The key under which a name is remembered. A deleted player's stand-in has none."""
    return None if is_stand_in(name) else name_key(name)


def colours_for(names: Sequence[str], remembered: Mapping[str, str]) -> dict[str, str]:
    """Each player's own colour, unless an earlier one in `names` has it. The rest get the least used."""
    colours: dict[str, str] = {}
    for name in names:
        own = remembered.get(name_key(name))
        if own and own not in colours.values():
            colours[name] = own
    overall = Counter(remembered.values())
    for name in names:
        if name not in colours:
            here = Counter(colours.values())
            colours[name] = min(PALETTE, key=lambda colour: (here[colour], overall[colour]))
    return {name: colours[name] for name in names}


def read_colours(db: sqlite3.Connection) -> dict[str, str]:
    return {key: colour for key, colour in db.execute("SELECT key, colour FROM players") if is_colour(colour)}


def remember(db: sqlite3.Connection, colours: Mapping[str, str]) -> None:
    """Add players by name. Those who are known keep their colour and take this spelling."""
    db.executemany(
        "INSERT INTO players VALUES (?, ?, ?) ON CONFLICT (key) DO UPDATE SET name = excluded.name",
        [(key, name, colour) for name, colour in colours.items() if (key := player_key(name))],
    )


def assign_colours(db: sqlite3.Connection, names: Sequence[str]) -> None:
    """Give a colour to each of `names` who has none yet."""
    known = read_colours(db)
    remember(db, colours_for([name for name in names if player_key(name) not in known], known))


def erase(db: sqlite3.Connection, key: str, game_in_hand: str) -> list[str] | None:
    """Take a player out of every game, and return those games' uids; None if there is no such player.

    Games with no one else in them go. In the rest a stand-in takes the seat, so the others keep their wins.
    """
    seated = {game_id for (game_id,) in db.execute("SELECT game_id FROM seats WHERE player = ?", (key,))}
    known = db.execute("DELETE FROM players WHERE key = ?", (key,)).rowcount
    uids = []
    for game_id in seated | player_names.games_with_player_moves(db):
        names = player_names.names_in(db, game_id)
        if key not in map(player_key, names):
            continue
        (uid,) = db.execute("SELECT uid FROM games WHERE id = ?", (game_id,)).fetchone()
        uids.append(uid)
        others = db.execute(
            "SELECT player FROM seats WHERE game_id = ? AND player IS NOT ?", (game_id, key)
        ).fetchall()
        if (uid == game_in_hand and others) or any(player for (player,) in others):
            replace_name(db, game_id, key, stand_in(names))
        else:
            db.execute("DELETE FROM games WHERE id = ?", (game_id,))
    return uids if uids or known else None


def replace_name(db: sqlite3.Connection, game_id: int, key: str, name: str) -> None:
    """In one game, give `name` to the player whose name has this key."""
    player_names.rename(db, game_id, lambda old: name if name_key(old) == key else old)
    db.execute(
        "UPDATE seats SET player = ? WHERE game_id = ? AND name = ?", (player_key(name), game_id, name)
    )
