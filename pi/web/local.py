"""The routes for commands on this computer, served on a Unix socket in the data folder.

The socket's permissions stand in for pairing: whoever may open it could also read the pairing code. No
route of `lending` is ever served on the network.
"""

import logging
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from aiohttp import web

from hardware.service_socket import SOCKET_NAME, socket_address
from pi.web.routes import lending, reports

LOCAL_ROUTES = [*lending.routes, *reports.routes]

log = logging.getLogger(__name__)


@asynccontextmanager
async def listening_in(data: Path, runner: web.AppRunner) -> AsyncIterator[None]:
    """Only the one program that owns `data` may do this: it replaces any socket that it finds there."""
    listener = _bind(data)
    if listener is None:
        yield
        return
    await runner.setup()
    try:
        await web.SockSite(runner, listener).start()
        yield
    finally:
        with suppress(OSError):
            (data / SOCKET_NAME).unlink()
        await runner.cleanup()


def _bind(data: Path) -> socket.socket | None:
    """Return the socket, or None with a warning: a full disk must not stop the game."""
    if not hasattr(socket, "AF_UNIX"):
        return None
    listener = socket.socket(socket.AF_UNIX)
    try:
        (data / SOCKET_NAME).unlink(missing_ok=True)
        with socket_address(data) as address:
            listener.bind(address)
        (data / SOCKET_NAME).chmod(0o660)  # The camera is for the service's group alone.
    except OSError as error:
        listener.close()
        log.warning("Other commands can't share the camera: %s in %s.", error.strerror or error, data)
        return None
    return listener
