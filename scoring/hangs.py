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
        earlier, fresh = self._read("hung"), self._read("running")
        self.fresh = list({call.file: call for call in fresh}.values())
        self.hung = [*earlier, *self.fresh]  # A hang is remembered until its file is changed.
        self._by_thread: dict[int, Call] = {}
        self._lock = threading.Lock()
        self._write()

    @contextlib.contextmanager
    def noting(self, file: str, hook: str) -> Iterator[None]:
        with self._lock:
            self._by_thread[threading.get_ident()] = Call(file, hook, self._modified_ns.get(file, 0))
            self._write()
        hung = False
        try:
            yield
        except KeyboardInterrupt:
            # In play, only a second Ctrl-C interrupts, after the first went unheeded. At loading, any does.
            hung = hook != LOADING
            raise
        finally:
            if not hung:
                with self._lock:
                    self._by_thread.pop(threading.get_ident(), None)
                    self._write()

    def _read(self, key: str) -> list[Call]:
        try:
            calls = [Call(*call) for call in json.loads(os.pread(self._descriptor, _FILE_BYTES, 0))[key]]
            return [call for call in calls if self._modified_ns.get(call.file) == call.modified_ns]
        except (ValueError, TypeError, KeyError):
            return []

    def _write(self) -> None:
        note = {"version": _VERSION, "running": list(self._by_thread.values()), "hung": self.hung}
        with contextlib.suppress(OSError):  # A full disk must not stop the game.
            os.pwrite(self._descriptor, json.dumps(note).encode().ljust(_FILE_BYTES), 0)


_notebook: _Notebook | None = None
_NOT_NOTED = contextlib.nullcontext()


def watch_for_hangs(data: Path | None) -> tuple[str, ...]:
    """From now on, note which rulebook of this folder is running. Report any that the last run hung in."""
    global _notebook  # One process plays on one data folder.
    _notebook = None
    with contextlib.suppress(OSError):  # A folder that can't be written is reported when it is opened.
        if data and any((data / "rulebooks").glob("*.py")):
            _notebook = _Notebook(data)
    return tuple(map(_report, _notebook.fresh)) if _notebook else ()


def reports() -> tuple[str, ...]:
    """A sentence for each rulebook that has hung, and has not been changed since."""
    return tuple(dict.fromkeys(map(_report, _notebook.hung))) if _notebook else ()


def keeps_hanging(path: Path) -> bool:
    """Whether a file hung while loading, or twice. It might then hang every start, so it is left out."""
    hooks = [call.hook for call in _notebook.hung if call.file == path.name] if _notebook else []
    return LOADING in hooks or len(hooks) > 1


def running(path: Path, hook: str) -> contextlib.AbstractContextManager[None]:
    """Wrap this round each call into a rulebook. Shipped ones are not noted."""
    return _notebook.noting(path.name, hook) if _notebook and path.parent == _notebook.folder else _NOT_NOTED


def _report(call: Call) -> str:
    return msg(
        "The rulebook {file} hung in {method}, and dicecam had to be restarted. Mend that file.",
        code="rulebook_hung",
        file=call.file,
        method=call.hook,
    )
