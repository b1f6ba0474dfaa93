"""A cap on open connections, and an end to those that never ask for anything. aiohttp has neither."""

import asyncio
from weakref import WeakSet

from aiohttp import web
from aiohttp.typedefs import Handler

from pi.web import limits


class _TurnAway(asyncio.Protocol):
    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        transport.close()


class Doorway:
    def __init__(self) -> None:
        self._heard: WeakSet[asyncio.BaseProtocol] = WeakSet()

    @web.middleware
    async def middleware(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        self._heard.add(request.protocol)
        return await handler(request)

    def admit(self, server: web.Server) -> asyncio.BaseProtocol:
        """The protocol for a new connection."""
        if len(server.connections) >= limits.CONNECTIONS:
            return _TurnAway()
        connection = server()
        asyncio.get_running_loop().call_later(limits.SILENCE_S, self._close_if_silent, connection)
        return connection

    def _close_if_silent(self, connection: web.RequestHandler) -> None:
        if connection not in self._heard:
            connection.force_close()
