"""A cap on open connections, and an end to those that never ask for anything. aiohttp has neither."""

import asyncio

from aiohttp import web
from aiohttp.typedefs import Handler

from pi.web import limits


class _TurnAway(asyncio.Protocol):
    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        transport.close()


class ConnectionLimiter:
    def __init__(self) -> None:
        self._silent: dict[web.RequestHandler, asyncio.TimerHandle] = {}

    @web.middleware
    async def middleware(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        if timer := self._silent.pop(request.protocol, None):
            timer.cancel()
        return await handler(request)

    def admit(self, server: web.Server) -> asyncio.BaseProtocol:
        """The protocol for a new connection."""
        if len(server.connections) >= limits.CONNECTIONS:
            return _TurnAway()
        connection = server()
        self._silent[connection] = asyncio.get_running_loop().call_later(
            limits.SILENCE_S, self._close, connection
        )
        return connection

    def _close(self, connection: web.RequestHandler) -> None:
        del self._silent[connection]
        connection.force_close()
