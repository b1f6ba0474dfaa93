"""`dicecam odds`: a game's exact odds under any house rules."""

from fractions import Fraction
from pathlib import Path

import click
from rich.table import Table

from pi.cli.chart import print_chart
from pi.cli.common import data_option, find_rulebooks, json_option, rule_option
from pi.outputs.printing import console, print_json
from scoring import MAX_PLAYERS, Odds, Rules, parse_players, rules_for
from scoring.odds import Bar, Figure
from scoring.typed import plain
from scoring.words import count, percent

EXAMPLES = """\b
Examples:
  dicecam odds drop-dead
  dicecam odds drop-dead --rule scoring=clean --rule dead=1,6
  dicecam odds fifty --players 4 --json
"""

_LONGEST_FRACTION = 15
_LARGEST_IN_FULL = 10**9


def _count_players(_ctx: click.Context, _param: click.Parameter, text: str) -> int:
    """A number or, as `play` takes them, names."""
    typed = plain(text)
    if "," in typed and not typed[0].isdigit():
        return len(parse_players(text))
    if typed not in map(str, range(1, MAX_PLAYERS + 1)):
        raise click.BadParameter(f"{text!r} is not a number from 1 to {MAX_PLAYERS}")
    return int(typed)


@click.command(epilog=EXAMPLES)
@click.argument("game")
@click.option(
    "--players", default="2", show_default=True, metavar="N", callback=_count_players, help="How many play."
)
@rule_option
@data_option
@json_option
def command(game: str, players: int, rules: dict[str, str], data: Path | None, as_json: bool) -> None:
    """Work out the exact odds of GAME: drop-dead, fifty, pig, farkle, 10000, yatzy, yahtzee or free.

    They are the odds of one turn or, for Fifty, of how long a game lasts.
    """
    find_rulebooks(data)
    ruled = rules_for(game, rules)
    odds = ruled.odds(players)
    if as_json:
        print_json({"game": ruled.name, "rules": ruled.chosen, **odds.as_json()})
    else:
        _print_odds(ruled, odds)


def _print_odds(rules: Rules, odds: Odds) -> None:
    out = console()
    out.print(rules.title + (f" for {count(odds.players, 'player')}" if odds.players else ""), style="bold")
    for line in rules.describe():
        out.print(line)
    table = Table.grid(padding=(0, 0, 0, 2), pad_edge=True)
    table.add_column()
    table.add_column(justify="right", style="bold", no_wrap=True)
    table.add_column(style="dim", no_wrap=True)
    for figure in odds.figures:
        table.add_row(figure.label, _rounded(figure), _exact(figure))
    out.print()
    out.print(table)
    if odds.chart:
        out.print(f"\n{odds.chart_title}", style="bold")
        print_chart(out, [(_label(bar), bar.chance, percent(bar.chance)) for bar in odds.chart])
    for note in odds.notes:
        out.print(f"\n{note}")


def _rounded(figure: Figure) -> str:
    value = float(figure.value)
    if not figure.is_chance:
        return _number(value)
    return percent(value) if value > 0.9995 and value != 1 else f"{100 * value:.4g}%"


def _exact(figure: Figure) -> str:
    value = figure.value
    is_short = isinstance(value, Fraction) and value.denominator > 1 and len(str(value)) <= _LONGEST_FRACTION
    return f"= {value}" if is_short else ""


def _number(value: float) -> str:
    return f"{value:,.3f}".rstrip("0").rstrip(".") if value < _LARGEST_IN_FULL else f"{value:.3g}"


def _label(bar: Bar) -> str:
    if bar.high is None:
        return f"{_number(bar.low)} or more"
    return _number(bar.low) if bar.low == bar.high else f"{_number(bar.low)} to {_number(bar.high)}"
