"""The words of each question: what is wrong, and what to do about it."""

from collections.abc import Sequence

from scoring.message import joined, msg, plural
from scoring.words import listed
from vision.tracking.decision import Cause, Decision
from vision.tracking.events import Question, QuestionKind
from vision.tracking.expectation import Expectation
from vision.tracking.explanation import tumbled
from vision.tracking.tracks import Presence, Scene

KINDS = {
    Cause.TOO_MANY: QuestionKind.TOO_MANY,
    Cause.TOO_FEW: QuestionKind.TOO_FEW,
    Cause.TOO_FEW_GONE: QuestionKind.TOO_FEW,
    Cause.KNOCKED: QuestionKind.KNOCKED,
    Cause.NOT_SEEN_ROLLING: QuestionKind.PLACED,
}


def ask(decision: Decision, scene: Scene, expected: Expectation) -> Question:
    cause, counts = decision.cause, tuple(sorted(expected.counts or ()))
    dice = tuple(track.die for track in decision.dice)
    image = scene.image if dice else scene.calm_image
    assert cause is not None and image is not None
    doubt = next(die.doubt for die in dice if die.doubt) if cause is Cause.DOUBT else None
    reason = doubt.value if doubt else words(cause, [die.value for die in dice], counts)
    kind, acceptable = KINDS.get(cause, QuestionKind.UNCLEAR), bool(dice) and expected.allows(len(dice))
    by_hand, code = not (expected.accept_placed or tumbled(decision.dice)), (doubt or cause).name.lower()
    reading = scene.reading(Presence.RESTING, Presence.COVERED)
    return Question(kind, reason, dice, image, reading, scene.time_s, acceptable, by_hand, code, counts)


def words(cause: Cause, values: Sequence[int], counts: Sequence[int]) -> str:
    landed, due = len(values), listed(counts or [0], "or")
    missing = min((count - landed for count in counts if count > landed), default=1)
    cures = {
        Cause.TOO_MANY: msg("throw again with {due}", due=due),
        Cause.TOO_FEW_GONE: msg("throw again with {due}, or type the values", due=due),
        Cause.TOO_FEW: plural(
            "throw the missing die, or type the values", "throw the missing dice, or type the values", missing
        ),
    }
    if cause in cures:
        return plural(
            "{n} die landed, but this roll takes {due}: {cure}.",
            "{n} dice landed, but this roll takes {due}: {cure}.",
            landed,
            due=due,
            cure=cures[cause],
        )
    said = {
        Cause.UNREAD: msg("Something landed that I can't read as a die: throw it again, or type the values."),
        Cause.LOST: msg("A die rolled, but I didn't see it stop: throw again, or type the values."),
        Cause.KNOCKED: msg("A die that lay there was knocked, and I can't tell which."),
        Cause.LEFT_OVER: msg("Some of these are left from a throw that did not count."),
        Cause.WRONG_DICE: msg("The dice that were to be thrown still lie there."),
        Cause.NOT_SEEN_ROLLING: plural("I didn't see it roll.", "I didn't see them all roll.", landed),
    }[cause]
    offer = msg("Press Continue to score {values}, or throw again.", values=joined(values))
    return joined([said, offer]) if values else said
