"""`dicecam play`: one game in this terminal, from a camera, a film or typed rolls."""

import re
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from pathlib import Path

import click

import scoring
from hardware.errors import CameraError
from hardware.frames import FrameSource
from hardware.sources import is_live, open_source
from pi import assembly
from pi.cli.common import SOURCES_HELP, data_option, find_rulebooks, json_option, rule_option
from pi.errors import DicecamError
from pi.loop.loop import Loop
from pi.loop.tray import Tray
from pi.outputs.lines import LinePrinter
from pi.outputs.printing import note
from pi.settings import FILE_NAME, Settings, load_settings
from pi.storage import Store
from pi.system.paths import data_folder
from pi.terminal.keyboard import Keyboard, at_keyboard, has_single_keys
from pi.terminal.typed import follow_standard_input
from scoring.hangs import watch_for_hangs
from scoring.registry import game_name, games_for_menus, is_game
from scoring.typed import plain
from scoring.words import listed, quoted

KEYS = "keys"
EXAMPLES = """\b
Examples:
  dicecam play drop-dead --players Ann,Ben
  dicecam play fifty --players Ann,Ben,Cy --source webcam:0 --first roll-off
  dicecam play drop-dead --players Ann,Ben --source keys --rule target=100
  dicecam play --resume
"""


def _parse_head_starts(
    _ctx: click.Context, _param: click.Parameter, texts: tuple[str, ...]
) -> dict[str, int]:
    points = {}
    for text in texts:
        name, _, number = text.rpartition("=")
        if not (name and re.fullmatch("[0-9]{1,13}", plain(number))):
            raise click.BadParameter(f"{text!r} is not NAME=POINTS, like Ben=100")
        points[name] = int(plain(number))
    return points


@click.command(epilog=EXAMPLES)
@click.argument("game", required=False)
@click.option("--players", metavar="NAMES", help="Names in the order of play, with commas between.")
@click.option("--source", metavar="SOURCE", help=f"{SOURCES_HELP}; or keys, to type the rolls.")
@rule_option
@click.option("--first", metavar="HOW", help="Who starts: listed (the default), random or roll-off.")
@click.option(
    "--head-start",
    "head_starts",
    multiple=True,
    metavar="NAME=POINTS",
    callback=_parse_head_starts,
    help="Points that a player starts with.",
)
@click.option("--resume", is_flag=True, help="Go on with the last game in the data folder.")
@data_option
@json_option
def command(
    game: str | None,
    players: str | None,
    source: str | None,
    rules: dict[str, str],
    first: str | None,
    head_starts: dict[str, int],
    resume: bool,
    data: Path | None,
    as_json: bool,
) -> None:
    """Play GAME: drop-dead, fifty, pig, farkle, 10000, yatzy, yahtzee, free, or one of your own.

    Space is the Stop button and Enter is Continue. You can also type a roll (3 4 6), stop, continue, undo,
    redo, next (that was the next player's roll), skip, join NAME, leave NAME, finish, rename NAME to NAME,
    head-start NAME POINTS, and in Yatzy and Yahtzee keep 3 3 4 and score BOX.
    """
    data = data_folder(data, live=source is None or is_live(source))
    watch_for_hangs(data)
    find_rulebooks(data)
    if resume and (game or players is not None or rules or first or head_starts):
        raise click.UsageError(
            "--resume takes the game, players and rules from the stored game: leave them out"
        )
    if not (resume or game):
        raise click.UsageError(f"Name a game ({listed(games_for_menus(), 'or')}), or give --resume")
    if resume and data is None:
        raise click.UsageError("--resume needs the folder that holds the game: add --data DIR")
    if resume and data and not data.exists():
        raise DicecamError(f"There is no folder {data}, so no game to resume. Check --data, or start a game.")
    settings = load_settings(data)
    new_game = (
        _new_game(game, players, rules, first, settings).with_head_starts(head_starts) if game else None
    )
    _play(new_game, settings.source if source is None else source, settings, data, as_json)


def _new_game(
    name: str, players: str | None, rules: dict[str, str], first: str | None, settings: Settings
) -> scoring.Game:
    names = settings.players if players is None else scoring.parse_players(players)
    game = scoring.new_game(
        name, names, rules or _house_rules(name, settings), settings.first if first is None else first
    )
    if not game.rules.has_players and (players is not None or first is not None):
        raise click.UsageError(f"{game.rules.title} has no players: leave out --players and --first")
    unused = [rule for rule in _house_rules(name, settings) if plain(rule) not in game.rules.chosen]
    if unused:
        note(f"--rule replaces the house rules in {FILE_NAME}, so this game is without {listed(unused)}.")
    elif settings.rules and not is_game(settings.game):
        note(f"The house rules in {FILE_NAME} are not used: there is no game {quoted(settings.game)}.")
    return game


def _house_rules(name: str, settings: Settings) -> Mapping[str, str]:
    return settings.rules if game_name(name) == settings.game else {}


def _play(
    new_game: scoring.Game | None, source_name: str, settings: Settings, data: Path | None, as_json: bool
) -> None:
    with ExitStack() as stack:
        # Whatever can fail comes before the new game is stored, or a typo would replace the one in play.
        store = stack.enter_context(Store.open(data))
        game = new_game or _stored_game(store, data)
        source, tray = None, Tray()
        if source_name != KEYS:
            source = _open(stack, source_name, settings, lambda reason: loop.report_fault("camera", reason))
            tray, _ = assembly.watch_tray(stack, source, settings, store, data)
        if new_game:
            store.start(new_game)
        loop = Loop(store, game, tray, settings)
        panel = assembly.open_panel(stack, settings)
        live = source is not None and source.live
        interactive = assembly.wants_board(as_json) and at_keyboard() and (live or source is None)
        assembly.connect(stack, loop, panel, settings, speak=live or interactive)
        failures: list[Exception] = []
        if interactive and has_single_keys():
            keyboard = Keyboard(loop, panel, failures.append)
            stack.enter_context(keyboard.listening())
            assembly.show_game(stack, loop, panel, as_json, lambda: keyboard.line)
        else:
            if interactive:  # The live board would draw over the line that is being typed.
                loop.add_output(LinePrinter(as_json, on_closed=loop.close))
            else:
                assembly.show_game(stack, loop, panel, as_json)
            if source is None or (live and at_keyboard()):
                follow_standard_input(loop, failures.append, on_end=(lambda: None) if source else loop.close)
        loop.run(source, resumed=new_game is None)
        if failures:  # They come from the thread that reads the keys.
            raise failures[0]


def _stored_game(store: Store, data: Path | None) -> scoring.Game:
    if game := store.resume():
        return game
    cure = "Start one, as in: dicecam play drop-dead --players Ann,Ben"
    raise DicecamError(" ".join([*store.notices, f"There is no game to resume in {data}.", cure]))


def _open(
    stack: ExitStack, name: str, settings: Settings, on_fault: Callable[[str | None], None]
) -> FrameSource:
    """A camera must be there at the start. If it fails later, the game waits for it."""
    try:
        source = stack.enter_context(open_source(name, settings.camera))
    except CameraError as error:
        raise CameraError(f"{error} To play without a camera, add --source keys.") from error
    if not source.live:
        return source

    from hardware.reopening import ReopeningCamera

    opened = [source]
    return ReopeningCamera(lambda: opened.pop() if opened else open_source(name, settings.camera), on_fault)
