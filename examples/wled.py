"""Light a WLED strip: a stretch for each die, red if it is dead, and a rainbow for a win.

python examples/wled.py http://dicecam.local:8080 http://wled.local
"""

import json
import sys
from http.client import HTTPException
from typing import Any
from urllib.request import Request, urlopen

from cheer import events  # the example beside this one

LEDS_A_DIE = 7  # up to six pips, and a gap
RED, GREEN, OFF = "FF0000", "00FF00", "000000"
SOLID, RAINBOW = 0, 9  # WLED's numbers for its effects
MOST_DICE = 10


def segment_for(event: dict[str, Any]) -> dict[str, Any] | None:
    if event["event"] == "roll":
        leds = []
        for value, dead in zip(event["values"], event["dead"], strict=True):
            leds += [RED if dead else GREEN] * value + [OFF] * (LEDS_A_DIE - value)
        return {"fx": SOLID, "i": leds + [OFF] * (MOST_DICE * LEDS_A_DIE - len(leds))}
    if event["event"] == "win":
        return {"fx": RAINBOW, "frz": False}  # setting single LEDs has frozen the segment
    return None


def light(strip: str, segment: dict[str, Any]) -> None:
    body = json.dumps({"on": True, "seg": segment}).encode()
    request = Request(strip.rstrip("/") + "/json/state", body, {"Content-Type": "application/json"})
    try:
        urlopen(request, timeout=2).close()
    except (OSError, HTTPException) as error:
        print(f"Can't reach {strip}: {error}.", file=sys.stderr)


if __name__ == "__main__":
    if len(sys.argv) != 3 or not all(address.startswith("http://") for address in sys.argv[1:]):
        sys.exit("Give two addresses, such as http://dicecam.local:8080 http://wled.local")
    for happening in events(sys.argv[1]):
        if wanted := segment_for(happening):
            light(sys.argv[2], wanted)
