"""Fit the tracker's costs on the soak, and write vision/tracking/fitted.py: python -m lab.soak.fit"""

from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from itertools import count, islice
from pathlib import Path

import click

from lab.soak.fitting import CurvePoint, choose_margin, curve, fit
from lab.soak.recording import LAYING, record
from lab.soak.strikes import strikes
from lab.soak.world.rigs import PI_CAMERA, SIZES
from vision.tracking import fitted
from vision.tracking.terms import Costs

FIRST_SEED, FIRST_LAYING_SEED = 20_000, 21_000  # No figure is measured on the seeds from 20,000 to 29,999.
HELD_GAMES = ("yatzy", "farkle", "yahtzee")


@click.command()
@click.option("--episodes", default=170, show_default=True, type=click.IntRange(min=1), help="Of 15 throws.")
@click.option("--games", default=12, show_default=True, type=click.IntRange(min=0), help="With held dice.")
@click.option(
    "--laying",
    default=22,
    show_default=True,
    type=click.IntRange(min=0),
    help="Episodes of much laying down.",
)
@click.option("--jobs", default=1, show_default=True, type=click.IntRange(min=1), help="Processes to use.")
@click.option(
    "--recordings",
    "folder",
    default="build/soak",
    show_default=True,
    type=click.Path(file_okay=False, path_type=Path),
    help="Episodes found here are not filmed again. Empty it after a change to the reader or to association.",
)
@click.option("--out", default=fitted.__file__, type=click.Path(dir_okay=False, path_type=Path))
def main(episodes: int, games: int, laying: int, jobs: int, folder: Path, out: Path) -> None:
    """Record episodes, fit the costs to their truth, and choose the margin from the curve that is printed."""
    folder.mkdir(parents=True, exist_ok=True)
    kinds, seeds = zip(*wanted(episodes, games, laying), strict=True)
    with ProcessPoolExecutor(jobs) as pool:
        recordings = list(pool.map(partial(record, folder), kinds, seeds))
        by_seed = pool.map(partial(strikes, folder), range(FIRST_SEED, FIRST_SEED + episodes))
        struck = [one for each in by_seed for one in each]
    costs = fit(recordings, struck)
    points = curve(recordings[: episodes + games], struck, costs)  # Ordinary play has little laying down.
    costs = replace(costs, margin=choose_margin(points))
    out.write_text(source_of(costs, sum(len(recording.rounds) for recording in recordings)))
    click.echo(table_of(points))
    click.echo(f"Wrote {out}, with a margin of {costs.margin}.")


def wanted(episodes: int, games: int, laying: int) -> list[tuple[str, int]]:
    """The kind and the seed of each recording."""
    return [
        *(("soak", seed) for seed in _seeds(FIRST_SEED, episodes)),
        *((HELD_GAMES[number % len(HELD_GAMES)], FIRST_SEED + number) for number in range(games)),
        *((LAYING, seed) for seed in _seeds(FIRST_LAYING_SEED, laying)),
    ]


def _seeds(first: int, number: int) -> Iterator[int]:
    """The decision sees no pixels, so the rigs with the largest frames would only make the filming slow."""
    return islice((seed for seed in count(first) if SIZES[seed % len(SIZES)] != PI_CAMERA), number)


def source_of(costs: Costs, throws: int) -> str:
    lines = "".join(f'    "{term.name}": {cost},\n' for term, cost in costs.each.items())
    return (
        f'"""Written by `python -m lab.soak.fit` from {throws:,} simulated throws. Do not edit."""\n\n'
        f"MARGIN = {costs.margin}\nCOSTS = {{\n{lines}}}\n"
    )


def table_of(points: Sequence[CurvePoint]) -> str:
    head = "Margin", "Honest throws asked about", "Questions about handling", "Wrong", "False or lost"
    rows = [
        (
            f"{point.margin:g}",
            f"{point.asked} of {point.honest:,}",
            *map(str, (point.asked_about_handling, point.wrong, point.false_or_lost)),
            f"{point.strikes_asked} of {point.strikes}",
            str(point.strikes_wrong),
        )
        for point in points
    ]
    table = (*head, "Strikes asked about", "Strikes wrong"), ("---",) * len(rows[0]), *rows
    return "\n".join(f"| {' | '.join(row)} |" for row in table)


if __name__ == "__main__":
    main()
