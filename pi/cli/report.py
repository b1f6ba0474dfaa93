"""`dicecam report`: ask the running `serve` for a report of a roll that went wrong."""

from contextlib import closing
from itertools import count
from pathlib import Path

import click

from hardware.service_socket import ServiceConnection, read_answer
from pi.cli.common import data_option, json_option
from pi.errors import DicecamError
from pi.outputs.printing import print_json
from pi.reports.file import FILE_NAME
from pi.system.paths import default_data_folder
from scoring import parse_roll

EXAMPLES = """\b
Examples:
  dicecam report 3 4 6
  dicecam report nothing --back 2
  dicecam report 6 6 --missed
"""


@click.command(epilog=EXAMPLES)
@click.argument("right", nargs=-1, required=True)
@click.option("--back", type=click.IntRange(min=1), metavar="N", help="The Nth latest roll or question (1).")
@click.option("--missed", is_flag=True, help="The throw gave neither a roll nor a question.")
@data_option
@json_option
def command(right: tuple[str, ...], back: int | None, missed: bool, data: Path | None, as_json: bool) -> None:
    """Save the latest roll of a running `dicecam serve` as a file in this folder.

    RIGHT is what should have come of it: the dice's values, "nothing" or "question".
    """
    if missed and back:
        raise click.UsageError("--missed is for a throw after the latest roll: leave out --back")
    typed = " ".join(right).lower()
    asked = {"instead": typed} if typed in ("nothing", "question") else {"values": parse_roll(typed).values}
    data = data or default_data_folder()
    with closing(ServiceConnection(data)) as service:
        answer = service.call("POST", "/ui/reports", {**asked, "back": 0 if missed else back or 1})
        if answer is None:
            raise DicecamError(f"No scoreboard runs on {data}: start 'dicecam serve', or give its --data.")
        packed = read_answer(answer)
    names = (Path(FILE_NAME.replace(".", f"-{n}." if n > 1 else ".")) for n in count(1))
    path = next(name for name in names if not name.exists())
    path.write_bytes(packed)
    if as_json:
        print_json({"file": str(path), "bytes": len(packed)})
    else:
        click.echo(f"Saved {path} ({len(packed) / 1e6:.1f} MB).")
