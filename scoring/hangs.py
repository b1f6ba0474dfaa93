"""Lets a restart name the rulebook in which dicecam hung.

A hung process is killed and can report nothing. So while one of the user's rulebooks runs, a small file in
the data folder says which. If the next start finds that file filled in, that call never returned.
"""

import contextlib
import json
import os
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from scoring.message import msg

FILE_NAME = "running-rulebook.json"
LOADING = "loading"  # Stands in place of a hook's name while the file itself is run.
_VERSION = 1
_FILE_BYTES = 4096  # Each note overwrites the whole of the last, in one write that needs no new disk space.


class Call(NamedTuple):
    file: str
    hook: str
    modified_ns: int  # When the file was last changed, which tells whether it has been mended since.


class _Notebook:
    """The file of running calls. It is never synced, since it need only outlive the process."""

    def __init__(self, data: Path) -> None:
        self.folder = data / "rulebooks"
        self._modified_ns = {path.name: path.stat().st_mtime_ns for path in self.folder.glob("*.py")}
        self._descriptor = os.open(data / FILE_NAME, os.O_RDWR | os.O_CREAT, 0o644)
        self.hung = [call for call in self._read() if self._modified_ns.get(call.file) == call.modified_ns]
        # A file that hangs as it loads would hang every start, so that note stays until the file is changed.
        self._lasting = [call for call in self.hung if call.hook == LOADING]
        self._by_thread: dict[int, Call] = {}
        self._lock = threading.Lock()
        self._write()

    @contextlib.contextmanager
    def noting(self, file: str, hook: str) -> Iterator[None]:
        with self._lock:
            self._by_thread[threading.get_ident()] = Call(file, hook, self._modified_ns.get(file, 0))
            self._write()
        try:
            yield
        finally:
            with self._lock:
                self._by_thread.pop(threading.get_ident(), None)
                self._write()

    def _read(self) -> list[Call]:
        try:
            calls = json.loads(os.pread(self._descriptor, _FILE_BYTES, 0))["calls"]
            return list(dict.fromkeys(Call(*call) for call in calls))
        except (ValueError, TypeError, KeyError):
            return []

    def _write(self) -> None:
        note = {"version": _VERSION, "calls": [*self._lasting, *self._by_thread.values()]}
        with contextlib.suppress(OSError):  # A full disk must not stop the game.
            os.pwrite(self._descriptor, json.dumps(note).encode().ljust(_FILE_BYTES), 0)


_notebook: _Notebook | None = None
_NOT_NOTED = contextlib.nullcontext()


def watch_for_hangs(data: Path | None) -> tuple[str, ...]:
    """From now on, note which rulebook of this data folder is running. Returns the `reports`."""
    global _notebook  # One process plays on one data folder.
    _notebook = None
    with contextlib.suppress(OSError):  # A folder that can't be written is reported when it is opened.
        if data and any((data / "rulebooks").glob("*.py")):
            _notebook = _Notebook(data)
    return reports()


def reports() -> tuple[str, ...]:
    """A sentence for each rulebook that was still running when dicecam was last stopped."""
    return tuple(
        msg(
            "The rulebook {file} hung in {method}, and dicecam had to be restarted. Mend that file.",
            code="rulebook_hung",
            file=call.file,
            method=call.hook,
        )
        for call in (_notebook.hung if _notebook else ())
    )


def hung_while_loading(path: Path) -> bool:
    return any(
        call.file == path.name and call.hook == LOADING for call in (_notebook.hung if _notebook else ())
    )


def running(path: Path, hook: str) -> contextlib.AbstractContextManager[None]:
    """Wrap this round each call into a rulebook. Shipped ones are not noted."""
    return _notebook.noting(path.name, hook) if _notebook and path.parent == _notebook.folder else _NOT_NOTED
