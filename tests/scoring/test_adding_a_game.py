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
    """Runs a command line in a checkout that has the guide's file added."""
    checkout = tmp_path_factory.mktemp("checkout")
    shutil.copytree(ROOT / "scoring", checkout / "scoring")
    path, source = re.search(r"Save this as `(.+?)`:\s+```python\n(.*?)```", GUIDE, re.DOTALL).groups()
    (checkout / path).write_text(source)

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
