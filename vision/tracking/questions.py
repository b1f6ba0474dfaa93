"""The words of each question: what is wrong, and what to do about it."""

from vision.tracking.decision import Cause, Decision, Turn, tumbled
from vision.tracking.events import Question, QuestionKind
from vision.tracking.tracks import Presence, Scene

NUMBERS = ("No", "One", "Two", "Three", "Four", "Five", "Six", "Seven", "Eight", "Nine", "Ten")
WORDS = {
    Cause.TOO_MANY: "{landed}: throw again with {takes}.",
    Cause.TOO_FEW: "{landed}: throw the missing {missing}, or type the values.",
    Cause.TOO_FEW_GONE: "{landed}: throw again with {takes}, or type the values.",
    Cause.KNOCKED: "A die that lay there was knocked, and I can't tell which. {answer}",
    Cause.LEFT_OVER: "Some of these are left from a throw that did not count. {answer}",
    Cause.WRONG_DICE: "The dice that were to be thrown still lie there. {answer}",
    Cause.SNATCHED: "The dice were picked up before I was sure of them. {answer}",
    Cause.NOT_SEEN_ROLLING: "I didn't see {them} roll. {answer}",
    Cause.UNREAD: "Something landed that I can't read as a die: throw it again, or type the values.",
    Cause.LOST: "A die rolled, but I didn't see it stop: throw again, or type the values.",
}
KINDS = {
    Cause.TOO_MANY: QuestionKind.TOO_MANY,
    Cause.TOO_FEW: QuestionKind.TOO_FEW,
    Cause.TOO_FEW_GONE: QuestionKind.TOO_FEW,
    Cause.KNOCKED: QuestionKind.KNOCKED,
    Cause.NOT_SEEN_ROLLING: QuestionKind.PLACED,
}


def ask(decision: Decision, scene: Scene, turn: Turn) -> Question:
    cause, dice, counts = (
        decision.cause,
        tuple(track.die for track in decision.dice),
        sorted(turn.counts or ()),
    )
    image = scene.image if dice else scene.calm_image
    assert cause is not None and image is not None
    one, takes = len(dice) == 1, " or ".join(map(str, counts))
    if cause is Cause.DOUBT:
        code, reason = next((die.doubt.name.lower(), die.doubt.value) for die in dice if die.doubt)
    else:
        number = NUMBERS[len(dice)] if len(dice) < len(NUMBERS) else len(dice)
        code, reason = (
            cause.name.lower(),
            WORDS[cause].format(
                landed=f"{number} {'die' if one else 'dice'} landed, but this roll takes {takes}",
                takes=takes,
                missing="die" if len(dice) + 1 in counts else "dice",
                them="it" if one else "them all",
                answer=f"Press Continue to score {' '.join(str(die.value) for die in dice)}, or throw again.",
            ),
        )
    kind, acceptable = KINDS.get(cause, QuestionKind.UNCLEAR), bool(dice) and turn.allows(len(dice))
    by_hand = not (turn.accept_placed or tumbled(decision.dice))
    reading = scene.reading(Presence.COVERED)
    return Question(
        kind, reason, dice, image, reading, scene.time_s, acceptable, by_hand, code, tuple(counts)
    )
