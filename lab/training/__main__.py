"""`python -m lab.training`: rebuilds the shipped weights from a seed."""

import multiprocessing
import os
import shutil
from collections.abc import Iterator
from concurrent.futures import Executor, ProcessPoolExecutor
from functools import partial
from pathlib import Path

import click

from calibration.patches import WEIGHTS as TEACHING_WEIGHTS
from lab.training import assets
from lab.training.fit_fusion import UNFITTED, fit_fusion, scenes_in
from lab.training.fit_leaning import examples_of_rig
from lab.training.logistic import fit_model, save_models
from lab.training.recipe import ANYWHERE, IN_A_TRAY, Mix, Recipe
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
    from lab.training.train import train  # It is imported here, so that the workers don't load PyTorch.
    from lab.training.train_pose import train_pose

    def shards(mix: Mix, numbers: range) -> Iterator[Path]:
        return pool.map(partial(write_shard, work, recipe.seed, mix), numbers)

    if not (work / "faces.onnx").exists():
        train(recipe, shards(ANYWHERE, range(recipe.shards)), work, click.echo)
    if not (work / "pose.onnx").exists():
        train_pose(recipe, shards(IN_A_TRAY, range(recipe.tray_shards)), work, click.echo)
    if not (work / "fitted").exists():
        save_models(UNFITTED, work / "fusion.json")
        held_out = shards(ANYWHERE, range(-recipe.held_out_shards, 0))
        scenes = [one for some in pool.map(partial(scenes_in, weights=work), held_out) for one in some]
        if not any(candidates for candidates, _ in scenes):
            raise VisionError("The networks find nothing yet. Train for longer: give a larger --share.")
        save_models(fit_fusion(scenes), work / "fusion.json")
        rigs = pool.map(partial(examples_of_rig, weights=work), range(recipe.leaning_rigs))
        save_models({"leans": fit_model([one for rig in rigs for one in rig])}, work / "leaning.json")
        (work / "fitted").touch()


def _run_teaching(seed: int, share: float, work: Path) -> None:
    """Teaching is fitted to the reader in the package, so it comes last and writes straight into it."""
    from lab.training.fit_teaching import fit_is_die, fit_same_face
    from lab.training.ink import train_ink

    if not (work / "ink.onnx").exists():
        train_ink(seed, share, work)
    shutil.copyfile(work / "ink.onnx", TEACHING_WEIGHTS / "ink.onnx")
    fit_same_face(work / "assets.zip")
    fit_is_die()
    click.echo(f"Those of teaching are in {TEACHING_WEIGHTS}.")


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
    """Generate scenes, train the networks and fit the models that join them. Run it again to resume."""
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
    for name in ("finder.onnx", "faces.onnx", "pose.onnx", "fusion.json", "leaning.json"):
        shutil.copyfile(work / name, out / name)
    click.echo(f"The weights are in {out}.")
    if out.resolve() == WEIGHTS.resolve():
        _run_teaching(seed, share, work)


if __name__ == "__main__":
    main()
