"""Each report in this folder is a test: its throw must now go as the player said that it should."""

from pathlib import Path

import pytest

from pi.assembly.replay import replay
from pi.reports.file import load


@pytest.mark.parametrize("path", sorted(Path(__file__).parent.glob("*.zip")), ids=lambda path: path.stem)
def test_the_reported_throw_goes_right(path):
    result = replay(load(path))
    assert result.right, f"wanted {result.report.right}, got {result.events}"
