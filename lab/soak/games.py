"""Play whole games with held dice under physics: python -m lab.soak.games"""

import json
import sys
from contextlib import suppress
from importlib.util import find_spec

import click


@click.command()
@click.argument("game", type=click.Choice(["farkle", "yahtzee", "yatzy"]))
@click.option("--games", default=20, show_default=True, type=click.IntRange(min=1))
@click.option(
    "--seed", default=1000, show_default=True, type=click.IntRange(min=0), help="Of the first game."
)
@click.option("--turns", type=click.IntRange(min=1), help="Leave each game after so many turns.")
def main(game: str, games: int, seed: int, turns: int | None) -> None:
    """Play GAME through the camera loop. List each failure and question, then the figures.

    The exit status is 1 if the scoreboard was ever wrong, or a throw was lost in silence.
    """
    if find_spec("mujoco") is None:
        raise click.ClickException("The soak needs MuJoCo. Install it with: pip install mujoco")
    from lab.soak.holding import play_game, summary
    from lab.soak.marks import Mark

    marks = []
    with suppress(KeyboardInterrupt):  # the figures so far are still worth having
        for each in range(seed, seed + games):
            for marked in play_game(game, each, turns):
                marks.append(marked)
                if marked.mark is not Mark.RIGHT:
                    click.echo(marked, err=True)
    click.echo(json.dumps(summary(marks)))
    sys.exit(any(marked.failed for marked in marks))


if __name__ == "__main__":
    main()
