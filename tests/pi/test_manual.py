"""The manual's links, and the files that it sends contributors to, are all there."""

import re
from pathlib import Path
from typing import get_args

import pytest

from pi.cli import COMMANDS
from pi.loop.events import Kind

ROOT = Path(__file__).parents[2]
PAGES = [*sorted(ROOT.glob("*.md")), *sorted((ROOT / "docs").rglob("*.md"))]


def anchors(page):
    headings = re.findall(r"^#+ (.+)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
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
        r"`((?:calibration|dicecam|hardware|lab|pi|scoring|tests|vision)/[\w/.]*)`", (ROOT / page).read_text()
    )
    assert paths
    assert not [path for path in paths if not (ROOT / path).exists()]


def test_the_quick_tests_are_all_there():
    assert not [line for line in (ROOT / "tests/quick.txt").read_text().split() if not (ROOT / line).exists()]


def test_the_page_of_commands_names_every_command_and_event():
    page = (ROOT / "docs/commands.md").read_text()
    assert not [name for name in (*COMMANDS, *get_args(Kind)) if f"`{name}`" not in page]


def test_every_page_is_listed_at_the_start_of_its_part():
    for start, folder in (("README.md", "docs"), ("CONTRIBUTING.md", "docs/contributing")):
        listed = (ROOT / start).read_text()
        assert not [page for page in (ROOT / folder).glob("*.md") if f"({folder}/{page.name})" not in listed]
