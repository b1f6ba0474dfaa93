"""The settings as the program uses them, with their defaults."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from hardware.frames import CameraOptions
from hardware.panel import Pins
from pi.errors import DicecamError
from pi.language.catalogue import ENGLISH


class SettingsError(DicecamError):
    """The settings file can't be used as it stands."""


@dataclass(frozen=True)
class MqttOptions:
    broker: str = ""  # This is HOST or HOST:PORT. With none, nothing is published.
    username: str = ""
    password: str = field(default="", repr=False)
    topic: str = "dicecam"
    discovery: bool = True

    @property
    def address(self) -> tuple[str, int]:
        host, _, port = self.broker.partition(":")
        return host, int(port or 1883)


@dataclass(frozen=True)
class Settings:
    """Everything that the file can say, with its defaults."""

    game: str = "drop-dead"
    players: tuple[str, ...] = ("Player 1", "Player 2")
    first: str = "listed"
    rules: Mapping[str, str] = field(default_factory=dict)
    confirm: bool = False
    accept_placed: bool = True
    source: str = "picamera"
    mains_hz: int = 50
    idle_after_s: float = 60
    camera: CameraOptions = field(default_factory=CameraOptions)
    buzzer: bool = True
    speech: bool = True
    voice: str = "en"
    words_per_minute: int = 165
    host: str = "0.0.0.0"
    port: int = 8080
    pins: Pins = field(default_factory=Pins)
    language: str = ENGLISH
    volume: int = 100
    calls: str = "brief"
    say: Mapping[str, str] = field(default_factory=dict)  # How to spell each name for the voice.
    origins: tuple[str, ...] = ()  # Other sites that may watch, spelt as browsers send them.
    mqtt: MqttOptions = field(default_factory=MqttOptions)

    def __post_init__(self) -> None:
        # The calibration and the camera's own anti-flicker must agree on the mains.
        object.__setattr__(self, "camera", replace(self.camera, mains_hz=self.mains_hz))

    @property
    def espeak_voice(self) -> str:
        """`voice` chooses among the voices of the language. One of another language would garble it."""
        base = self.language.partition("-")[0]
        suits = self.language == ENGLISH or re.search(rf"(^|[-/]){base}(?![a-z])", self.voice.lower())
        return self.voice if suits else self.language.lower()
