"""The scoreboard's server: aiohttp in a thread of its own, so that no viewer can slow the camera loop."""

from __future__ import annotations

import asyncio
import errno
import logging
import os
import threading
from collections.abc import Awaitable, Callable, Iterable, Sequence
from concurrent.futures import Future
from contextlib import AsyncExitStack, suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from aiohttp import web
from aiohttp.typedefs import Middleware

from pi.errors import DicecamError, WrongCallError
from pi.loop.events import Event
from pi.loop.snapshot import Snapshot
from pi.system.address import is_loopback, scoreboard_url
from pi.web import guards, limits
from pi.web.connections import ConnectionLimiter
from pi.web.context import CONTEXT, Context
from pi.web.local import LOCAL_ROUTES, listening_in
from pi.web.routes import (
    archive,
    box,
    camera,
    history,
    mending,
    page,
    pairing,
    play,
    reports,
    settings,
    setup,
    welcome,
)
from pi.web.stream import HEARTBEAT_S

if TYPE_CHECKING:
    from calibration.calibrator import Calibrator
    from hardware.panel import Panel
    from hardware.sharing import SharedCamera
    from pi.connecting.scanner import Scanner
    from pi.demo.virtual_table import VirtualTable
    from pi.loop.loop import Loop

_PARTS = (page, play, mending, pairing, history, archive, camera, reports, setup, settings, box, welcome)
ROUTES = [route for part in _PARTS for route in part.routes]
_SHUTDOWN_S = 0.5

log = logging.getLogger(__name__)

# aiohttp quotes malformed requests in its log, and one of those could hold a token.
_unlogged = logging.Logger("unlogged")
_unlogged.disabled = True


class Scoreboard:
    """An output of the loop, and a source of its commands.

    `paired` trusts every visitor, on loopback only. `camera` and `panel` are lent to other commands.
    `extra_port` is listened on as well if it is free, and is then the port that people are told.
    """

    def __init__(
        self,
        loop: Loop,
        data: Path | None,
        host: str,
        port: int,
        calibrator: Calibrator | None = None,
        virtual: VirtualTable | None = None,
        paired: bool = False,
        camera: SharedCamera | None = None,
        panel: Panel | None = None,
        scanner: Scanner | None = None,
        extra_port: int | None = None,
    ) -> None:
        if paired and not is_loopback(host):
            raise WrongCallError(f"A scoreboard with no pairing can't listen on {host}. Use 127.0.0.1.")
        self.port, self.extra_port = port, extra_port
        self._context = Context(loop, data, host, calibrator, virtual, paired, camera, panel, scanner)
        self.pairing = self._context.hold
        self._thread: threading.Thread | None = None
        self._events: asyncio.AbstractEventLoop | None = None
        self._closing = asyncio.Event()

    @property
    def url(self) -> str:
        return scoreboard_url(self._context.host, self.extra_port or self.port)

    def start(self) -> None:
        """Return once the port is open."""
        listening: Future[None] = Future()
        self._thread = threading.Thread(target=self._run, args=(listening,), name="web", daemon=True)
        self._thread.start()
        try:
            listening.result()
        except (OSError, OverflowError, UnicodeError) as error:
            raise DicecamError(_why_not(error, self._context.host, self.port)) from error

    def show(self, snapshot: Snapshot, events: Sequence[Event]) -> None:
        if self._events:
            with suppress(RuntimeError):  # The server has closed.
                self._events.call_soon_threadsafe(self._context.publish, snapshot, events)

    def close(self) -> None:
        if self._events and self._thread:
            with suppress(RuntimeError):
                self._events.call_soon_threadsafe(self._closing.set)
            self._thread.join(timeout=5)

    def _run(self, listening: Future[None]) -> None:
        try:
            asyncio.run(self._serve(listening))
        except Exception as error:
            if listening.done():
                raise
            listening.set_exception(error)

    async def _serve(self, listening: Future[None]) -> None:
        context, limiter = self._context, ConnectionLimiter()
        guarded = [
            limiter.middleware,
            guards.explain_errors,
            guards.check_access,
            guards.announce_changes,
        ]
        runner = _runner(context, ROUTES, guarded)
        await runner.setup()
        server = runner.server
        assert server
        events = asyncio.get_running_loop()
        listen = partial(events.create_server, lambda: limiter.admit(server), context.host)
        listeners = [await listen(self.port)]
        async with AsyncExitStack() as stack:
            try:
                self.port = _port_of(listeners[0])
                listeners += await self._listen_on_extra_port(listen)
                self._events = events
                context.url = self.url
                context.publish(context.loop.snapshot, ())
                if context.data:
                    local = _runner(context, LOCAL_ROUTES, [guards.explain_errors])
                    await stack.enter_async_context(listening_in(context.data, local))
                if not context.all_paired:
                    context.code.renew()
                context.storage.start()
                listening.set_result(None)
                await self._heartbeat_until_closed()
            finally:
                for listener in listeners:
                    listener.close()
                await asyncio.sleep(0)  # This lets the last events out.
                context.close()
                await runner.cleanup()

    async def _listen_on_extra_port(
        self, listen: Callable[[int], Awaitable[asyncio.Server]]
    ) -> list[asyncio.Server]:
        wanted, self.extra_port = self.extra_port, None
        if wanted is None or wanted == self.port:
            return []
        try:
            listener = await listen(wanted)
        except OSError as error:
            cause = os.strerror(error.errno or 0)
            log.warning(
                "Port %d can't be had (%s), so the scoreboard is on %d only.", wanted, cause, self.port
            )
            return []
        self.extra_port = _port_of(listener)
        return [listener]

    async def _heartbeat_until_closed(self) -> None:
        while not self._closing.is_set():
            with suppress(TimeoutError):
                await asyncio.wait_for(self._closing.wait(), HEARTBEAT_S)
            self._context.send_heartbeat()


def _port_of(listener: asyncio.Server) -> int:
    return int(listener.sockets[0].getsockname()[1])


def _runner(
    context: Context, routes: Iterable[web.AbstractRouteDef], middlewares: Iterable[Middleware]
) -> web.AppRunner:
    app = web.Application(middlewares=middlewares, client_max_size=limits.BODY_BYTES)
    app[CONTEXT] = context
    app.on_response_prepare.append(guards.add_headers)
    app.add_routes(routes)
    return web.AppRunner(
        app,
        access_log=None,
        logger=_unlogged,
        handler_cancellation=True,  # A phone that leaves stops asking to pair, and a loan ends.
        keepalive_timeout=limits.SILENCE_S,
        shutdown_timeout=_SHUTDOWN_S,
        auto_decompress=False,
    )


def _why_not(error: Exception, host: str, port: int) -> str:
    number = error.errno if isinstance(error, OSError) else None
    if number == errno.EADDRINUSE:
        return f"Port {port} is in use. Stop the program that has it, or choose another with --port."
    reason = os.strerror(number) if number and number > 0 else error
    return f"The scoreboard can't listen on {host}, port {port}: {reason}. Check --host and --port."
