"""Runs an export in a process of its own.

Replaying thousands of games in a thread would hold Python's interpreter lock, and slow every move and frame.
"""

import asyncio
import io
import os
import subprocess
import sys
from collections.abc import AsyncGenerator
from pathlib import Path
from typing import cast

from pi.storage.errors import StorageError
from pi.storage.export import Format
from pi.storage.history import GameHistory
from scoring.registry import use_rulebooks_in

_CHUNK_BYTES = 64 * 1024


async def export_chunks(folder: Path, form: Format) -> AsyncGenerator[bytes, None]:
    """The export as it is made, no faster than it is taken. Closing the generator ends the process."""
    with subprocess.Popen(
        [sys.executable, "-P", "-m", __name__, folder, form],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
        process_group=0,  # This puts it out of reach of the terminal's Ctrl-C.
    ) as process:
        assert isinstance(process.stdout, io.BufferedReader)
        try:
            while chunk := await asyncio.to_thread(process.stdout.read1, _CHUNK_BYTES):
                yield chunk
            if await asyncio.to_thread(process.wait):
                raise StorageError("The export broke off. Try again.")
        finally:
            process.kill()


def _main(folder: str, form: str) -> None:
    if hasattr(os, "nice"):  # Windows has no such function.
        os.nice(10)
    use_rulebooks_in(Path(folder))
    history = GameHistory.open(Path(folder))
    try:
        with open(sys.stdout.fileno(), "wb", closefd=False) as output:
            for text in history.export(cast(Format, form)):
                output.write(text.encode())
                output.flush()
    except BrokenPipeError:
        pass  # The scoreboard has gone.
    except StorageError as error:
        sys.exit(f"dicecam: {error}")


if __name__ == "__main__":
    _main(*sys.argv[1:])
