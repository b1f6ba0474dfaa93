"""Server-sent events to many viewers, none of whom can hold up another."""

import asyncio
import json
from contextlib import suppress
from dataclasses import dataclass, field

from aiohttp import web

from pi.web import limits

HEARTBEAT_S = 5.0  # A page that hears nothing for longer knows that the plug was pulled.
_HEADERS = {"Content-Type": "text/event-stream", "Cache-Control": "no-store"}


def message(name: str, data: object, event_id: int | None = None) -> bytes:
    numbered = "" if event_id is None else f"id: {event_id}\n"
    return f"event: {name}\n{numbered}data: {json.dumps(data, separators=(',', ':'))}\n\n".encode()


@dataclass(eq=False)
class _Viewer:
    request: web.Request
    language: str
    backlog: asyncio.Queue[bytes] = field(default_factory=lambda: asyncio.Queue(limits.VIEWER_BACKLOG))

    def hang_up(self) -> None:
        if transport := self.request.transport:
            transport.abort()


class EventStream:
    """Lives in the server's thread."""

    def __init__(self) -> None:
        self._viewers: set[_Viewer] = set()

    def __len__(self) -> int:
        return len(self._viewers)

    @property
    def languages(self) -> set[str]:
        return {viewer.language for viewer in self._viewers}

    def send(self, payload: bytes, language: str | None = None) -> None:
        """To everyone, or to those who read one language."""
        for viewer in [each for each in self._viewers if language in (None, each.language)]:
            try:
                viewer.backlog.put_nowait(payload)
            except asyncio.QueueFull:
                # It has stalled. When it wakes it connects again and is given the whole state.
                self._viewers.discard(viewer)
                viewer.hang_up()

    def hang_up(self) -> None:
        for viewer in self._viewers:
            viewer.hang_up()

    async def serve(self, request: web.Request, first: bytes, language: str = "") -> web.StreamResponse:
        neighbours = sum(viewer.request.remote == request.remote for viewer in self._viewers)
        if len(self._viewers) >= limits.VIEWERS or neighbours >= limits.VIEWERS_PER_ADDRESS:
            raise web.HTTPServiceUnavailable(text="Too many screens are watching. Close one and try again.")
        viewer = _Viewer(request, language)
        self._viewers.add(viewer)
        response = web.StreamResponse(headers=_HEADERS)
        try:
            with suppress(ConnectionError):
                await response.prepare(request)
                await response.write(b"retry: 1000\n" + first)
                while True:
                    await response.write(await viewer.backlog.get())
        finally:
            self._viewers.discard(viewer)
        return response
