"""`dicecam fairness`: whether the dice in the stored games, in a film or under a camera look fair."""

from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

import click

from pi.cli.chart import print_chart
from pi.cli.common import SOURCES_HELP, data_option, json_option
from pi.loop.events import Event
from pi.loop.snapshot import Snapshot
from pi.outputs.printing import console, note, print_json
from pi.storage import GameHistory, StorageError, Store
from pi.system.paths import data_folder, default_data_folder
from scoring import new_game
from scoring.fairness import FEWEST_TO_PASS, Fairness
from scoring.words import count, dice

EXAMPLES = """\b
Examples:
  dicecam fairness
  dicecam fairness --last 5    only the last five games, played with new dice
  dicecam fairness --data ~/dice --json
  dicecam fairness webcam      throw until you press Ctrl-C
  dicecam fairness throws.mp4 --dice 5
"""


@click.command(epilog=EXAMPLES)
@click.argument("source", required=False)
@click.option(
    "--dice", "hand", type=click.IntRange(1, 40), metavar="N", help="With SOURCE: each throw has N dice."
)
@data_option
@click.option("--last", type=click.IntRange(1, 10**9), metavar="N", help="Use only the last N games.")
@json_option
def command(source: str | None, hand: int | None, data: Path | None, last: int | None, as_json: bool) -> None:
    """Test whether the dice are fair, from the rolls of the stored games or the throws seen in SOURCE.

    SOURCE is a camera or a film, as for `rolls`, and nothing seen in it is stored. Without one, this can run
    while a game is being played.
    """
    if source is None and hand:
        raise click.UsageError(f"--dice needs a SOURCE: {SOURCES_HELP}")
    if source is not None and last:
        raise click.UsageError("--last is for stored games: leave out it or SOURCE")
    fairness = _stored(data, last) if source is None else _watched(source, hand, data)
    if as_json:
        print_json(fairness.as_json())
    else:
        _print_fairness(fairness)


def _stored(data: Path | None, last: int | None) -> Fairness:
    if data is not None and not data.exists():
        raise StorageError(
            f"There is no folder {data}. Give --data the folder that the games were played with."
        )
    return GameHistory.open(data or default_data_folder()).fairness(last)


def _watched(source: str, hand: int | None, data: Path | None) -> Fairness:
    """A game of Free roll, kept in memory."""
    from hardware.sources import is_live, open_source
    from pi import assembly
    from pi.loop.loop import Loop
    from pi.settings import load_settings

    data = data_folder(data, live=is_live(source))
    settings = load_settings(data)
    game = new_game("free", (), {"dice": hand or "none"})
    with ExitStack() as stack:
        camera = stack.enter_context(open_source(source, settings.camera))
        store = stack.enter_context(Store.open(None))
        store.start(game)
        tray, _ = assembly.watch_tray(stack, camera, settings, store, data)
        loop, progress = Loop(store, game, tray, settings), _Progress(camera.live)
        loop.add_output(progress)
        stack.enter_context(assembly.on_signals(loop.close))
        if camera.live:
            note(f"Throw the dice again and again: a verdict takes {FEWEST_TO_PASS}. Ctrl-C ends it.")
        loop.run(camera)
        if progress.doubts:
            note(
                f"{count(progress.doubts, 'question')} came up. Throws that stayed in doubt are not counted."
            )
        return store.history.fairness()


class _Progress:
    def __init__(self, live: bool) -> None:
        self.doubts = self._dice = 0
        self._live = live

    def show(self, snapshot: Snapshot, events: Sequence[Event]) -> None:
        for event in events:
            self.doubts += event.kind == "question"
            if event.kind == "roll" and self._live:
                self._dice += len(event.details["values"])
                note(f"{event.call} ({dice(self._dice)} so far)")
            elif event.kind == "question" and self._live:
                note(event.details["reason"])


def _print_fairness(fairness: Fairness) -> None:
    out = console()
    if fairness.dice:
        out.print(
            f"How often each face came up (fair dice: about {fairness.expected:,.0f} each)", style="bold"
        )
        counts = enumerate(fairness.counts, 1)
        print_chart(
            out, [(str(face), count, f"{count:,}  {count / fairness.dice:6.1%}") for face, count in counts]
        )
        out.print()
    if fairness.chi_square is not None:
        out.print(
            f"Chi-square {fairness.chi_square:.2f} with 5 degrees of freedom, p = {fairness.p_value:.2g}"
        )
    out.print(fairness.text)
