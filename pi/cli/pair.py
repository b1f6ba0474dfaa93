"""`dicecam pair`: the code that lets a phone change the game."""

from pathlib import Path

import click

from pi.cli.common import data_option, json_option
from pi.errors import DicecamError
from pi.outputs.printing import print_json
from pi.system.paths import default_data_folder
from pi.web.files import DEVICES_FILE, live_code


@click.command("pair")
@click.option("--revoke-all", is_flag=True, help="Shut out every paired phone and program.")
@data_option
@json_option
def command(revoke_all: bool, data: Path | None, as_json: bool) -> None:
    """Show the code that pairs a phone with the scoreboard.

    Each code works once, while `dicecam serve` runs on the same data folder.

    \b
    Examples:
      dicecam pair
      dicecam pair --revoke-all
    """
    folder = data or default_data_folder()
    result: dict[str, object]
    if revoke_all:
        if not folder.is_dir():
            raise DicecamError(f"There is no folder {folder}: give the one that 'serve' uses with --data.")
        try:
            (folder / DEVICES_FILE).unlink(missing_ok=True)
        except OSError as error:
            raise DicecamError(
                f"Can't delete {error.filename} ({error.strerror}), so the devices are still paired: "
                "check its permissions, and that the disk is not read-only."
            ) from error
        result, words = {"revoked": True}, "No device is paired now."
    else:
        code = _read_code(folder)
        result, words = {"code": code}, f"Pairing code: {code}"
    if as_json:
        print_json(result)
    else:
        click.echo(words)


def _read_code(folder: Path) -> str:
    if code := live_code(folder):
        return code
    raise DicecamError(
        f"No scoreboard has a code in {folder}: start 'dicecam serve', or give its folder with --data. "
        "If it is running, its disk is full or read-only: pair by holding Stop instead."
    )
