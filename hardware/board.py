"""What the computer says about itself."""

from pathlib import Path

MODEL_FILE = Path("/proc/device-tree/model")


def board_model() -> str | None:
    """Return a name such as "Raspberry Pi 4 Model B Rev 1.4", or None on any other computer."""
    try:
        model = MODEL_FILE.read_text(errors="replace").rstrip("\0\n")
    except OSError:
        return None
    return model if model.startswith("Raspberry Pi") else None
