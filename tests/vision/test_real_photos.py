"""The accuracy reached on real photos is a floor. docs/contributing/reading.md has the method."""

import json
from collections import Counter

import pytest

from pi.cli import run

# For each tier, these are the fewest photos that may be right, and right and sure.
FLOORS = {"tray": (419, 404), "oblique": (130, 124), "extreme": (179, 164)}


@pytest.mark.parametrize("tier", FLOORS)
def test_real_photos_read_no_worse(tier, shared, capsys):
    labels = [
        label for label in json.loads((shared / "photos/labels.json").read_text()) if label["tier"] == tier
    ]
    assert run(["read", "--json", *(str(shared / "photos" / label["file"]) for label in labels)]) == 0
    count = Counter()
    for label, line in zip(labels, capsys.readouterr().out.splitlines(), strict=True):
        reading = json.loads(line)
        right = sorted(die["value"] for die in reading["dice"]) == label["values"]
        assert right or not reading["sure"], f"{label['file']} is read wrongly, and is sure"
        count.update(right=right, sure=reading["sure"])
    least_right, least_sure = FLOORS[tier]
    assert count["right"] >= least_right
    assert count["sure"] >= least_sure
