"""The names that the scoreboard goes by: to print, to say, and to accept in a Host header."""

import ipaddress
import socket
from urllib.parse import urlsplit

# What home routers put after a machine's name. No one on the internet can own a name under these.
_HOME_DOMAINS = ("", ".lan", ".home", ".home.arpa", ".internal", ".localdomain", ".fritz.box")


def _ip_address(text: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(text)
    except ValueError:
        return None


def _machine_name() -> str:
    return socket.gethostname().split(".")[0].lower()


def is_loopback(host: str) -> bool:
    address = _ip_address(host)
    return address.is_loopback if address else host == "localhost"


def scoreboard_url(host: str, port: int) -> str:
    """Where people find a server that listens on `host`."""
    address = _ip_address(host)
    if not host or (address and address.is_unspecified):
        host = f"{_machine_name()}.local"
    elif address and address.version == 6:
        host = f"[{host}]"
    return f"http://{host}:{port}/"


def spoken_address(url: str) -> str:
    """The address in words that a speech synthesiser gets right."""
    parts = urlsplit(url)
    name = (parts.hostname or "").replace(".", " dot ").replace("-", " dash ")
    return f"The scoreboard is at {name}, colon, {' '.join(str(parts.port or 80))}."


def is_our_name(host_header: str, listening_on: str) -> bool:
    """False for a stranger's domain that was pointed at this machine to get round a browser's rules."""
    try:
        name = (urlsplit(f"//{host_header}").hostname or "").rstrip(".")
    except ValueError:
        return False
    if not name or "@" in host_header or "/" in host_header:
        return False
    ours = {"localhost", listening_on.lower(), *(_machine_name() + domain for domain in _HOME_DOMAINS)}
    return name in ours or name.endswith(".local") or _ip_address(name) is not None
