"""`dicecam replay`: play a report through today's reader and tracker."""

from pathlib import Path

import click

from pi.cli.common import json_option
from pi.outputs.printing import print_json
from pi.reports import file

EXAMPLES = """\b
Examples:
  dicecam replay dicecam-report.zip
  dicecam replay dicecam-report.zip --explain
"""


@click.command(epilog=EXAMPLES)
@click.argument("path", metavar="FILE", type=click.Path(path_type=Path))
@click.option(
    "--explain", is_flag=True, help="Show the best two explanations of each decision, with their costs."
)
@json_option
def command(path: Path, explain: bool, as_json: bool) -> None:
    """Replay a report, and say whether it goes as it did at the table, and whether that is right."""
    report = file.load(path)

    from pi.assembly.replay import replay
    from pi.reports.explain import explaining, in_words

    with explaining() as decisions:
        result = replay(report)
    decisions = decisions if explain else []
    if as_json:
        for event in (*decisions, *result.events):
            print_json(event)
        print_json({"event": "end", "same": result.same, "right": result.right, "expected": report.right})
        return
    for decision in decisions:
        click.echo("\n".join(in_words(decision)) + "\n")
    right = report.right
    wanted = " ".join(map(str, right)) if isinstance(right, list) else right.replace("question", "a question")
    click.echo(f"At the table: {_in_words(report.events)}")
    click.echo(f"Replayed:     {_in_words(result.events)} ({'the same' if result.same else 'not the same'})")
    click.echo(f"The reported throw should give {wanted}, and {'does' if result.right else 'does not'}.")


def _in_words(events: list[file.Json]) -> str:
    told = (
        " ".join(map(str, event["values"])) if event["event"] == "roll" else f"question {event.get('code')}"
        for event in events
    )
    return ", then ".join(told) or "nothing"
