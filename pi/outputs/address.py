"""Saying where the scoreboard is: by name, and by number for phones that can't find a .local name."""

import threading
from collections.abc import Callable
from urllib.parse import urlsplit

from pi.system.address import ip_addresses, spoken_address, spoken_host
from scoring.message import joined, msg

LOOK_EVERY_S = 5.0


def address_words(url: str, host: str) -> str:
    """Where a server that listens on `host` is to be found just now."""
    return joined([spoken_address(url), _by_number(url, host)])


def announce_address(url: str, host: str, say: Callable[[str], None], ended: threading.Event) -> None:
    """Wi-Fi often comes up after dicecam has started. The number is then said as soon as there is one."""

    def wait_for_network() -> None:
        while not ended.wait(LOOK_EVERY_S):
            if words := _by_number(url, host):
                return say(words)

    number = _by_number(url, host)
    say(joined([spoken_address(url), number]))
    if not number and host != urlsplit(url).hostname:
        threading.Thread(target=wait_for_network, name="address", daemon=True).start()


def _by_number(url: str, host: str) -> str:
    parts = urlsplit(url)
    others = [address for address in ip_addresses(host) if address != parts.hostname]
    if not others:
        return ""
    number = spoken_host(others[0])
    if parts.port is None:
        return msg("By number it is {host}.", host=number)
    return msg("By number it is {host}, colon, {port}.", host=number, port=" ".join(str(parts.port)))
