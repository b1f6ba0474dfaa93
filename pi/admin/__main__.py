"""What the units and the installer run as root: `python -m pi.admin COMMAND`."""

import argparse
import logging
from collections.abc import Callable
from pathlib import Path

from pi.admin import profiles, update
from pi.admin.places import Places
from pi.admin.server import AdminServer

COMMANDS: dict[str, Callable[[Places], None]] = {
    "serve": lambda places: AdminServer(places).run(),
    "update": update.run,
    "after-update": update.settle,
    "hotspot-password": lambda places: print(profiles.hotspot_password(places)),
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", choices=COMMANDS)
    logging.basicConfig(format="%(message)s")
    COMMANDS[parser.parse_args().command](Places.under(Path("/")))
