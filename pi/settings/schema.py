"""What may stand in the settings file: a pydantic model for each section."""

import json
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from hardware.patterns import LED_COUNT
from pi.language.catalogue import codes
from scoring.registry import game_name
from scoring.typed import plain

TEXT = r"^[^\x00]*$"
HOST_AND_PORT = r"(?i-u:[\w-]{1,63}(\.[\w-]{1,63})*(:\d{1,5})?)"


def takes(wanted: str, **limits: Any) -> Any:
    """An optional line of the file. An error in it ends with "Give `wanted`". `Settings` has the defaults."""
    return Field(None, description=wanted, **limits)


def between(low: int, high: int) -> Any:
    return takes(f"a whole number from {low} to {high}", ge=low, le=high)


def one_of(*words: str) -> AfterValidator:
    def check(word: str) -> str:
        if word not in words:
            raise ValueError(word)
        return word

    return AfterValidator(check)


def word_for(word: str, meaning: object) -> AfterValidator:
    return AfterValidator(lambda value: meaning if value == word else value)


def _rule_text(value: object) -> str:
    """Spell a rule's value as --rule takes it."""
    if isinstance(value, bool):
        return "on" if value else "off"
    return ",".join(map(str, value)) or "none" if isinstance(value, list) else str(value)


def _address(text: str) -> str:
    address = text.lower().removeprefix("mqtt://").removesuffix("/")
    port = address.rpartition(":")[2]
    if ":" in address and port.isdigit() and not 0 < int(port) <= 65_535:
        raise ValueError(port)
    return address


def _as_browsers_send(origin: str) -> str:
    return _address(origin).removesuffix(":443" if origin.lower().startswith("https") else ":80")


Origin = Annotated[
    str, Field(pattern=rf"^(?i:https?)://{HOST_AND_PORT}/?$"), AfterValidator(_as_browsers_send)
]
Broker = Annotated[str, Field(pattern=rf"^((?i:mqtt://)?{HOST_AND_PORT})?$"), AfterValidator(_address)]
Gpio = Annotated[int, Field(ge=2, le=27)]  # 0 and 1 belong to the ID chip of add-on boards.
Pin = Annotated[Gpio | Literal["none"], word_for("none", None)]
Leds = Annotated[list[Gpio], Field(max_length=LED_COUNT), AfterValidator(tuple)]
IsHigh = Annotated[Literal["high", "low"], AfterValidator(lambda level: level == "high")]

SWITCH = "true or false, without quotes"
PIN = 'a GPIO (BCM) number from 2 to 27, not a position on the header, or "none"'
LEVEL = '"high" or "low"'


class Section(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid", defer_build=True)


class GameSection(Section):
    name: Annotated[str, Field(pattern=TEXT, min_length=1), AfterValidator(game_name)] = takes(
        'the name of a game in quotes, such as "fifty"'
    )
    players: Annotated[list[str], Field(min_length=1), AfterValidator(tuple)] = takes(
        'a list of names, such as ["Ann", "Ben"]'
    )
    first: Annotated[str, AfterValidator(plain), one_of("listed", "random", "roll-off")] = takes(
        '"listed", "random" or "roll-off"'
    )
    rules: dict[str, Annotated[object, AfterValidator(_rule_text)]] = takes(
        "rules in braces, such as { target = 100 }"
    )


class PlaySection(Section):
    confirm: bool = takes(SWITCH)
    accept_placed: bool = takes(SWITCH)


class CameraSection(Section):
    source: str = takes('"picamera", "webcam" or the address of a stream', pattern=TEXT, min_length=1)
    mains_hz: Literal[50, 60] = takes("50 or 60")
    fps: int = between(10, 60)
    idle_fps: int = between(10, 60)
    idle_after_s: int = between(1, 86_400)
    width: Annotated[Annotated[int, Field(ge=320, le=4096)] | Literal["auto"], word_for("auto", None)] = (
        takes('"auto", or a width from 320 to 4096')
    )


class SoundSection(Section):
    buzzer: bool = takes(SWITCH)
    speech: bool = takes(SWITCH)
    voice: str = takes('an espeak-ng voice, such as "en-us"', pattern=r"^[A-Za-z][\w+/-]*$")
    words_per_minute: int = between(80, 450)
    language: Annotated[str, one_of(*codes())] = takes(f"one of {', '.join(map(json.dumps, codes()))}")
    volume: int = between(0, 200)
    calls: Literal["brief", "full"] = takes('"brief" or "full"')
    say: dict[str, str] = takes('names and their spellings in braces, such as { "Siobhán" = "Shivawn" }')


class ScoreboardSection(Section):
    host: str = takes('an address, such as "0.0.0.0"', pattern=r"^[\w.:-]+$")
    port: int = between(1, 65_535)
    origins: Annotated[list[Origin], AfterValidator(tuple)] = takes(
        'a list of sites with no path and no *, such as ["http://homeassistant.local:8123"]'
    )


class MqttSection(Section):
    broker: Broker = takes('a host, such as "homeassistant.local" or "192.168.1.5:1883"')
    username: str = takes("a name in quotes", pattern=TEXT, max_length=1000)
    password: str = takes("text in quotes", pattern=TEXT, max_length=1000)
    topic: str = takes('letters, digits, - and /, such as "dicecam"', pattern=r"^(?-u:[\w-]+(/[\w-]+)*)$")
    discovery: bool = takes(SWITCH)


class PinsSection(Section):
    stop_button: Pin = takes(PIN)
    continue_button: Pin = takes(PIN)
    leds: Annotated[Leds | Literal["none"], word_for("none", ())] = takes(
        f'a list of up to {LED_COUNT} GPIO (BCM) numbers from 2 to 27, or "none"'
    )
    status_led: Pin = takes(PIN)
    buzzer: Pin = takes(PIN)
    buttons_active: IsHigh = takes(LEVEL)
    leds_active: IsHigh = takes(LEVEL)
    buzzer_active: IsHigh = takes(LEVEL)


SECTIONS: dict[str, type[Section]] = {
    "game": GameSection,
    "play": PlaySection,
    "camera": CameraSection,
    "sound": SoundSection,
    "scoreboard": ScoreboardSection,
    "mqtt": MqttSection,
    "pins": PinsSection,
}
KEYS = {name: list(section.model_fields) for name, section in SECTIONS.items()}
