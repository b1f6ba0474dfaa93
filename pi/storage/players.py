"""Remembered players and their colours."""

import re
import sqlite3
from collections import Counter
from collections.abc import Mapping, Sequence

from scoring.players import is_stand_in, name_key, stand_in

# Light, for the scoreboard's dark page, which gives each of them an animal.
PALETTE = ("#ff9a4d", "#66bfff", "#86dc62", "#ffa6cd", "#ffd84d", "#c2a3ff", "#6fe8d3", "#ff8078")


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


def meet(db: sqlite3.Connection, names: Sequence[str]) -> None:
    """Give a colour to each of `names` who has none yet."""
    known = read_colours(db)
    remember(db, colours_for([name for name in names if player_key(name) not in known], known))


def erase(db: sqlite3.Connection, key: str, game_in_hand: str) -> list[str] | None:
    """Take a player out of every game, and return those games' uids; None if there is no such player.

    Games with no one else in them go. In the rest a stand-in takes the seat, so the others keep their wins.
    """
    seats = db.execute(
        "SELECT id, uid, seat FROM games JOIN seats ON id = game_id WHERE player = ?", (key,)
    ).fetchall()
    known = db.execute("DELETE FROM players WHERE key = ?", (key,)).rowcount
    for game_id, uid, seat in seats:
        others = db.execute(
            "SELECT name, player FROM seats WHERE game_id = ? AND seat != ?", (game_id, seat)
        ).fetchall()
        if (uid == game_in_hand and others) or any(player for _, player in others):
            db.execute(
                "UPDATE seats SET name = ?, player = NULL WHERE game_id = ? AND seat = ?",
                (stand_in(name for name, _ in others), game_id, seat),
            )
        else:
            db.execute("DELETE FROM games WHERE id = ?", (game_id,))
    return [uid for _, uid, _ in seats] if seats or known else None
