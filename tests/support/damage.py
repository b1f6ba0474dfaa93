"""Databases of many games, and the ways in which cards and copies spoil them."""

import random
import sqlite3
from contextlib import closing

from pi.storage import game_rows, players
from pi.storage.sqlite_file import SqliteFile
from tests.support.games import drop_dead, play_randomly

PAGE = 4096
GAMES = 150


def many_games(folder):
    """Store enough short games that every table spans several pages, and return the file's bytes."""
    rng, database = random.Random(1), SqliteFile(folder)
    tables = [("Ann", "Ben"), ("Ann", "Ben", "Cat")]
    pool = [play_randomly(drop_dead(rules="target=40", players=names), rng) for names in tables * 5]
    with database.write() as db:
        players.assign_colours(db, tables[1])
        for index in range(GAMES):
            game_rows.write(db, game_rows.StoredGame(pool[index % len(pool)], f"{rng.getrandbits(48):012x}"))
    database.close()
    return (folder / "games.db").read_bytes()


def rows_by_game(path):
    with closing(sqlite3.connect(path)) as db:
        assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        rows = {game[0]: [game] for game in db.execute("SELECT * FROM games")}
        for row in [*db.execute("SELECT * FROM seats"), *db.execute("SELECT * FROM moves")]:
            rows[row[0]].append(row)
    return rows


def overwritten(data, at, new):
    return data[:at] + new + data[at + len(new) :]


def with_moves_zeroed(data):
    """Loses a page of moves from the middle, so that the latest game still opens."""
    pages = [at for at in range(0, len(data), PAGE) if data[at : at + PAGE].count(b"stop") > 10]
    return overwritten(data, pages[len(pages) // 2], bytes(PAGE))
