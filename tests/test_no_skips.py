"""`--no-skips`, by which .ci/run makes sure that every test has what it needs."""

import shutil
import subprocess
import sys
from pathlib import Path


def test_a_test_that_lacks_the_shared_folder_skips_but_fails_a_run_that_allows_no_skips(tmp_path):
    tests = tmp_path / "clone" / "tests"
    tests.mkdir(parents=True)
    shutil.copy(Path(__file__).with_name("conftest.py"), tests)
    (tests / "test_clips.py").write_text("def test_clips(shared): pass\ndef test_rules(): pass\n")

    def run(*options):
        command = [sys.executable, "-m", "pytest", *options]
        done = subprocess.run(command, cwd=tests, capture_output=True, text=True)
        assert "1 passed, 1 skipped" in done.stdout
        return done.returncode

    assert run() == 0
    assert run("--no-skips", "--numprocesses", "1") == 1
