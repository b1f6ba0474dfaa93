"""The accuracy reached on real photos is a floor. docs/contributing/reading.md has the method."""

import json
from collections import Counter

import pytest

from pi.cli import run

# For each tier: photos right, photos right and sure, and the most sure miscounts.
# The first two are one photo under what was measured, as processors round differently.
FLOORS = {"tray": (418, 403, 0), "oblique": (127, 124, 1), "extreme": (177, 163, 0)}


@pytest.mark.parametrize("tier", FLOORS)
def test_real_photos_read_no_worse(tier, shared, capsys):
    labels = [
        label for label in json.loads((shared / "photos/labels.json").read_text()) if label["tier"] == tier
    ]
    assert run(["read", "--json", *(str(shared / "photos" / label["file"]) for label in labels)]) == 0
    count = Counter()
    for label, line in zip(labels, capsys.readouterr().out.splitlines(), strict=True):
        reading = json.loads(line)
        values = sorted(die["value"] for die in reading["dice"])
        right, miscount = values == label["values"], len(values) != len(label["values"])
        assert right or miscount or not reading["sure"], f"silent misread of {label['file']}"
        count.update(right=right, sure=right and reading["sure"], miscounts=miscount and reading["sure"])
    least_right, least_sure, most_miscounts = FLOORS[tier]
    assert count["right"] >= least_right
    assert count["sure"] >= least_sure
    assert count["miscounts"] <= most_miscounts
