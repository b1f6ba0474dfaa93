"""Run the soak test: python -m vision.soak"""

import json
import sys
from contextlib import suppress

import click
import cv2
from rich.console import Console
from rich.progress import track

from vision.reader import Reader
from vision.soak.play import ROUNDS_A_SITTING, soak, summary


@click.command(epilog=f"Each seed is one sitting of {ROUNDS_A_SITTING} throws, so a failure replays alone.")
@click.option("--throws", default=2000, show_default=True, type=click.IntRange(min=1))
@click.option(
    "--seed", default=10_000, show_default=True, type=click.IntRange(min=0), help="Of the first sitting."
)
def main(throws: int, seed: int) -> None:
    """Play simulated throws through the tracker. List each failure and needless question, then the figures.

    The exit status is 1 if any roll was wrong, false or missed in silence.
    """
    cv2.setNumThreads(1)
    console, results = Console(stderr=True), []
    with suppress(KeyboardInterrupt):  # the figures so far are still worth having
        for result in track(
            soak(Reader(), throws, seed), "Throwing", throws, console=console, transient=True
        ):
            results.append(result)
            if result.failed or result.needless:
                console.print(str(result), markup=False, highlight=False, soft_wrap=True)
    click.echo(json.dumps(summary(results), indent=2))
    sys.exit(any(result.failed for result in results))


if __name__ == "__main__":
    main()
