"""The `dicecam` command: finds each subcommand when it is needed, and turns errors into exit statuses."""

import importlib
import io
import os
import sys
from collections.abc import Sequence

import click

from pi.errors import DicecamError, WrongCallError
from pi.system.allocator import keep_freed_memory
from scoring.errors import RulebookError, ScoringError

# The summaries stand here so that --help imports no command, and with it no OpenCV.
COMMANDS = {
    "demo": "Watch a game of simulated throws, with no hardware.",
    "play": "Play a game in this terminal.",
    "serve": "Run the appliance: camera, buttons, LEDs and scoreboard.",
    "pair": "Show the code that pairs a phone with the scoreboard.",
    "doctor": "Check this machine, the camera and the wiring.",
    "calibrate": "Learn the tray and the dice from a few throws.",
    "read": "Read the dice in photos.",
    "rolls": "Report the throws in a clip or on a camera, with no game.",
    "record": "Save frames and button presses, to replay later.",
    "report": "Save a roll that went wrong as a small file, while serve runs.",
    "replay": "Replay such a report, and compare the results.",
    "odds": "Work out a game's exact odds.",
    "fairness": "Test whether dice are fair, from stored games or a camera.",
    "export": "Write the stored games as CSV or JSON, or every throw.",
    "bench": "Time the reader and the tracker on this machine.",
}
# On the tracker's small pictures, OpenCV's worker threads spend more CPU on waiting than they save.
WATCHING = {"demo", "play", "serve", "rolls", "record"}

EXAMPLES = """\b
Examples:
  dicecam demo
  dicecam play drop-dead --players Ann,Ben
  dicecam read photo.jpg
  dicecam odds fifty --players 4
"""

FAILED, WRONG_CALL, INTERRUPTED = 1, 2, 130


class LazyGroup(click.Group):
    """Imports `pi.cli.NAME` only when that command runs."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        if cmd_name in WATCHING:
            os.environ.setdefault("OPENCV_FOR_THREADS_NUM", "1")
            keep_freed_memory()
        command: click.Command = importlib.import_module(f"pi.cli.{cmd_name}").command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))


@click.group(
    cls=LazyGroup,
    epilog=EXAMPLES,
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(package_name="dicecam", prog_name="dicecam")
@click.pass_context
def dicecam(ctx: click.Context) -> None:
    """A camera over a dice tray that reads the pips and keeps the score."""
    if ctx.invoked_subcommand is None:
        click.echo(ctx.get_help())


def run(arguments: Sequence[str] | None = None) -> int:
    """Run one command line, and return its exit status."""
    try:
        status = dicecam.main(arguments, prog_name="dicecam", standalone_mode=False)
    except click.UsageError as error:
        path = error.ctx.command_path if error.ctx else "dicecam"
        return _fail(f"{error.format_message().rstrip('.')}. See '{path} --help'.", WRONG_CALL)
    except click.ClickException as error:
        return _fail(error.format_message(), error.exit_code)
    except RulebookError as error:
        return _fail(str(error), FAILED)
    except (WrongCallError, ScoringError) as error:
        return _fail(str(error), WRONG_CALL)
    except DicecamError as error:
        return _fail(str(error), FAILED)
    except OSError as error:
        return _fail(f"{error.filename}: {error.strerror}." if error.filename else str(error), FAILED)
    except click.Abort:
        return INTERRUPTED
    return status if isinstance(status, int) else 0


def _fail(message: str, status: int) -> int:
    click.echo(f"dicecam: {' '.join(message.split())}", err=True)
    return status


def main() -> None:
    # OpenCV would print lines of its own about a missing camera, ahead of our one clear line.
    os.environ.setdefault("OPENCV_LOG_LEVEL", "SILENT")
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # A name must not crash a terminal that can't show it.
    sys.exit(run())
