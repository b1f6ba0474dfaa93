"""The manual's links, and the files that it sends contributors to, are all there."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").rglob("*.md"))]


def anchors(page):
    headings = re.findall(r"^#+ (.+)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    broken = []
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(f"{path}#{anchor}")
    assert not broken


@pytest.mark.parametrize("page", ["CONTRIBUTING.md", "docs/contributing/architecture.md"])
def test_the_paths_that_contributors_are_given_exist(page):
    paths = re.findall(
        r"`((?:calibration|dicecam|hardware|pi|scoring|tests|vision)/[\w/.]*)`", (ROOT / page).read_text()
    )
    assert paths
    assert not [path for path in paths if not (ROOT / path).exists()]


def test_the_quick_tests_are_all_there():
    assert not [line for line in (ROOT / "tests/quick.txt").read_text().split() if not (ROOT / line).exists()]
