"""`dicecam doctor`: check the computer, the camera and the wiring, and say how to fix each failure."""

import sys
from collections import Counter
from pathlib import Path

import click
from rich.console import Console
from rich.table import Table
from rich.text import Text

from hardware.sources import is_live
from pi.cli.common import SOURCES_HELP, data_option, json_option
from pi.doctor import Check, all_checks
from pi.outputs.printing import console, note, print_json
from pi.system.paths import data_folder

STYLES = {"ok": "green", "warn": "bold yellow", "fail": "bold red", "skip": "dim"}
EXAMPLES = """\b
Examples:
  dicecam doctor
  dicecam doctor --source webcam
  dicecam doctor --json > report.json
"""


@click.command(epilog=EXAMPLES)
@click.option("--source", metavar="SOURCE", help=f"{SOURCES_HELP}. The default is in the settings.")
@data_option
@json_option
@click.pass_context
def command(ctx: click.Context, source: str | None, data: Path | None, as_json: bool) -> None:
    """Check this machine, the camera and the wiring, and say how to fix each failure.

    Put a few dice in the tray first. It works while `dicecam serve` runs. In a terminal, and without --json,
    it also asks you to listen, look at the LEDs and press the buttons. The exit status is 1 if a check fails.
    """
    folder = data_folder(data, live=source is None or is_live(source))
    attended = not as_json and sys.stdin is not None and sys.stdin.isatty()
    screen = console()
    counts: Counter[str] = Counter()
    for check in all_checks(folder, source, PersonAtTerminal() if attended else None):
        counts[check.status] += 1
        if as_json:
            print_json(check.as_json())
        else:
            _show(screen, check)
    if not as_json:
        screen.print(f"\n{_summary(counts)}")
    ctx.exit(1 if counts["fail"] else 0)


class PersonAtTerminal:
    def tell(self, words: str) -> None:
        note(f"  >   {words}")

    def confirms(self, question: str) -> bool:
        try:
            return click.confirm(f"  >   {question}", default=True, err=True)
        except click.Abort:
            raise KeyboardInterrupt from None  # An ordinary error would count as a broken check.


def _show(screen: Console, check: Check) -> None:
    row = Table.grid(padding=(0, 2, 0, 0))
    row.add_column(width=4)
    row.add_column(width=15)
    row.add_column(overflow="fold")
    words = Text(check.found, style="dim" if check.status == "skip" else "")
    if check.fix:
        words.append(f"\nFix: {check.fix}", style="bold")
    row.add_row(Text(check.status, style=STYLES[check.status]), check.name, words)
    screen.print(row)


def _summary(counts: Counter[str]) -> str:
    if counts["fail"]:
        return f"{counts['fail']} of {counts.total()} checks failed. Mend them from the top, and check again."
    if counts["warn"]:
        return "Ready to play, and better still once the warnings are mended."
    return "Ready to play."
