"""How soon this computer scores a throw."""

from pi.bench.live import rest_to_score_ms
from pi.doctor import picture
from pi.doctor.check import Finding, ok, warn
from scoring.message import joined, msg
from vision.reader import Reader

PROMPT_MS = 250
FASTER = msg(
    "Leave the dice until they are scored. Close other programs, mend any warning about the power, "
    "or use a Pi 4 or 5."
)


def speed() -> Finding:
    """Show a simulated throw to the live path, in a process of its own that is set up as `serve` is."""
    if (read := picture.known_picture(Reader())).status == "fail":
        return read
    delay_ms = rest_to_score_ms()
    if delay_ms is None:
        return warn(msg("This computer did not keep up with a simulated throw, and missed it."), FASTER)
    found = msg("A simulated throw is scored {delay} ms after the dice rest.", delay=round(delay_ms))
    return (
        ok(found)
        if delay_ms <= PROMPT_MS
        else warn(joined([found, msg("The aim is {delay} ms.", delay=PROMPT_MS)]), FASTER)
    )
