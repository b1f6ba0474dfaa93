"""Writes to the terminal: results on standard output, and messages on standard error."""

import json
import sys
from collections.abc import Mapping
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from rich.console import Console


def print_json(line: Mapping[str, object]) -> None:
    """One object on one line of standard output, flushed at once."""
    sys.stdout.write(json.dumps(line) + "\n")
    sys.stdout.flush()


def note(message: str) -> None:
    """A message for a person, on standard error so that it never mixes with results."""
    click.echo(message, err=True)


def console(*, stderr: bool = False) -> "Console":
    """A Rich console that prints users' text as it is: no markup, emoji codes or highlighting."""
    from rich.console import Console

    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)
