"""Options that the commands share."""

from pathlib import Path

import click

from pi.outputs.printing import note
from pi.system.paths import default_data_folder
from scoring.registry import rulebook_problems, use_rulebooks_in

SOURCES_HELP = (
    "picamera, webcam, webcam:N, a stream's address, a video file, a folder of frames or a recording"
)

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")

data_option = click.option(
    "--data",
    type=click.Path(file_okay=False, readable=False, path_type=Path),
    metavar="DIR",
    help="The folder for settings, calibration and games.",
)


def _parse_rules(_ctx: click.Context, _param: click.Parameter, texts: tuple[str, ...]) -> dict[str, str]:
    rules: dict[str, str] = {}
    for text in texts:
        name, _, value = (part.strip() for part in text.partition("="))
        if not name or not value:
            raise click.BadParameter(f"{text!r} is not NAME=VALUE, like target=100")
        if rules.setdefault(name.lower(), value) != value:
            raise click.BadParameter(f"{name!r} is given twice: keep one")
    return rules


rule_option = click.option(
    "--rule",
    "rules",
    multiple=True,
    metavar="NAME=VALUE",
    callback=_parse_rules,
    help="A house rule, such as target=100. Repeat it for more.",
)


def find_rulebooks(data: Path | None) -> None:
    """Add the user's own games, and tell of any slip in them. With no --data they are in the usual folder."""
    use_rulebooks_in(data or default_data_folder())
    for problem in rulebook_problems():
        note(f"dicecam: {problem}")
