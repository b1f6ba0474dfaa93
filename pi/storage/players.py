"""Remembered players and their colours."""

import re
import sqlite3
from collections import Counter
from collections.abc import Mapping, Sequence

from pi.storage import player_names
from scoring.players import is_stand_in, name_key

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


def colours_for(
    names: Sequence[str], remembered: Mapping[str, str], held: Mapping[str, str] | None = None
) -> dict[str, str]:
    """Each player's own colour, unless someone has it already. The rest get the least used.

    `held` are the colours of those who are at the table already, by name. They keep them.
    """
    colours = dict(held or {})
    for name in names:
        own = remembered.get(name_key(name))
        if own and name not in colours and own not in colours.values():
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


def forget_unseated(db: sqlite3.Connection) -> None:
    """A name is kept only while it has a seat in some game."""
    db.execute("DELETE FROM players WHERE key NOT IN (SELECT player FROM seats WHERE player NOT NULL)")


def give_back_names(db: sqlite3.Connection, game_id: int, names: Mapping[str, str]) -> None:
    """In one game, put each name in the place of the stand-in that is its key."""
    for stand_in, name in names.items():
        if name_key(name) not in map(name_key, player_names.names_in(db, game_id)):
            replace_name(db, game_id, name_key(stand_in), name)
    seated = db.execute("SELECT name FROM seats WHERE game_id = ? ORDER BY seat", (game_id,))
    assign_colours(db, [name for (name,) in seated])


def replace_name(db: sqlite3.Connection, game_id: int, key: str, name: str) -> None:
    """In one game, give `name` to the player whose name has this key."""
    player_names.rename(db, game_id, lambda old: name if name_key(old) == key else old)
    db.execute(
        "UPDATE seats SET player = ? WHERE game_id = ? AND name = ?", (player_key(name), game_id, name)
    )
