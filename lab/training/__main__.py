"""`python -m lab.training`: rebuilds the shipped weights from a seed."""

import multiprocessing
import os
import shutil
from concurrent.futures import Executor, ProcessPoolExecutor
from functools import partial
from pathlib import Path

import click

from lab.training import assets
from lab.training.fit_fusion import UNFITTED, examples_in, fit_fusion
from lab.training.recipe import Recipe
from lab.training.shards import write_shard
from vision.errors import VisionError
from vision.reader.network import WEIGHTS


def _claim(folder: Path, recipe: Recipe) -> None:
    """Refuse to go on from the half-done work of another recipe."""
    folder.mkdir(parents=True, exist_ok=True)
    record = folder / "recipe.txt"
    if record.exists() and record.read_text() != repr(recipe):
        raise click.ClickException(
            f"{folder} holds a run of {record.read_text()}. Give another --work folder."
        )
    record.write_text(repr(recipe))


def _run(recipe: Recipe, work: Path, pool: Executor) -> None:
    """Each stage is skipped once its result exists."""
    from lab.training.train import train  # so that the workers don't load PyTorch

    write, trained = partial(write_shard, work, recipe.seed), (work / "faces.onnx").exists()
    shards = pool.map(write, range(0 if trained else recipe.shards))
    held_out = pool.map(write, range(-recipe.held_out_shards, 0))
    if not trained:
        train(recipe, shards, work, lambda step, loss: click.echo(f"Step {step} of {recipe.steps}, {loss}"))
    if not (work / "fitted").exists():
        UNFITTED.save(work / "fusion.json")
        examples = [one for some in pool.map(partial(examples_in, weights=work), held_out) for one in some]
        if not examples:
            raise VisionError("The networks find nothing yet. Train for longer: give a larger --share.")
        fit_fusion(examples).save(work / "fusion.json")
        (work / "fitted").touch()


@click.command()
@click.option("--seed", default=2027, show_default=True)
@click.option(
    "--work", default="training-run", show_default=True, type=Path, help="For scenes and checkpoints."
)
@click.option("--out", default=WEIGHTS, type=Path, help="Where the weights go. [default: into the package]")
@click.option(
    "--share", default=1.0, type=click.FloatRange(0, 100, min_open=True), help="0.01 is a quick trial."
)
@click.option("--start", type=click.Path(exists=True, path_type=Path), help="Go on from the weights here.")
def main(seed: int, start: Path | None, work: Path, out: Path, share: float) -> None:
    """Generate scenes, train both networks and fit their fusion. Run it again to resume."""
    recipe = Recipe(seed, start).shortened(share)
    _claim(work, recipe)
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # for the workers, of which each core has one
    pool = ProcessPoolExecutor(mp_context=multiprocessing.get_context("spawn"))
    try:
        if not (work / "assets.zip").exists():
            assets.pack(work / "assets.zip")
        _run(recipe, work, pool)
    except VisionError as error:
        raise click.ClickException(str(error)) from error
    finally:
        pool.shutdown(cancel_futures=True)
    out.mkdir(parents=True, exist_ok=True)
    for name in ("finder.onnx", "faces.onnx", "fusion.json"):
        shutil.copyfile(work / name, out / name)
    click.echo(f"The weights are in {out}.")


if __name__ == "__main__":
    main()
