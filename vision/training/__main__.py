"""`python -m vision.training`: rebuilds the shipped weights from a seed."""

import multiprocessing
import shutil
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path
from queue import Empty, Queue

import click
from rich.progress import MofNCompleteColumn, Progress, TextColumn

from vision.errors import VisionError
from vision.reader.network import WEIGHTS
from vision.training import materials
from vision.training.recipe import News, Recipe, make_scenes, tell, train_faces, train_finder


def _claim(folder: Path, recipe: Recipe) -> None:
    """Refuse to go on from the half-done work of another recipe."""
    folder.mkdir(parents=True, exist_ok=True)
    record = folder / "recipe.txt"
    if record.exists() and record.read_text() != repr(recipe):
        raise click.ClickException(
            f"{folder} holds a run of {record.read_text()}. Give another --work folder."
        )
    record.write_text(repr(recipe))


def _train(recipe: Recipe, folder: Path, pool: ProcessPoolExecutor, progress: Progress) -> None:
    totals = {"scout": recipe.scout_steps, "finder": recipe.finder_steps, "faces": recipe.face_steps}
    bars = {name: progress.add_task(name, total=total, loss="") for name, total in totals.items()}
    with multiprocessing.Manager() as manager:
        news: Queue[News] = manager.Queue()
        stages: tuple[Callable[..., None], ...] = (train_faces, train_finder)
        jobs = [pool.submit(stage, recipe, folder, partial(tell, news)) for stage in stages]
        while not all(job.done() for job in jobs):
            with suppress(Empty):
                network, step, loss = news.get(timeout=1)
                progress.update(bars[network], completed=step, loss=f"loss {loss:.3f}")
        for job in jobs:
            job.result()


@click.command()
@click.option("--seed", default=2026, show_default=True)
@click.option(
    "--work", default="training-run", show_default=True, type=Path, help="For scenes and checkpoints."
)
@click.option("--out", default=WEIGHTS, type=Path, help="Where the weights go. [default: into the package]")
@click.option(
    "--share", default=1.0, type=click.FloatRange(0, 100, min_open=True), help="0.01 is a quick trial."
)
def main(seed: int, work: Path, out: Path, share: float) -> None:
    """Generate scenes and train both networks. Run it again to go on after an interruption."""
    try:
        materials.check()
    except VisionError as error:
        raise click.ClickException(str(error)) from error
    recipe = Recipe(seed).shortened(share)
    _claim(work, recipe)
    columns = *Progress.get_default_columns(), MofNCompleteColumn(), TextColumn("{task.fields[loss]}")
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool, Progress(*columns) as progress:
        scenes = progress.add_task("scenes", total=recipe.shards, loss="")
        for _ in pool.map(partial(make_scenes, recipe, work), range(recipe.shards)):
            progress.advance(scenes)
        _train(recipe, work, pool, progress)
    out.mkdir(parents=True, exist_ok=True)
    for name in ("finder.onnx", "faces.onnx"):
        shutil.copyfile(work / name, out / name)
    click.echo(f"The weights are in {out}.")


if __name__ == "__main__":
    main()
