"""Follows docs/adding-a-game.md to the letter, in a copy of the source."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
GUIDE = (ROOT / "docs" / "adding-a-game.md").read_text()


@pytest.fixture(scope="module")
def shell(tmp_path_factory):
    return shell_in(tmp_path_factory.mktemp("checkout"))


def shell_in(checkout, right="", slip=""):
    """Runs a command line in a checkout that has the guide's file added, perhaps with a slip in it."""
    shutil.copytree(ROOT / "scoring", checkout / "scoring")
    path, source = re.search(r"Save this as `(.+?)`:\s+```python\n(.*?)```", GUIDE, re.DOTALL).groups()
    (checkout / path).write_text(source.replace(right, slip, 1))

    def run(command):
        script = f'dicecam() {{ "$PYTHON" -m pi "$@"; }}; {command}'
        environment = os.environ | {"PYTHON": sys.executable, "PYTHONPATH": f"{checkout}{os.pathsep}{ROOT}"}
        return subprocess.run(
            script, shell=True, cwd=checkout, env=environment, capture_output=True, text=True
        )

    return run


def test_the_guides_command_prints_what_the_guide_says(shell):
    command, output = re.search(r"```console\n\$ (.+)\n(.+)\n", GUIDE).groups()
    assert json.loads(shell(command).stdout) == json.loads(output)


def test_the_new_game_is_stored_resumed_and_undone_with_no_further_code(shell):
    shell("printf '4\n5\nstop\n' | dicecam play pig --players Ann,Ben --source keys --data data")
    resumed = shell("echo undo | dicecam play --resume --source keys --data data --json")
    end = json.loads(resumed.stdout.splitlines()[-1])
    assert (end["player"], end["turn_total"], end["dice"]) == ("Ann", 9, 1)


def test_a_game_without_odds_says_so(shell):
    refused = shell("dicecam odds pig")
    assert (refused.returncode, "does not work out its odds" in refused.stderr) == (2, True)


@pytest.mark.parametrize(
    ("right", "slip", "status", "said"),
    [
        ("if value == 1:", "if value == 1", 1, r"pig.py is left out: line \d+: SyntaxError"),
        ("import number", "import numbr", 1, r"pig.py is left out: line \d+: ImportError"),
        ("def roll(", "def rol(", 1, r"no method roll \(is rol misspelt"),
        ("title =", "titel =", 1, "needs title"),
        ("(TARGET,)", "(TARGET)", 1, "with its comma"),
        ("has_stop", "has_stp", 0, "has_stop may be misspelt as has_stp"),
        ("self.value(TARGET)", "self.valu(TARGET)", 1, r"pig.py failed: line \d+: AttributeError"),
        ("points=value", "points=valu", 1, r"pig.py failed: line \d+: NameError"),
        (", Effect(points=value)", "", 1, "must return a State and an Effect"),
    ],
)
def test_a_slip_in_a_rulebook_is_named_and_stops_no_other_game(tmp_path, right, slip, status, said):
    shell = shell_in(tmp_path, right, slip)
    pig = shell("echo 6 | dicecam play pig --source keys")
    assert (pig.returncode, "Traceback" in pig.stderr) == (status, False)
    assert re.search(said, pig.stderr)
    assert shell("echo 66 | dicecam play fifty --source keys").returncode == 0
