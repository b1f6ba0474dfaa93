"""Saying where the scoreboard is: by name, and by number for phones that can't find a .local name."""

import threading
from collections.abc import Callable
from urllib.parse import urlsplit

from pi.web.address import ip_addresses, spoken_address, spoken_host
from scoring.message import joined, msg

LOOK_EVERY_S = 5.0


def announce_address(url: str, host: str, say: Callable[[str], None], ended: threading.Event) -> None:
    """Wi-Fi often comes up after dicecam has started. The number is then said as soon as there is one."""
    port = " ".join(str(urlsplit(url).port))

    def by_number() -> str:
        others = [address for address in ip_addresses(host) if address != urlsplit(url).hostname]
        return (
            msg("By number it is {host}, colon, {port}.", host=spoken_host(others[0]), port=port)
            if others
            else ""
        )

    def wait_for_network() -> None:
        while not ended.wait(LOOK_EVERY_S):
            if words := by_number():
                return say(words)

    number = by_number()
    say(joined([spoken_address(url), number]))
    if not number and host != urlsplit(url).hostname:
        threading.Thread(target=wait_for_network, name="address", daemon=True).start()
