"""The scoreboard's own small files in the data folder."""

import logging
import os
from pathlib import Path

CODE_FILE = "pairing-code"
DEVICES_FILE = "paired-devices.json"

log = logging.getLogger(__name__)


def write_private(path: Path, text: str) -> bool:
    """Replace a file whole, for its owner and group alone. A full disk is no reason to stop the game."""
    draft = path.with_name(path.name + ".new")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft.unlink(missing_ok=True)
        with os.fdopen(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o640), "w") as file:
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        log.warning("Can't save %s: %s.", path, error.strerror)
        return False
    return True
