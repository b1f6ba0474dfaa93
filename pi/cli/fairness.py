"""`dicecam fairness`: whether the dice in the stored games, in a film or under a camera look fair."""

from collections import Counter
from pathlib import Path

import click

from hardware.sources import is_live
from pi.cli.chart import print_chart
from pi.cli.common import SOURCES_HELP, data_option, json_option
from pi.outputs.printing import console, note, print_json
from pi.storage import GameHistory, StorageError
from pi.system.paths import default_data_folder
from scoring.fairness import FEWEST_TO_PASS, Fairness
from scoring.moves import FACES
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
    from pi.cli.rolls import throws_until_stopped  # It loads OpenCV, which stored games don't need.
    from vision.tracking import Question, Throw

    faces: Counter[int] = Counter()
    questions, live = 0, is_live(source)
    greeting = f"Throw the dice again and again: a verdict takes {FEWEST_TO_PASS}. Ctrl-C ends it."
    for event, _ in throws_until_stopped(source, hand, data, greeting):
        if isinstance(event, Throw):
            faces.update(event.values)
            if live:
                note(f"{' '.join(map(str, event.values))} ({dice(faces.total())} so far)")
        elif isinstance(event, Question):
            questions += 1
            if live:
                note(event.reason)
    if questions:
        note(f"{count(questions, 'question')} came up. Throws that stayed in doubt are not counted.")
    return Fairness(tuple(faces[face] for face in FACES))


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
