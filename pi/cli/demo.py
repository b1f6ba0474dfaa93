"""`dicecam demo`: simulated throws through the real reader, tracker and game."""

import secrets
from contextlib import ExitStack

import click

import scoring
from hardware.panel import Panel
from pi import assembly
from pi.cli.common import find_rulebooks, json_option
from pi.loop.loop import Loop
from pi.outputs.lines import LinePrinter
from pi.outputs.printing import note
from pi.settings import Settings
from pi.storage import Store
from pi.system.browser import LOOPBACK, free_port, open_browser

PLAYERS = ("Ann", "Ben")
SHORTER_GAMES = {"drop-dead": {"target": "60"}, "fifty": {"target": "10"}}
EXAMPLES = """\b
Examples:
  dicecam demo
  dicecam demo fifty --seed 7
  dicecam demo --web
"""


@click.command(epilog=EXAMPLES)
@click.argument("game", default="drop-dead")
@click.option("--seed", type=click.IntRange(min=0), metavar="N", help="The same seed plays the same game.")
@click.option("--web", is_flag=True, help="Show the scoreboard in a browser, game after game, until Ctrl-C.")
@click.option("--port", type=click.IntRange(0, 65535), metavar="N", help="With --web: 8080 if it is free.")
@click.option("--no-open", is_flag=True, help="With --web: only print the address.")
@json_option
def command(game: str, seed: int | None, web: bool, port: int | None, no_open: bool, as_json: bool) -> None:
    """Play a short GAME to its winner, with no hardware.

    GAME is drop-dead, fifty, pig, farkle, 10000, yatzy, yahtzee or free.

    A simulator films the throws, and the real reader reads them. Nothing is stored.
    """
    if not web and (port is not None or no_open):
        raise click.UsageError("--port and --no-open are for the scoreboard: add --web")
    find_rulebooks(None)
    rules = scoring.rules_for(game)
    short_game = scoring.new_game(game, PLAYERS, SHORTER_GAMES.get(rules.name, rules.short_game))

    from pi.demo.virtual_table import VirtualTable

    settings = Settings()
    with ExitStack() as stack:
        store = stack.enter_context(Store.open(None))
        store.start(short_game)
        panel = stack.enter_context(Panel())
        seed = secrets.randbelow(10**6) if seed is None else seed
        paced = web or assembly.wants_board(as_json)
        table = VirtualTable(seed, lambda: loop.snapshot, panel, paced, endless=web)
        tray, calibrator = assembly.watch_tray(stack, table, settings, store, None, for_scoreboard=web)
        loop: Loop = Loop(store, short_game, tray, settings)
        assembly.connect(stack, loop, panel, settings, speak=False)
        if web:
            from pi.web.server import Scoreboard

            loop.add_output(LinePrinter(as_json))
            port = free_port(settings.port) if port is None else port
            # A simulated table has no strangers to keep out, so it needs no pairing.
            board = Scoreboard(loop, None, LOOPBACK, port, calibrator, table, paired=True)
            url = assembly.open_scoreboard(stack, loop, board)
            note(f"The scoreboard is at {url}  (Ctrl-C ends the demo)")
            if not no_open:
                open_browser(url)
        else:
            assembly.show_game(stack, loop, panel, as_json)
        loop.run(table)
