"""`dicecam report`: ask the running `serve` for a report of a roll that went wrong."""

import json
from contextlib import closing
from http.client import HTTPConnection, HTTPException
from itertools import count
from pathlib import Path

import click

from pi.cli.common import data_option, json_option, print_json
from pi.errors import DicecamError
from pi.paths import default_data_folder
from pi.reports.file import FILE_NAME
from pi.settings import load_settings
from pi.web.files import live_code
from scoring import parse_roll

PATIENCE_S = 30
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
@click.option("--port", type=click.IntRange(1, 65535), metavar="N", help="If serve was given one.")
@data_option
@json_option
def command(
    right: tuple[str, ...], back: int | None, missed: bool, port: int | None, data: Path | None, as_json: bool
) -> None:
    """Save the latest roll of a running `dicecam serve` as a file in this folder.

    RIGHT is what should have come of it: the dice's values, "nothing" or "question".
    """
    if missed and back:
        raise click.UsageError("--missed is for a throw after the latest roll: leave out --back")
    typed = " ".join(right).lower()
    asked = {"instead": typed} if typed in ("nothing", "question") else {"values": parse_roll(typed).values}
    data = data or default_data_folder()
    if not (code := live_code(data)):
        raise DicecamError(f"No scoreboard runs on {data}: start 'dicecam serve', or give its --data.")
    settings = load_settings(data)
    host = "localhost" if settings.host in ("0.0.0.0", "::") else settings.host
    with closing(HTTPConnection(host, port or settings.port, timeout=PATIENCE_S)) as server:
        packed = _fetch(server, code, {**asked, "back": 0 if missed else back or 1})
    names = (Path(FILE_NAME.replace(".", f"-{n}." if n > 1 else ".")) for n in count(1))
    path = next(name for name in names if not name.exists())
    path.write_bytes(packed)
    if as_json:
        print_json({"file": str(path), "bytes": len(packed)})
    else:
        click.echo(f"Saved {path} ({len(packed) / 1e6:.1f} MB).")


def _fetch(server: HTTPConnection, code: str, asked: dict[str, object]) -> bytes:
    """Pictures are for paired devices, so pair for the length of one request."""
    headers: dict[str, str] = {}

    def call(method: str, path: str, body: object = None) -> bytes:
        server.request(method, path, json.dumps(body) if body else None, headers)
        response = server.getresponse()
        if response.status != 200:
            raise DicecamError(json.load(response)["error"])
        return response.read()

    try:
        token = json.loads(call("POST", "/api/pair", {"code": code, "name": "dicecam report"}))["token"]
        headers["Authorization"] = f"Bearer {token}"
        own = next(each for each in json.loads(call("GET", "/ui/devices"))["devices"] if each["own"])
        try:
            return call("POST", "/ui/reports", asked)
        finally:
            call("DELETE", f"/ui/devices/{own['id']}")
    except (OSError, HTTPException, ValueError, LookupError) as error:
        raise DicecamError(
            f"No scoreboard answers on port {server.port}. Give its own with --port."
        ) from error
