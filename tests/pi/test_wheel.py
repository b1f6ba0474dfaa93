"""The wheel, which is what a Pi installs: all of the product, and none of the developers' tools."""

import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PACKAGES = ("calibration", "dicecam", "hardware", "pi", "scoring", "vision")

IMPORT_ALL = """
import importlib, pathlib, sys
sys.modules.update(dict.fromkeys(["mujoco", "numba", "onnx", "skimage", "torch"]))  # a Pi has none of them
home = pathlib.Path.cwd()
for path in sorted(home.glob("*/**/*.py")):
    if path.stem != "__main__":
        name = ".".join(path.relative_to(home).with_suffix("").parts).removesuffix(".__init__")
        assert importlib.import_module(name).__file__ == str(path), name
"""


def source_files():
    found = (path for package in PACKAGES for path in (ROOT / package).rglob("*"))
    return [path for path in found if path.is_file() and "__pycache__" not in path.parts]


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    builders = pytest.importorskip("hatchling.builders.wheel", reason="needs the dev extra's hatchling")
    folder = tmp_path_factory.mktemp("wheel")
    (wheel,) = builders.WheelBuilder(str(ROOT)).build(directory=str(folder), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(folder / "site")
    return folder / "site"


def python_in(installed, *arguments):
    environment = os.environ | {"PYTHONPATH": str(installed), "PYTHONDONTWRITEBYTECODE": "1"}
    done = subprocess.run(
        [sys.executable, *arguments], cwd=installed, env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_it_holds_every_file_of_the_product_and_no_other(installed):
    names = {path.relative_to(ROOT).as_posix() for path in source_files()}
    packed = {path.relative_to(installed).as_posix() for path in installed.rglob("*") if path.is_file()}
    assert {name for name in packed if ".dist-info/" not in name} == names


def test_every_module_in_it_imports_without_the_tools_or_their_libraries(installed):
    python_in(installed, "-c", IMPORT_ALL)


def test_the_installers_self_test_reads_a_throw_with_it(installed):
    assert "read rightly" in python_in(installed, "-m", "pi.install.self_test")
