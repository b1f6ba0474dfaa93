"""The names that the scoreboard goes by: to print, to say, and to accept in a Host header."""

import ipaddress
import re
import socket
from urllib.parse import urlsplit

import ifaddr

from scoring.message import joined, msg

HTTP_PORT = 80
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
    return f"http://{host}/" if port == HTTP_PORT else f"http://{host}:{port}/"


def spoken_address(url: str) -> str:
    """The address in words that a speech synthesiser gets right."""
    parts = urlsplit(url)
    host = spoken_host(parts.hostname or "")
    if parts.port is None:
        return msg("The scoreboard is at {host}.", host=host)
    return msg("The scoreboard is at {host}, colon, {port}.", host=host, port=" ".join(str(parts.port)))


def spoken_host(host: str) -> str:
    marks = {".": msg("dot"), "-": msg("dash")}
    return joined(marks.get(part, part) for part in re.split(r"([.-])", host))


def ip_addresses(host: str) -> list[str]:
    """The IPv4 addresses at which other devices can reach a server that listens on `host`.

    Wi-Fi's come first, as phones are on that. The hotspot's phones can't reach a cable's address at all.
    """
    adapters = sorted(ifaddr.get_adapters(), key=lambda adapter: not adapter.name.startswith("wl"))
    own = [ip.ip for adapter in adapters for ip in adapter.ips if isinstance(ip.ip, str)]
    on_all = not host or ((address := _ip_address(host)) is not None and address.is_unspecified)
    return [ip for ip in own if (on_all or ip == host) and not ip.startswith(("127.", "169.254."))]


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
