"""The check of the spoken calls. Only a person can tell that sound comes out of the speaker."""

import sys

from hardware.speaker import Speaker, playback_cards, usb_speaker
from pi.doctor.check import Finding, fail, ok, skip, warn
from pi.doctor.wiring import Person
from pi.settings import Settings
from scoring.message import msg

WORDS = "This is dice cam."
PLUG_IN = msg("Plug in a USB speaker, or write speech = false under [sound] in the settings.")


def speech(settings: Settings, person: Person | None) -> Finding:
    if not settings.speech:
        return skip(msg("Speech is off in the settings."))
    speaker = Speaker(settings.espeak_voice, settings.words_per_minute, settings.volume)
    speaker.close()  # This ends its thread, which `try_out` does not need.
    if not speaker.available:
        return warn(
            msg("espeak-ng is missing, so nothing is spoken here."), msg("Run: sudo apt install espeak-ng")
        )
    card = usb_speaker()
    output = msg("the USB speaker {name}", name=repr(card)) if card else msg("the system's default output")
    if trouble := speaker.try_out(WORDS, aloud=person is not None):
        if "voice" in trouble:
            return warn(
                msg("espeak-ng has no voice {voice}.", voice=repr(settings.espeak_voice)),
                msg("Pick one from: espeak-ng --voices"),
            )
        if sys.platform == "linux" and not playback_cards():
            return skip(msg("There is no sound card. A phone or TV can speak the calls instead."))
        fix = msg("Close any program that uses it, or plug it in again.") if card else PLUG_IN
        return warn(msg("Nothing can be played on {output}: {cause}.", output=output, cause=trouble), fix)
    if person is None:
        return skip(
            msg(
                "Silence was played on {output}. To hear it, change the volume under Set up, "
                "or run the doctor in a terminal.",
                output=output,
            )
        )
    return _ask(person, settings, output, bool(card))


def _ask(person: Person, settings: Settings, output: str, by_usb: bool) -> Finding:
    if person.confirms(f'Did you hear "{WORDS}"?'):
        return ok(f"It speaks through {output}, with the voice {settings.espeak_voice!r}.")
    fix = "Turn it up, on the speaker and with alsamixer, where F6 picks the card." if by_usb else PLUG_IN
    return fail(f"Nothing was heard from {output}.", fix)
