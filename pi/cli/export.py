"""`dicecam export`: the stored games as CSV or JSON, with no server."""

import sys
from collections.abc import Iterator
from pathlib import Path

import click

from dicecam.atomic import replacing
from pi.cli.common import data_option, find_rulebooks
from pi.storage import GameHistory, StorageError
from pi.storage.sqlite_file import FILE_NAME
from pi.system.paths import default_data_folder

EXAMPLES = """\b
Examples:
  dicecam export games.csv
  dicecam export games.json
  dicecam export --rolls > rolls.csv
  dicecam export --rolls --json --data ~/dice
"""


@click.command(epilog=EXAMPLES)
@click.argument("file", required=False, type=click.Path(dir_okay=False, allow_dash=True, path_type=Path))
@click.option("--rolls", is_flag=True, help="One row for each throw, with a column for each die.")
@data_option
@click.option(
    "--json", "as_json", is_flag=True, help="JSON in place of CSV. With --rolls, one object a line."
)
def command(file: Path | None, rolls: bool, data: Path | None, as_json: bool) -> None:
    """Write every stored game to FILE, or to standard output. A FILE that ends in .json gets JSON.

    It only reads, so it also works while a game is being played.
    """
    folder = data or default_data_folder()
    if not (folder / FILE_NAME).exists():
        raise StorageError(f"No games are stored in {folder}. Play one, or name their folder with --data.")
    suffix = file.suffix.lower() if file else ""
    if suffix == ".db" or (file and file.exists() and not file.is_file()):
        raise click.UsageError(f"an export must not replace {file}: give a FILE that ends in .csv or .json")
    find_rulebooks(folder)
    chunks = _chunks(GameHistory.open(folder), rolls, as_json or suffix in (".json", ".jsonl"))
    if file is None or str(file) == "-":
        sys.stdout.buffer.writelines(map(str.encode, chunks))
        sys.stdout.buffer.flush()
        return
    try:
        with replacing(file) as draft, draft.open("wb") as output:
            output.writelines(map(str.encode, chunks))
    except OSError as error:
        raise StorageError(f"{file} can't be written: {error.strerror}. Write somewhere else.") from error


def _chunks(history: GameHistory, rolls: bool, as_json: bool) -> Iterator[str]:
    if rolls:
        return history.export("rolls.json" if as_json else "rolls.csv")
    return history.export("json" if as_json else "csv")
