"""The event stream for programs. It keeps the latest events, so that a listener can resume after a break."""

from collections import deque
from collections.abc import Sequence

from aiohttp import web

from pi.loop.events import Event
from pi.loop.snapshot import Snapshot
from pi.outputs.state import public_state
from pi.web import limits
from pi.web.stream import EventStream, message

MISSED = message("missed", {"event": "missed"})


class ProgramStream(EventStream):
    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__()
        self._shown = snapshot
        self._kept: deque[tuple[str, Event]] = deque(maxlen=limits.EVENTS_KEPT)  # Each has its game's id.
        self._last_id = 0

    def publish(self, snapshot: Snapshot, events: Sequence[Event]) -> None:
        self._shown = snapshot
        self._kept.extend((snapshot.game_id, event) for event in events)
        self._last_id = events[-1].id if events else self._last_id
        if self:
            self.send(self._with_state(events))

    def forget(self) -> None:
        """Drop the kept events, since they hold a name that has been deleted."""
        self._kept.clear()

    async def resume(self, request: web.Request, paired: bool) -> web.StreamResponse:
        """Serve the events after the request's Last-Event-ID, then the state, and then whatever happens."""
        text = request.headers.get("Last-Event-ID", "").strip()
        if not text or text == str(self._last_id):
            return await self.serve(request, self._with_state(()))
        seen = int(text) if text.isascii() and text.isdecimal() and len(text) < 20 else self._last_id
        # An id above ours is from before a restart that set the clock back, so all that is kept is new.
        seen = 0 if seen > self._last_id else seen
        # An unpaired device may see only the game in play.
        allowed = (event for game_id, event in self._kept if paired or game_id == self._shown.game_id)
        events = [event for event in allowed if event.id > seen]
        # Ids rise by one, and jump at a restart.
        whole = bool(events) and len(events) == self._last_id - seen
        return await self.serve(request, (b"" if whole else MISSED) + self._with_state(events))

    def _with_state(self, events: Sequence[Event]) -> bytes:
        told = (message(event.kind, event.as_json(), event.id) for event in events)
        state = {"event": "state", **public_state(self._shown)}
        return b"".join(told) + message("state", state, self._last_id)
