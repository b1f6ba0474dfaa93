"""Light a WLED strip: a stretch for each die, red if it is dead, and a rainbow for a win.

python examples/wled.py http://dicecam.local http://wled.local
"""

import json
import sys
from http.client import HTTPException
from typing import Any
from urllib.request import Request, urlopen

from cheer import events  # This is the example beside this one.

LEDS_A_DIE = 7  # A die has up to six pips, and then comes a gap.
RED, GREEN, OFF = "FF0000", "00FF00", "000000"
SOLID, RAINBOW = 0, 9  # These are WLED's numbers for its effects.
MOST_DICE = 10


def segment_for(event: dict[str, Any]) -> dict[str, Any] | None:
    if event["event"] == "roll":
        leds = []
        for value, dead in zip(event["values"], event["dead"], strict=True):
            leds += [RED if dead else GREEN] * value + [OFF] * (LEDS_A_DIE - value)
        return {"fx": SOLID, "i": leds + [OFF] * (MOST_DICE * LEDS_A_DIE - len(leds))}
    if event["event"] == "win":
        return {"fx": RAINBOW, "frz": False}  # Setting single LEDs has frozen the segment.
    return None


def light(strip: str, segment: dict[str, Any]) -> None:
    address, headers = strip.rstrip("/") + "/json/state", {"Content-Type": "application/json"}
    try:
        # WLED ignores single LEDs that are set in the request that switches it on.
        for state in ({"on": True}, {"seg": segment}):
            urlopen(Request(address, json.dumps(state).encode(), headers), timeout=2).close()
    except (OSError, HTTPException) as error:
        print(f"Can't reach {strip}: {error}.", file=sys.stderr)


if __name__ == "__main__":
    if len(sys.argv) != 3 or not all(address.startswith("http://") for address in sys.argv[1:]):
        sys.exit("Give two addresses, such as http://dicecam.local http://wled.local")
    for happening in events(sys.argv[1]):
        if wanted := segment_for(happening):
            light(sys.argv[2], wanted)
