"""The state machine that turns frames into throws and questions. docs/tracking.md has its diagram."""

import math
from collections.abc import Sequence
from enum import Enum, auto

from vision.reading import DiceReader, Image, Point, Reading
from vision.tracking import patience
from vision.tracking.events import Cleared, Event, Question, QuestionKind, Throw
from vision.tracking.eyes import Eyes
from vision.tracking.lookout import Lookout
from vision.tracking.scene import CALM_S
from vision.tracking.verdict import LATE_DIE_S, LOST, UNREAD, Verdict, judge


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
        self._eyes.proven |= die_size is not None
        self._eyes.floor.forget()  # another reader may correct the view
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
        if self._asked:  # forget its dice, so that they are judged afresh against the new count
            self._asked = Verdict(())
        return self._step(self._lookout, hurry=self.question is not None)

    def wants(self, time_s: float) -> bool:
        """False if `see` would skip a frame of this time, so that making it can be saved."""
        lookout = self._lookout
        return lookout is None or time_s - lookout.watch.now.time_s >= patience.step_s(lookout, self.settling)

    def see(self, image: Image, time_s: float, grey: Image | None = None) -> Event | None:
        """Take the next frame: BGR, never written to again, with a small `grey` copy if that is free."""
        lookout = self._lookout
        if lookout is None or image.shape != lookout.watch.frame_shape or time_s < lookout.watch.now.time_s:
            return self._restart(image, time_s)
        if not self.wants(time_s):
            return None
        verdict = None if self.question and self.moving else self._verdict
        lookout.uncounted = self._expected is None
        lookout.take(
            image, time_s, grey, verdict is not None and patience.reread_due(verdict, lookout, time_s)
        )
        return self._step(lookout)

    def finish(self) -> Event | None:
        """The film has ended: score or ask now, since no more frames will come."""
        lookout = self._lookout
        if lookout is None:
            return None
        lookout.look_last()
        cut_short = lookout.strays.rolling or (lookout.scene.tumbling and lookout.watch.quiet_s == 0)
        event = None if cut_short else self._step(lookout, hurry=True)
        self.state = self._idle_state()
        return event

    def accept(self) -> Throw | None:
        """Answer the open question with yes. It scores only a right count, and not once dice tumble again."""
        question = self.question
        if not (question and question.acceptable and self._lookout) or self.settling:
            return None
        now_s = self._lookout.watch.now.time_s
        self._close(now_s)
        return Throw(question.dice, question.image, question.reading, now_s, accepted=True)

    def dismiss(self) -> None:
        """Never score the dice that lie in the tray now. A throw that is still tumbling does count."""
        if self._lookout:
            self._close(min(self._lookout.watch.now.time_s, self._tumbling_since_s - CALM_S))

    def _restart(self, image: Image, time_s: float) -> Event | None:
        """Another size of frame, or another clock, is another camera: whatever lies there is old."""
        if self._lookout and image.shape != self._lookout.watch.frame_shape:
            self._eyes.die_size, self._eyes.proven = None, False
            self._eyes.floor.forget()
        had_question = self.question is not None
        self._lookout = Lookout(self._eyes, image, time_s)
        self._lookout.watch.fit(self._area, self._noise)
        self._close(-math.inf)
        return Cleared() if had_question else None

    def _step(self, lookout: Lookout, hurry: bool = False) -> Event | None:
        """Move to the state that the ledger calls for, and say what came of it."""
        now_s = lookout.watch.now.time_s
        if not hurry and patience.still_tumbling(lookout, self._expected):
            self.state, self._tumbling_since_s = State.TUMBLING, min(self._tumbling_since_s, now_s)
            return None
        self._tumbling_since_s = math.inf
        before, verdict = self._verdict, self._judge(lookout)
        if before and before.was_snatched:
            return self._ask(before.snatched(), now_s, lasting=True)
        lost, lookout.strays.lost = lookout.strays.lost, False
        if verdict is None and lost:
            self._evidence = lookout.image, Reading()
            return self._ask(LOST, now_s, lasting=True)
        if verdict is None:
            return self._nothing_new(now_s)
        if self._already_asked(verdict):
            self.state = State.ASKING
            return None
        if not (verdict.in_sight and (hurry or patience.ripe(verdict, lookout, self._expected))):
            no_throw = verdict.by_hand or now_s - verdict.rest_s > 2 * LATE_DIE_S
            self.state = self._idle_state() if no_throw else State.CHECKING
            return None
        return self._ask(verdict, now_s) if verdict.kind else self._score(verdict, now_s)

    def _judge(self, lookout: Lookout) -> Verdict | None:
        """The verdict changes only with a new look or a new rule."""
        case = lookout.scene.looked, self._expected, self.accept_placed
        if case == self._judged:
            return self._verdict
        if self._verdict and any(piece.lifted and piece.certain for piece in self._verdict.pieces):
            for piece in self._verdict.pieces:  # only a doubtful die may be thrown again by itself
                piece.disputed = True
        lookout.ledger.find_knocked(self._expected)
        verdict = judge(lookout.ledger.pieces, self._expected, self.accept_placed)
        if lookout.strays.unread or (lookout.strays.missing and verdict and self._expected is None):
            verdict = verdict.beside_unread(self._expected) if verdict else UNREAD
        if self._evidence is None or (verdict and verdict.in_sight):
            self._evidence = lookout.sight
        self._judged, self._verdict = case, verdict
        return verdict

    def _already_asked(self, verdict: Verdict) -> bool:
        """The same question is not put twice, nor a new one each time a hand takes one of its dice."""
        asked = self._asked
        if asked is None or not verdict.within(asked):
            return False
        if asked.within(verdict):
            return verdict.kind is asked.kind or any(piece.hidden for piece in verdict.pieces)
        fits_now = asked.kind is QuestionKind.TOO_MANY and verdict.acceptable
        return any(piece.lifted for piece in asked.pieces) and not fits_now

    def _nothing_new(self, now_s: float) -> Cleared | None:
        if self._asked is None:
            self.state = self._idle_state()
            return None
        self._close(now_s)  # dice that were set down, and are left over, are no part of a later roll
        return Cleared()

    def _idle_state(self) -> State:
        return State.ASKING if self.question else State.WAITING

    def _score(self, verdict: Verdict, now_s: float) -> Throw:
        assert self._evidence is not None
        throw = Throw(tuple(piece.best for piece in verdict.pieces), *self._evidence, now_s)
        self._eyes.learn(throw.dice)
        self._close(now_s)
        return throw

    def _ask(self, verdict: Verdict, now_s: float, lasting: bool = False) -> Question:
        """A `lasting` question is about dice that have gone, so only an answer or a throw ends it."""
        assert self._lookout and self._evidence and verdict.kind
        self._lookout.strays.note_asked()
        for piece in verdict.pieces:
            piece.asked = True
            piece.disputed |= verdict.kind is QuestionKind.TOO_MANY
        dice = tuple(piece.best for piece in verdict.pieces)
        self.question = Question(
            verdict.kind, verdict.reason, dice, *self._evidence, now_s, verdict.acceptable, verdict.by_hand
        )
        self.state, self._asked = State.ASKING, None if lasting else verdict
        return self.question

    def _close(self, time_s: float) -> None:
        assert self._lookout is not None
        self._lookout.close(time_s)
        self.question = self._verdict = self._asked = None
        self.state, self._tumbling_since_s = State.WAITING, math.inf
