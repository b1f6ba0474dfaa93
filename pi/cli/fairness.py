"""`dicecam fairness`: whether the dice in the stored games look fair."""

from pathlib import Path

import click

from pi.cli.chart import print_chart
from pi.cli.common import console, data_option, json_option, print_json
from pi.paths import default_data_folder
from pi.storage import History, StorageError
from scoring.fairness import Fairness

EXAMPLES = """\b
Examples:
  dicecam fairness
  dicecam fairness --last 5    only the last five games, played with new dice
  dicecam fairness --data ~/dice --json
"""


@click.command(epilog=EXAMPLES)
@data_option
@click.option("--last", type=click.IntRange(1, 10**9), metavar="N", help="Use only the last N games.")
@json_option
def command(data: Path | None, last: int | None, as_json: bool) -> None:
    """Test whether the dice are fair, from the rolls of the stored games.

    It can run while a game is being played.
    """
    if data is not None and not data.exists():
        raise StorageError(
            f"There is no folder {data}. Give --data the folder that the games were played with."
        )
    fairness = History.open(data or default_data_folder()).fairness(last)
    if as_json:
        print_json(fairness.as_json())
    else:
        _print_fairness(fairness)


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
