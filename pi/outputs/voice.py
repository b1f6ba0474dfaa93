"""Speaks the calls through the Pi's speaker."""

from collections.abc import Callable, Mapping, Sequence

from hardware.speaker import Speaker
from pi.language.catalogue import language
from pi.loop.events import Event
from pi.loop.snapshot import Snapshot
from pi.outputs.speech import spoken
from pi.settings import Settings

# These leave the score as it was, so the call that is being spoken is still true.
_CAN_WAIT = {"notice", "fault", "refused", "paired", "network"}


class Voice:
    def __init__(
        self,
        speaker: Speaker,
        settings: Settings | None = None,
        colours: Callable[[tuple[str, ...]], Mapping[str, str]] = lambda _: {},
    ) -> None:
        self._speaker = speaker
        self._settings = settings or Settings()
        self._colours = colours

    def configure(self, settings: Settings) -> None:
        self._settings = settings
        self._speaker.configure(settings.espeak_voice, settings.words_per_minute, settings.volume)
        if not settings.speech:
            self._speaker.hush()

    def show(self, snapshot: Snapshot, events: Sequence[Event]) -> None:
        settings, game = self._settings, snapshot.game
        if not (settings.speech and events):
            return
        # As one call, because a busy speaker keeps only the newest.
        if words := spoken(events, game, self._colours(game.players), settings, language(settings.language)):
            if any(event.kind not in _CAN_WAIT for event in events):
                self._speaker.hush()
            self._speaker.say(words)
