"""Where settings, calibration and games are kept."""

import os
from pathlib import Path

from platformdirs import user_data_path

SERVICE_DATA = Path("/var/lib/dicecam")


def default_data_folder() -> Path:
    """The folder used without --data. It may not exist yet.

    On an installed Pi this is the service's folder, so that `doctor`, `calibrate` and `record` in a login
    shell work on the same data as `serve`.
    """
    if chosen := os.environ.get("DICECAM_DATA"):
        return Path(chosen)
    if os.access(SERVICE_DATA, os.W_OK):
        return SERVICE_DATA
    # Version 0.1 kept to Linux's place on every system.
    earlier = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local" / "share") / "dicecam"
    return earlier if os.access(earlier, os.F_OK) else user_data_path("dicecam", appauthor=False)


def data_folder(given: Path | None, *, live: bool) -> Path | None:
    """A live camera defaults to the user's folder; files and keys store nothing unless asked to."""
    return given or (default_data_folder() if live else None)
