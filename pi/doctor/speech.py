"""The check of the spoken calls. Only a person can tell that sound comes out of the speaker."""

import sys

from hardware.speaker import Speaker, playback_cards, usb_speaker
from pi.doctor.check import Finding, fail, ok, skip, warn
from pi.doctor.wiring import UNATTENDED, Person
from pi.settings import Settings

WORDS = "This is dice cam."
PLUG_IN = "Plug in a USB speaker, or write speech = false under [sound] in the settings."


def speech(settings: Settings, person: Person | None) -> Finding:
    if not settings.speech:
        return skip("Speech is off in the settings.")
    speaker = Speaker(settings.espeak_voice, settings.words_per_minute, settings.volume)
    speaker.close()  # ends its thread: `try_out` needs none
    if not speaker.available:
        return warn("espeak-ng is missing, so nothing is spoken here.", "Run: sudo apt install espeak-ng")
    card = usb_speaker()
    output = f"the USB speaker {card!r}" if card else "the system's default output"
    if trouble := speaker.try_out(WORDS, aloud=person is not None):
        if "voice" in trouble:
            return warn(
                f"espeak-ng has no voice {settings.espeak_voice!r}.", "Pick one from: espeak-ng --voices"
            )
        if sys.platform == "linux" and not playback_cards():
            return skip("There is no sound card. A phone or TV can speak the calls instead.")
        fix = "Close any program that uses it, or plug it in again." if card else PLUG_IN
        return warn(f"Nothing can be played on {output}: {trouble}.", fix)
    if person is None:
        return skip(f"Silence was played on {output}, with no one to listen. {UNATTENDED}")
    if person.confirms(f'Did you hear "{WORDS}"?'):
        return ok(f"It speaks through {output}, with the voice {settings.espeak_voice!r}.")
    fix = "Turn it up, on the speaker and with alsamixer, where F6 picks the card." if card else PLUG_IN
    return fail(f"Nothing was heard from {output}.", fix)
