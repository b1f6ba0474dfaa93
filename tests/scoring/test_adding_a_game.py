"""Follows docs/adding-a-game.md and docs/contributing/rulebooks.md to the letter."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
GUIDE = "".join(
    (ROOT / "docs" / page).read_text() for page in ("adding-a-game.md", "contributing/rulebooks.md")
)


@pytest.fixture(scope="module")
def shell(tmp_path_factory):
    return shell_in(tmp_path_factory.mktemp("checkout"))


def shell_in(checkout, right="", slip=""):
    """Runs a command line beside a data folder that has the guide's files, perhaps with a slip in one."""
    for path, source in re.findall(r"Save this as `(.+?)`:\s+```python\n(.*?)```", GUIDE, re.DOTALL):
        (checkout / path).parent.mkdir(parents=True, exist_ok=True)
        (checkout / path).write_text(source.replace(right, slip, 1) if "pig" in path else source)

    def run(command):
        script = f'dicecam() {{ "$PYTHON" -c "from pi.cli import main; main()" "$@"; }}; {command}'
        environment = os.environ | {
            "DICECAM_DATA": "data",
            "PYTHON": sys.executable,
            "PYTHONPATH": f"{checkout}{os.pathsep}{ROOT}",
        }
        return subprocess.run(
            script, shell=True, cwd=checkout, env=environment, capture_output=True, text=True
        )

    return run


@pytest.mark.parametrize(
    ("command", "output"), re.findall(r"```console\n\$ (.+)\n(.+)\n", GUIDE), ids=["pig", "threes"]
)
def test_the_guides_command_prints_what_the_guide_says(shell, command, output):
    assert shell(command).stdout.strip() == output


def test_the_new_game_is_stored_resumed_and_undone_with_no_further_code(shell):
    shell("printf '4\n5\nstop\n' | dicecam play pig --players Ann,Ben --source keys --data data")
    resumed = shell("echo undo | dicecam play --resume --source keys --data data --json")
    end = json.loads(resumed.stdout.splitlines()[-1])
    assert (end["player"], end["turn_total"], end["dice"]) == ("Ann", 9, 1)


def test_a_game_with_no_stop_can_still_have_its_turn_total_called(tmp_path):
    shell = shell_in(tmp_path, "has_stop = True", "has_turn_total = True")
    played = shell("printf '4\n5\nstop\n' | dicecam play pig --players Ann --source keys --data data")
    assert "That makes 9." in played.stdout
    assert "Refused" in played.stdout


def test_a_pig_that_was_added_to_the_source_takes_the_shipped_ones_place_in_silence(tmp_path):
    shell = shell_in(tmp_path, "value == 1", "value == 2")
    shutil.copytree(ROOT / "scoring", tmp_path / "scoring")
    (tmp_path / "data/rulebooks/pig.py").rename(tmp_path / "scoring/rulebooks/pig.py")
    played = shell("printf '1\nstop\n' | dicecam play pig --players Ann --source keys")
    assert (played.stdout.splitlines()[-1], played.stderr) == ("Scores: Ann 1", "")


def test_a_move_that_the_rulebook_fails_to_describe_is_not_stored(tmp_path):
    shell = shell_in(tmp_path)
    file = tmp_path / "data/rulebooks/threes.py"
    file.write_text(file.read_text().replace('"Double", 2 *', '"Double", two *'))
    assert "threes.py failed" in shell("echo 123 | dicecam play threes --source keys --data data").stderr
    assert shell("dicecam play --resume --source keys --data data < /dev/null").returncode == 0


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
