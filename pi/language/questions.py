"""The tracker's questions with their codes, and the reader's doubts in words that can be translated."""

from scoring.message import Message, msg
from vision.tracking import Question

_DOUBTS = {
    "dark": msg("It is too dark: add light."),
    "cut_off": msg("A die is partly out of view: throw it again."),
    "leaning": msg("A die is leaning on the wall or on another die: throw it again."),
    "covered": msg("A die is partly covered: take away what lies on it, or throw it again."),
    "glare": msg("There is glare on one die: move the lamp, or shade it."),
    "blurred": msg("The dice are blurred or too small: focus the camera, or lower it."),
    "unknown_face": msg("A die shows something other than pips: teach these dice on the Set up page."),
    "unclear": msg("One die is hard to read: check its value."),
    "maybe_die": msg("Something may or may not be a die: clear the tray of other things."),
}


def worded(question: Question) -> Message:
    return Message("{text}", "", {"text": _DOUBTS.get(question.code, question.reason)}, question.code)
