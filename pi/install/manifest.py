"""The manifest beside an image. Without one, Raspberry Pi Imager offers no Wi-Fi or SSH settings for it.

make_image.sh runs this with the computer's own Python, so it imports nothing of ours.
"""

import hashlib
import json
import sys
from pathlib import Path

# Imager's tags. The Zero 2 W shares the Pi 3's.
BOARDS = {
    "Raspberry Pi 5": "pi5-64bit",
    "Raspberry Pi 4": "pi4-64bit",
    "Raspberry Pi 3 or Zero 2 W": "pi3-64bit",
}


def manifest(unpacked: Path, image: Path, version: str, init_format: str, url: str) -> dict[str, object]:
    """`version` starts with its date. `init_format` is how the base takes Imager's settings."""
    boards = [
        {"name": name, "description": name, "tags": [tag], "icon": "", "matching_type": "exclusive"}
        for name, tag in BOARDS.items()
    ]
    system = {
        "name": "dicecam",
        "description": f"A camera over a dice tray that keeps the score. Version {version}.",
        "icon": "",
        "url": url or image.resolve().as_uri(),
        "release_date": version.split()[0],
        "extract_size": unpacked.stat().st_size,
        "extract_sha256": _sha256(unpacked),
        "image_download_size": image.stat().st_size,
        "devices": list(BOARDS.values()),
        "init_format": init_format,
    }
    return {"imager": {"devices": boards}, "os_list": [system]}


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


if __name__ == "__main__":
    draft, out = map(Path, sys.argv[1:3])
    beside = out.with_name(out.name.rpartition(".img")[0] + ".rpi-imager-manifest")
    beside.write_text(json.dumps(manifest(draft, out, *sys.argv[3:6]), indent=2) + "\n")
