"""A scoreboard for this computer alone, which `demo --web` and `serve --local` open in its browser."""

import os
import socket
import sys
import threading
import webbrowser

LOOPBACK = "127.0.0.1"


def free_port(usual: int) -> int:
    """The usual port or, if something else has it, 0 for any."""
    try:
        socket.create_server((LOOPBACK, usual)).close()
    except OSError:
        return 0
    return usual


def open_browser(url: str) -> None:
    # With no desktop, Python would start a text browser in this very terminal.
    if sys.platform != "linux" or os.environ.keys() & {"DISPLAY", "WAYLAND_DISPLAY", "BROWSER"}:
        threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
