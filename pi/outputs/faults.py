"""Faults for players. A driver's own words are English, so other languages get only what has failed."""

from pi.language.catalogue import ENGLISH, Language
from pi.loop.events import Event
from scoring.message import Message, msg

_FAILED = {
    "camera": msg("The camera is not working. Check its cable, and run the checks under Set up."),
    "storage": msg("The game can't be saved just now. Run the checks under Set up."),
}


def fault_words(part: str, reason: str, language: Language) -> str:
    if language.code == ENGLISH or isinstance(reason, Message):
        return reason
    return _FAILED.get(part, reason)


def call_of(event: Event, language: Language) -> str:
    if event.kind == "fault" and event.details["reason"]:
        return fault_words(event.details["part"], event.details["reason"], language)
    return event.call
