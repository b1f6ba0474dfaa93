"""What the routes share: the loop, who is paired, and who is watching."""

from __future__ import annotations

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from aiohttp import web

from pi.language.catalogue import Language, language
from pi.loop.commands import Command
from pi.loop.events import Event
from pi.loop.snapshot import Snapshot
from pi.outputs.faults import call_of, fault_words
from pi.outputs.lights import lights_for
from pi.outputs.speech import spoken
from pi.outputs.state import Json, page_state
from pi.system.admin import find_admin
from pi.web import limits
from pi.web.devices import Devices
from pi.web.pairing import PairingCode, ShownCodes, StopHold
from pi.web.program_stream import ProgramStream
from pi.web.storage_work import StorageWork
from pi.web.stream import EventStream, message

if TYPE_CHECKING:
    from calibration.calibrator import Calibrator
    from hardware.panel import Panel
    from hardware.sharing import SharedCamera
    from pi.connecting.scanner import Scanner
    from pi.demo.virtual_table import VirtualTable
    from pi.loop.loop import Loop

T = TypeVar("T")


class Context:
    """Lives in the server's thread."""

    def __init__(
        self,
        loop: Loop,
        data: Path | None,
        host: str,
        calibrator: Calibrator | None,
        virtual: VirtualTable | None,
        all_paired: bool,
        camera: SharedCamera | None,
        panel: Panel | None,
        scanner: Scanner | None,
    ) -> None:
        self.loop = loop
        self.data = data
        self.host = host
        self.url = ""  # The server sets this once it has its port.
        self.calibrator = calibrator
        self.virtual = virtual
        self.all_paired = all_paired
        self.camera = camera  # The camera and the panel are lent to other commands.
        self.panel = panel
        self.devices = Devices(data)
        self.code = PairingCode(data)
        self.hold = StopHold()
        self.shown_codes = ShownCodes(scanner)
        self.admin = find_admin()
        self.pages = EventStream()
        self.programs = ProgramStream(loop.snapshot)
        # The last snapshot sent. The loop's may be newer, and a new viewer would then see time go back.
        self._shown = loop.snapshot
        self.storage = StorageWork(loop)
        self.export_slots = asyncio.Semaphore(limits.EXPORTS)
        self.changing_settings = asyncio.Lock()

    def publish(self, snapshot: Snapshot, events: Sequence[Event]) -> None:
        self._shown = snapshot
        self.programs.publish(snapshot, events)
        self.redraw(events)

    def redraw(self, events: Sequence[Event] = ()) -> None:
        """Something that pages show has changed."""
        if codes := self.pages.languages:
            state = self._page_state()
            for code in codes:
                self.pages.send(self._change(state, events, language(code)), code)

    def send_heartbeat(self) -> None:
        """Show that dicecam is alive. Pages get their state, in case teaching has timed out meanwhile."""
        self.redraw()
        self.programs.send(message("ping", {"event": "ping"}))

    def for_page(self, lang: Language) -> bytes:
        return self._change(self._page_state(), (), lang)

    def _page_state(self) -> Json:
        state = page_state(self._shown, self.loop.store.colours(self._shown.game.players))
        state["pairing_asked"] = self.hold.asking()
        state["teaching"] = bool(self.calibrator and self.calibrator.teaching)
        state["calibrating"] = bool(self.calibrator and self.calibrator.recalibrating)
        if self.virtual:
            state["virtual"] = {**asdict(lights_for(self._shown)), "autoplay": self.virtual.autoplay}
        return state

    def _change(self, state: Json, events: Sequence[Event], lang: Language) -> bytes:
        game = self._shown.game
        faults = {part: fault_words(part, reason, lang) for part, reason in self._shown.faults.items()}
        change = {
            "state": {**state, "faults": faults},
            "events": [{"event": event.kind, "call": call_of(event, lang)} for event in events],
            "spoken": spoken(
                events, game, self.loop.store.colours(game.players), self.loop.settings.now, lang
            ),
        }
        return message("change", lang.translate_all(change))

    async def command(self, command: Command) -> Snapshot:
        return await asyncio.wrap_future(self.loop.submit(command))

    async def in_loop(self, work: Callable[[], T]) -> T:
        return await asyncio.wrap_future(self.loop.run_soon(work))

    async def query_storage(self, work: Callable[[], T]) -> T:
        return await self.storage.query(work)

    def close(self) -> None:
        self.code.withdraw()
        self.pages.hang_up()
        self.programs.hang_up()
        self.storage.close()


CONTEXT = web.AppKey("context", Context)
