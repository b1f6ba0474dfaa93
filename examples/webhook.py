"""Forward each roll of a dicecam to a webhook, as a POST of JSON. It needs nothing but Python.

python examples/webhook.py http://dicecam.local:8080 http://localhost:9000/rolls
"""

import json
import sys
import time
from http.client import HTTPException
from urllib.error import HTTPError
from urllib.request import Request, urlopen

FORWARDED = {"roll", "undo", "redo", "mend", "missed"}  # the last four say that earlier rolls have changed
SILENCE_S = 15  # dicecam sends something every 5 s, so a longer silence means that it is off


def post(webhook: str, body: bytes) -> None:
    try:
        urlopen(Request(webhook, body, {"Content-Type": "application/json"}), timeout=SILENCE_S).close()
    except HTTPError as error:
        if error.code >= 500 or error.code == 429:
            raise
        print(f"The webhook refused an event: {error}.", file=sys.stderr)  # it would refuse it again


def forward(address: str, webhook: str) -> None:
    """If either end fails, connect again and go on after the last event that was dealt with."""
    done = ""
    while True:
        try:
            request = Request(address.rstrip("/") + "/api/events", headers={"Last-Event-ID": done})
            current = done
            with urlopen(request, timeout=SILENCE_S) as stream:
                print("Listening.", flush=True)
                for line in stream:
                    field, _, value = line.partition(b": ")
                    if field == b"id":
                        current = value.decode().strip()
                    elif field == b"data" and value.endswith(b"\n"):  # a broken line is sent again
                        if json.loads(value)["event"] in FORWARDED:
                            post(webhook, value)
                        done = current
        except (OSError, HTTPException) as error:
            print(f"{error}. Trying again.", file=sys.stderr)
        time.sleep(1)


if __name__ == "__main__":
    if len(sys.argv) != 3 or not all(url.startswith(("http://", "https://")) for url in sys.argv[1:]):
        sys.exit("Give the scoreboard's address, such as http://dicecam.local:8080, and then the webhook's.")
    forward(*sys.argv[1:])
