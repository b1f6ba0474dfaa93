"""An update: fetch the source that was recorded at install, run its installer, and show how far that is."""

import os
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path

from pi.admin.places import Places, write_private
from pi.system.admin import UPDATE_NAME, UPDATE_STEPS, Admin, Update, UpdateStatus

UNIT = "dicecam-update.service"
STEP_MARK = "Update step: "  # The installer prints this before each of UPDATE_STEPS.
DOWNLOAD_S = 900


def installed(places: Places) -> Update:
    return Update(version=_recorded(places, "version"), source=_recorded(places, "source"))


def is_running() -> bool:
    state = subprocess.run(["systemctl", "is-active", UNIT], capture_output=True, text=True).stdout
    return state.strip() not in ("inactive", "failed")


def start(places: Places) -> None:
    """It runs in a unit of its own, as the installer restarts both the service and the root side."""
    _begin(places)
    if subprocess.run(["systemctl", "start", "--no-block", UNIT]).returncode:
        _end(places, "failed", UPDATE_STEPS[0])


def run(places: Places) -> None:
    clone = places.program / "download"
    _begin(places)
    shutil.rmtree(clone, ignore_errors=True)
    try:
        if not _download(places, clone):
            _end(places, "unreachable", "download")
        elif _version_of(clone) == installed(places).version:
            _end(places, "up_to_date")
        else:
            _install(places, clone)
    finally:
        shutil.rmtree(clone, ignore_errors=True)


def settle(places: Places) -> None:
    """While no update runs: show the version, and what became of the last update since the boot."""
    if _unfinished(places).exists():
        changed = _unfinished(places).read_text() != installed(places).version
        _end(places, "updated" if changed else "interrupted")
    elif Admin(places.shared).update().version != installed(places).version:
        places.publish(UPDATE_NAME, installed(places))


def _begin(places: Places) -> None:
    write_private(_unfinished(places), installed(places).version)
    os.sync()
    _show(places, "running", UPDATE_STEPS[0])


def _download(places: Places, clone: Path) -> bool:
    branch = ["--branch", name] if (name := _recorded(places, "branch")) else []
    command = ["git", "clone", "--quiet", "--depth", "1", *branch, "--", installed(places).source, str(clone)]
    try:
        environment = os.environ | {"GIT_TERMINAL_PROMPT": "0"}
        return subprocess.run(command, env=environment, timeout=DOWNLOAD_S).returncode == 0
    except subprocess.TimeoutExpired:
        return False


def _version_of(clone: Path) -> str:
    """The installer records a version in the same way."""
    command = ["git", "-C", str(clone), "log", "-1", "--abbrev=7", "--format=%cs %h"]
    return subprocess.run(command, capture_output=True, text=True).stdout.strip()


def _install(places: Places, clone: Path) -> None:
    step, before = UPDATE_STEPS[0], installed(places).version
    command = ["bash", str(clone / "pi/install/install.sh"), "--update"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, errors="replace") as installer:
        for line in installer.stdout or ():
            print(line, end="", flush=True)
            if line.startswith(STEP_MARK):
                step = line.removeprefix(STEP_MARK).strip()
                _show(places, "running", step)
    # What counts is which version is left in place, and not whether the last tidying went well.
    if installed(places).version == before or (places.program / "previous").is_symlink():
        _end(places, "failed", step)
    else:
        _end(places, "updated")


def _end(places: Places, status: UpdateStatus, step: str = "") -> None:
    _unfinished(places).unlink(missing_ok=True)
    os.sync()
    _show(places, status, step)


def _show(places: Places, status: UpdateStatus, step: str) -> None:
    places.publish(UPDATE_NAME, replace(installed(places), status=status, step=step))


def _unfinished(places: Places) -> Path:
    """This file exists from the start of an update to its end, and holds the version before it."""
    return places.private / "updating"


def _recorded(places: Places, name: str) -> str:
    path = places.program / "current" / name
    return path.read_text().strip() if path.exists() else ""
