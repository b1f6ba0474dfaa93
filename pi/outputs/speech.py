"""What a voice says, the Pi's or a browser's: brief or full calls, with names that it can pronounce."""

import unicodedata
from collections.abc import Mapping, Sequence

from pi.language.catalogue import Language
from pi.loop.brief_calls import brief
from pi.loop.events import Event
from pi.outputs.animals import ANIMAL_NAMES, animal_of
from pi.outputs.faults import call_of
from pi.settings import Settings
from scoring import Game
from scoring.message import joined
from scoring.players import name_key


def spoken(
    events: Sequence[Event], game: Game, colours: Mapping[str, str], settings: Settings, language: Language
) -> str:
    """The calls of `events`, which have led to `game`, as one."""
    calls = [
        call_of(event, language)
        if settings.calls == "full" or event.kind == "fault"
        else brief(event, events, game)
        for event in events
    ]
    renamed = {event.details["was"]: event.details["player"] for event in events if event.kind == "rename"}
    colours = {**{was: colours[name] for was, name in renamed.items() if name in colours}, **colours}
    return language.translate(joined(calls), spoken_names(colours, settings.say, language))


def spoken_names(colours: Mapping[str, str], say: Mapping[str, str], language: Language) -> dict[str, str]:
    """What to call those players whose names are not said as they are written."""
    spellings = {name_key(name): spelling for name, spelling in say.items()}
    return {
        name: spellings.get(name_key(name)) or ANIMAL_NAMES[animal_of(colour)]
        for name, colour in colours.items()
        if spellings.get(name_key(name)) or not _can_say(name, language)
    }


def _can_say(name: str, language: Language) -> bool:
    """A voice reads Latin letters and those of its own language. Others it only names: "Chinese letter"."""
    name = unicodedata.normalize("NFKC", name)
    return any(map(str.isalnum, name)) and _scripts(name) <= {"LATIN", "MODIFIER", *_scripts(language.name)}


def _scripts(text: str) -> set[str]:
    return {unicodedata.name(char, "?").split()[0] for char in text if char.isalpha()}
