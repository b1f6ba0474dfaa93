"""Run the soak test: python -m lab.soak"""

import json
import sys
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

import click
from rich.console import Console
from rich.progress import track


@click.command()
@click.option("--throws", default=2000, show_default=True, type=click.IntRange(min=1))
@click.option(
    "--seed", default=10_000, show_default=True, type=click.IntRange(min=0), help="Of the first episode."
)
@click.option("--jobs", default=1, show_default=True, type=click.IntRange(min=1), help="Processes to use.")
@click.option(
    "--json", "as_json", is_flag=True, help="Print a line of JSON for each throw, and one to sum up."
)
@click.option(
    "--film",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write the first episode to this .mp4 or .avi file, and play no further.",
)
def main(throws: int, seed: int, jobs: int, as_json: bool, film: Path | None) -> None:
    """Play simulated throws through dicecam. List each failure and needless question, then the figures.

    Each seed is one episode, so a failure replays alone. The exit status is 1 if any roll was wrong, false
    or missed in silence, or a Stop was lost.
    """
    if find_spec("mujoco") is None:
        raise click.ClickException("The soak needs MuJoCo. Install it with: pip install mujoco")
    from lab.soak.marks import summary
    from lab.soak.play import ROUNDS_PER_EPISODE, soak, write_film

    if film:
        throws = min(throws, ROUNDS_PER_EPISODE)
        try:
            write_film(film, seed, throws)
        except OSError as error:
            raise click.ClickException(str(error)) from error
    console, results = Console(stderr=True), []
    quiet = as_json or not console.is_terminal
    with suppress(KeyboardInterrupt):  # the figures so far are still worth having
        for result in track(
            soak(throws, seed, jobs), "Throwing", throws, console=console, transient=True, disable=quiet
        ):
            results.append(result)
            if as_json:
                click.echo(json.dumps(result.as_json()))
            if result.failed or result.needless:
                console.print(str(result), markup=False, highlight=False, soft_wrap=True)
    click.echo(json.dumps(summary(results), indent=None if as_json else 2))
    sys.exit(any(result.failed for result in results))


if __name__ == "__main__":
    main()
