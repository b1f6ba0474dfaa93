"""The state machine that turns frames into throws and questions. docs/tracking.md has its diagram."""

import math
from collections.abc import Sequence
from dataclasses import replace
from enum import Enum, auto

from vision.reading import DiceReader, Image, Point, Reading
from vision.tracking.events import Cleared, Event, Question, QuestionKind, Throw
from vision.tracking.eyes import Eyes
from vision.tracking.lookout import CALM_S, WITNESS_S, Lookout
from vision.tracking.piece import Piece
from vision.tracking.survey import STILL_S
from vision.tracking.verdict import LATE_DIE_S, Verdict, judge

# Frames that come sooner than this are skipped: 30 a second while dice settle, 15 for a hand, 10 at rest.
SETTLING_STEP_S, MOVING_STEP_S, RESTING_STEP_S = 0.024, 0.052, 0.074
SETTLING_MOTION = 3  # die faces that change in one step
DOUBT_S = 0.33  # read on for so long before asking; dice may be snatched up at 0.45 s
PLACED_S = 0.4
REREAD_S = 1.0  # while a die is in question, in case the light or the focus gets better
SNATCHED = "The dice were picked up before I had read them all: type the values, or throw again."
UNREAD = "Something landed that I can't read as a die: throw it again, or type the values."


class State(Enum):
    WAITING = auto()  # no new dice; hands, light and knocks come and go
    TUMBLING = auto()  # something the size of a die is moving free
    CHECKING = auto()  # new dice are at rest: read them again, or wait for the rest of them
    ASKING = auto()  # a question is open


class Tracker:
    """Watches one tray. Not thread-safe: the loop that owns the game calls it.

    `area` is a polygon and `die_size` a width, both in frame pixels; `noise` is in grey levels.
    """

    def __init__(
        self,
        reader: DiceReader,
        accept_placed: bool = False,
        area: Sequence[Point] | None = None,
        die_size: float | None = None,
        noise: float | None = None,
    ) -> None:
        self.accept_placed = accept_placed
        self.state = State.WAITING
        self.question: Question | None = None
        self._eyes = Eyes(reader, die_size)
        self._area, self._noise = area, noise
        self._expected: int | None = None
        self._lookout: Lookout | None = None
        self._verdict: Verdict | None = None
        self._judged: object = None  # what the verdict was reached from
        self._evidence: tuple[Image, Reading] | None = None  # the picture that the verdict rests on
        self._asked: Verdict | None = None
        self._tumbling_since_s = math.inf

    @property
    def moving(self) -> bool:
        return self._lookout is not None and self._lookout.watch.quiet_s < CALM_S

    @property
    def settling(self) -> bool:
        """Dice are on their way to being a roll or a question, so Stop should wait for them."""
        return self.state in (State.TUMBLING, State.CHECKING)

    @property
    def sight(self) -> tuple[Image, Reading] | None:
        """The last frame that was read."""
        return self._lookout.sight if self._lookout else None

    @property
    def die_size(self) -> float | None:
        return self._eyes.die_size

    def refit(
        self,
        reader: DiceReader,
        area: Sequence[Point] | None = None,
        die_size: float | None = None,
        noise: float | None = None,
    ) -> None:
        """Swap a calibration in or out, keeping what is known of the dice in the tray."""
        self._eyes.reader, self._eyes.die_size = reader, die_size or self._eyes.die_size
        self._area, self._noise = area, noise
        if self._lookout:
            self._lookout.watch.fit(area, noise)

    def expect(self, count: int | None) -> Event | None:
        """Say how many dice the next roll has; None takes whatever comes to rest together."""
        if count == self._expected:
            return None
        self._expected = count
        if self._lookout is None or self._verdict is None:
            return None
        for piece in self._verdict.pieces:
            piece.disputed &= len(self._verdict.pieces) != count
        return self._step(self._lookout, hurry=self.question is not None)

    def see(self, image: Image, time_s: float, grey: Image | None = None) -> Event | None:
        """Take the next frame: BGR, never written to again, with a small `grey` copy if that is free."""
        lookout = self._lookout
        if lookout is None or image.shape != lookout.watch.frame_shape or time_s < lookout.watch.now.time_s:
            return self._restart(image, time_s)
        if time_s - lookout.watch.now.time_s < self._step_s(lookout):
            return None
        lookout.take(image, time_s, grey)
        if lookout.look_due() or self._reread_due(lookout):
            lookout.look()
        return self._step(lookout)

    def finish(self) -> Event | None:
        """The film has ended: score or ask now, since no more frames will come."""
        lookout = self._lookout
        if lookout is None:
            return None
        if lookout.watch.history[-1].time_s > lookout.looked.time_s - STILL_S or self.settling:
            lookout.look_last()
        event = self._step(lookout, hurry=True)
        self.state = State.ASKING if self.question else State.WAITING
        return event

    def accept(self) -> Throw | None:
        """Answer the open question with yes. It scores only a right count of dice that still lie there."""
        question, asked, lookout = self.question, self._asked, self._lookout
        if not (question and question.acceptable and asked and lookout) or self.state is not State.ASKING:
            return None
        now = lookout.watch.now
        if not all(piece.spot.shows_in(now) or piece.spot.covered_in(now) for piece in asked.pieces):
            return None
        self._close(now.time_s)
        return Throw(question.dice, question.image, question.reading, now.time_s, accepted=True)

    def dismiss(self) -> None:
        """Never score the dice that lie in the tray now. A throw that is still tumbling does count."""
        if self._lookout:
            self._close(min(self._lookout.watch.now.time_s, self._tumbling_since_s - CALM_S))

    def _step_s(self, lookout: Lookout) -> float:
        watch = lookout.watch
        if self.settling and watch.quiet_s < CALM_S and watch.moved_px < SETTLING_MOTION * lookout.die_px**2:
            return SETTLING_STEP_S
        return MOVING_STEP_S if self.moving or watch.shaky else RESTING_STEP_S

    def _restart(self, image: Image, time_s: float) -> Event | None:
        """Another size of frame, or another clock, is another camera: whatever lies there is old."""
        if self._lookout and image.shape != self._lookout.watch.frame_shape:
            self._eyes.die_size = None
        had_question = self.question is not None
        self._lookout = Lookout(self._eyes, image, time_s)
        self._lookout.watch.fit(self._area, self._noise)
        self._close(-math.inf)
        return Cleared() if had_question else None

    def _reread_due(self, lookout: Lookout) -> bool:
        if self._verdict is None or lookout.scene.tumbling or (self.question and self.moving):
            return False
        if all(piece.certain or piece.hidden for piece in self._verdict.pieces):
            return False
        unseen_s = lookout.watch.now.time_s - lookout.looked.time_s
        early = any(len(piece.reads) < 5 and not piece.certain for piece in self._verdict.pieces)
        return unseen_s >= (WITNESS_S if early and self._age_s(self._verdict) < 1 else REREAD_S)

    def _step(self, lookout: Lookout, hurry: bool = False) -> Event | None:
        """Move to the state that the ledger calls for, and say what came of it."""
        now_s = lookout.watch.now.time_s
        if lookout.busy and not hurry:
            self.state, self._tumbling_since_s = State.TUMBLING, min(self._tumbling_since_s, now_s)
            return None
        self._tumbling_since_s = math.inf
        lookout.ledger.find_knocked(self._expected)
        before = self._verdict
        if self._judged != (case := (lookout.looked, self._expected, self.accept_placed)):
            self._judged, self._verdict = (
                case,
                judge(lookout.ledger.pieces, self._expected, self.accept_placed),
            )
        verdict = self._verdict
        if before and any(one.lifted and one.certain for one in before.pieces):
            for piece in before.pieces:  # only a doubtful die may be thrown again by itself
                piece.disputed = True
        if before and not before.by_hand and any(one.lifted and not one.asked for one in before.pieces):
            return self._ask(replace(before, reason=SNATCHED), lookout, lasting=True)
        if verdict is None:
            return self._nothing_new(lookout)
        if not (hidden := any(piece.hidden for piece in verdict.pieces)):
            self._evidence = lookout.sight
        if hidden or not (hurry or self._ripe(verdict, lookout)):
            still_asked = self._asked is not None and set(verdict.pieces) <= set(self._asked.pieces)
            waiting = verdict.by_hand or self._age_s(verdict) > 2 * LATE_DIE_S
            self.state = State.ASKING if still_asked else State.WAITING if waiting else State.CHECKING
            return None
        if verdict.kind is None and not (lookout.unread and self._expected is None):
            return self._score(verdict, now_s)
        return self._ask(verdict, lookout)

    def _ripe(self, verdict: Verdict, lookout: Lookout) -> bool:
        """Whether waiting longer could no longer change the verdict."""
        age_s, quiet_s = self._age_s(verdict), lookout.watch.quiet_s
        if verdict.by_hand:
            held = any(lookout.scene.touches_hand(p.spot.centre, p.spot.width) for p in verdict.pieces)
            if held or age_s < PLACED_S or (lookout.scene.hands and quiet_s < CALM_S):
                return False
        if verdict.kind is QuestionKind.TOO_FEW and not lookout.unread:
            return age_s > LATE_DIE_S and (quiet_s > CALM_S or age_s > 2 * LATE_DIE_S)
        if verdict.kind is QuestionKind.UNCLEAR or lookout.unread:
            return age_s >= DOUBT_S or (verdict.kind is None and self._expected is not None)
        return age_s >= WITNESS_S

    def _nothing_new(self, lookout: Lookout) -> Event | None:
        if lookout.unread and lookout.sight and not lookout.scene.hands:
            self._evidence = lookout.sight
            return self._ask(Verdict((), QuestionKind.UNCLEAR, UNREAD), lookout)
        if self.question and self._asked:
            self.question = self._asked = None
            self.state = State.WAITING
            return Cleared()
        self.state = State.ASKING if self.question else State.WAITING
        return None

    def _score(self, verdict: Verdict, now_s: float) -> Throw:
        assert self._evidence is not None
        throw = Throw(tuple(piece.best for piece in verdict.pieces), *self._evidence, now_s)
        self._eyes.learn(throw.dice)
        self._close(now_s)
        return throw

    def _ask(self, verdict: Verdict, lookout: Lookout, lasting: bool = False) -> Question | None:
        """A `lasting` question is about dice that have gone, so only an answer or a throw ends it."""
        assert self._evidence is not None
        kind, reason, acceptable = verdict.kind, verdict.reason, verdict.acceptable and not lasting
        if kind is None or (kind is QuestionKind.TOO_FEW and lookout.unread):
            kind, reason = QuestionKind.UNCLEAR, reason if lasting else UNREAD
        self.state = State.ASKING
        if self._repeats(kind, verdict.pieces):
            return None
        for piece in verdict.pieces:
            piece.asked = True
            piece.disputed |= kind is QuestionKind.TOO_MANY
        dice = tuple(piece.best for piece in verdict.pieces)
        now_s = lookout.watch.now.time_s
        self.question = Question(kind, reason, dice, *self._evidence, now_s, acceptable, verdict.by_hand)
        self._asked = None if lasting else verdict
        return self.question

    def _repeats(self, kind: QuestionKind, pieces: Sequence[Piece]) -> bool:
        question, asked = self.question, self._asked
        return bool(question and asked and question.kind is kind and set(asked.pieces) == set(pieces))

    def _age_s(self, verdict: Verdict) -> float:
        assert self._lookout is not None
        return self._lookout.watch.now.time_s - max(piece.rest_s for piece in verdict.pieces)

    def _close(self, time_s: float) -> None:
        assert self._lookout is not None
        self._lookout.close(time_s)
        self.question = self._verdict = self._asked = None
        self.state, self._tumbling_since_s = State.WAITING, math.inf
