"""Cheer at a dicecam's rolls. It needs no pairing, and nothing but Python.

python examples/cheer.py http://dicecam.local:8080
"""

import json
import sys
import time
from collections.abc import Iterator
from http.client import HTTPException
from typing import Any
from urllib.request import urlopen

SILENCE_S = 15  # dicecam sends something every 5 s, so a longer silence means that it is off


def events(address: str) -> Iterator[dict[str, Any]]:
    """Everything that happens at the table, for ever."""
    while True:
        try:
            with urlopen(address.rstrip("/") + "/api/events", timeout=SILENCE_S) as stream:
                print("Listening.", flush=True)
                for line in stream:
                    if line.startswith(b"data:"):
                        yield json.loads(line.removeprefix(b"data:"))
        except (OSError, HTTPException) as error:
            print(f"Can't reach {address}: {error}. Trying again.", file=sys.stderr)
        time.sleep(2)


def react(event: dict[str, Any]) -> None:
    """Put your own lamp, bell or confetti cannon here."""
    if event["event"] == "roll" and 6 in event["values"]:
        print(f"{event['player']} rolled a six!", flush=True)
    elif event["event"] == "win":
        print(f"Hooray for {' and '.join(event['winners'])}!", flush=True)


if __name__ == "__main__":
    if len(sys.argv) != 2 or not sys.argv[1].startswith("http://"):
        sys.exit("Give the scoreboard's address, such as http://dicecam.local:8080")
    for happening in events(sys.argv[1]):
        react(happening)
