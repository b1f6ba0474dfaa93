"""Make a card of the last commit, boot it in qemu, and play the scenes: make rehearse"""

import argparse
import os
import shutil
import subprocess
import sys
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from lab.rehearsal import network_scenes, play_scenes, update_scenes
from lab.rehearsal.box import Box
from lab.rehearsal.machine import Machine
from lab.rehearsal.props import PROJECT, SOURCE, add_props, fresh_copy

TOOLS = {
    "mcopy": "mtools",
    "mkfs.vfat": "dosfstools",
    "mmdebstrap": "mmdebstrap",
    "qemu-system-x86_64": "qemu-system-x86",
}
# The first two need a box that has never been on a network.
SCENES: dict[str, Callable[[Box], str]] = {
    scene.__name__.replace("_", "-"): scene
    for scene in (
        network_scenes.first_boot,
        network_scenes.wifi_by_code,
        network_scenes.pairing,
        play_scenes.game,
        play_scenes.spoken_call,
        network_scenes.wrong_password,
        network_scenes.hotspot,
        play_scenes.hung_loop,
        play_scenes.lost_camera,
        network_scenes.shut_down,
        network_scenes.wifi_by_file,
        update_scenes.good_update,
        update_scenes.broken_update,
        update_scenes.cuts_in_an_update,
        play_scenes.cuts_in_play,
        play_scenes.cuts_at_first_boot,
    )
}


def make_card(folder: Path) -> None:
    """The Debian base is kept from run to run, and the card until there is a new commit."""
    commit = subprocess.run(
        ["git", "-C", PROJECT, "rev-parse", "HEAD"], capture_output=True, check=True
    ).stdout
    made_from, draft = folder / "card.commit", folder / "dicecam.img"
    print(f"Rehearsing commit {commit[:7].decode()}. The logs are in {folder}.", flush=True)
    if made_from.exists() and made_from.read_bytes() == commit:
        return
    with (folder / "build.log").open("w") as log:
        if not (folder / "base.img").exists():
            subprocess.run([PROJECT / "lab/rehearsal/stand_in.sh", folder], stdout=log, check=True)
        command = [PROJECT / "pi/install/make_image.sh", "--force", "--source", f"file://{SOURCE}"]
        subprocess.run([*map(str, command), folder / "base.img", draft], stdout=log, check=True)
    add_props(draft, folder)
    draft.replace(folder / "card.img")
    made_from.write_bytes(commit)


def play(name: str, box: Box) -> bool:
    """After a failure the journal is saved, and the next scene starts from a new boot."""
    started_s, passed = time.monotonic(), True
    try:
        told = SCENES[name](box)
    except Exception as error:
        told, passed = str(error).partition("\n")[0], False
        with (box.machine.folder / f"{name}.log").open("w") as log:
            traceback.print_exc(file=log)
            with suppress(Exception):
                log.write(box.machine.run("journalctl --lines 500") if box.machine.is_on else "")
        box.machine.cut_power()
    print(
        f"{'ok' if passed else 'FAILED':6} {name:18} {time.monotonic() - started_s:4.0f} s  {told}",
        flush=True,
    )
    return passed


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "scenes", nargs="*", metavar="SCENE", help=f"{', '.join(SCENES)}. The default is all."
    )
    parser.add_argument("--folder", type=Path, default=PROJECT / "dist/rehearsal", help="It needs 8 GB.")
    options = parser.parse_args()
    if unknown := set(options.scenes) - set(SCENES):
        parser.error(f"there is no scene {', '.join(unknown)}: see --help")
    if os.geteuid() != 0:
        parser.error("making the card needs root: use sudo")
    if missing := [package for tool, package in TOOLS.items() if not shutil.which(tool)]:
        parser.error(f"run: sudo apt install {' '.join(missing)}")
    folder = options.folder.resolve()
    folder.mkdir(parents=True, exist_ok=True)
    for log in folder.glob("*.log"):
        log.unlink()
    make_card(folder)
    box = Box(Machine(folder, fresh_copy(folder, "disk.img")))
    try:
        results = [play(name, box) for name in SCENES if name in (options.scenes or SCENES)]
    finally:
        box.machine.cut_power()
    print(f"{results.count(True)} passed, {results.count(False)} failed")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
