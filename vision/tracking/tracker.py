"""Joins the stages, and turns their decisions into events. docs/contributing/tracking.md explains it."""

import logging
import math
from collections import deque
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import reduce

from vision.boxes import spanning
from vision.reading import DiceReader, Image, Point, Reading
from vision.tracking import decision, tuning
from vision.tracking.association import Associator
from vision.tracking.decision import Ask, Memory, Score, Search, Step, Withdraw
from vision.tracking.detection import Detector
from vision.tracking.events import Cleared, Event, Question, QuestionKind, Throw
from vision.tracking.expectation import Expectation
from vision.tracking.observation import Observation
from vision.tracking.proposal import Cause, Proposal
from vision.tracking.segmentation import Segmenter, is_black
from vision.tracking.tracks import Motion, Presence, Scene, any_tumbled

# At the level DEBUG this gets a record of each decision, for `dicecam replay --explain`.
decisions = logging.getLogger("dicecam.decisions")

_KINDS = {
    Cause.TOO_MANY: QuestionKind.TOO_MANY,
    Cause.TOO_FEW: QuestionKind.TOO_FEW,
    Cause.TOO_FEW_GONE: QuestionKind.TOO_FEW,
    Cause.KNOCKED: QuestionKind.KNOCKED,
    Cause.NOT_SEEN_ROLLING: QuestionKind.PLACED,
}


class Tracker:
    """Watches one tray. `area` is a polygon and `die_size` a width, both in frame pixels.

    `see` is `observe`, `read` and `judge` in a row. With a live camera each of the three may have a thread of
    its own. `wants` then belongs to the thread that observes, and all else to the thread that judges.
    """

    def __init__(
        self,
        reader: DiceReader,
        accept_placed: bool = True,
        area: Sequence[Point] | None = None,
        die_size: float | None = None,
        on_observation: Callable[[Observation, Image, Image], None] = lambda seen, image, thumbnail: None,
    ) -> None:
        # Only the thread that observes writes these.
        self._on_observation = on_observation
        self._segmenter: Segmenter | None = None
        self._found_s = -math.inf  # The last frame with something to read or in flight. Reading may lag it.
        self._restarts_done = 0
        # Only the thread that reads uses these. The thread that judges leaves it errands.
        self._detector = Detector(reader)
        self._associator = Associator(self._detector, -math.inf)
        self._errands: deque[Callable[[], None]] = deque()
        # Only the thread that judges writes these.
        self.question: Question | None = None
        self._memory, self._scene = Memory(Expectation(accept_placed=accept_placed)), Scene(-math.inf)
        self._restarts = 0
        self.refit(reader, area, die_size)
        self._run_errands()

    @property
    def accept_placed(self) -> bool:
        """Whether dice may be scored that were not seen to roll."""
        return self._memory.expected.accept_placed

    @accept_placed.setter
    def accept_placed(self, accept: bool) -> None:
        self._memory = replace(self._memory, expected=replace(self._memory.expected, accept_placed=accept))

    @property
    def moving(self) -> bool:
        segmenter = self._segmenter
        return segmenter is not None and segmenter.seen.moving

    @property
    def settling(self) -> bool:
        """Whether dice are on their way to being a roll or a question, so that Stop should wait for them."""
        return (
            self._memory.waiting or self._scene.motion is Motion.FLYING or self._found_s > self._scene.time_s
        )

    @property
    def sight(self) -> tuple[Image, Reading] | None:
        """The last frame that a die was read in, and the dice that are still in view."""
        scene = self._scene
        return None if scene.image is None else (scene.image, scene.reading(Presence.RESTING))

    @property
    def die_size(self) -> float | None:
        return self._detector.die_px

    def refit(
        self, reader: DiceReader, area: Sequence[Point] | None = None, die_size: float | None = None
    ) -> None:
        """Swap a calibration in or out from the next frame on, keeping what is known of the dice."""
        self._errands.append(lambda: self._detector.refit(reader, area, die_size))
        self._bounds = reduce(spanning, ((*corner, *corner) for corner in area)) if area else None

    def restart(self) -> None:
        """Take the next frame as the first of a new camera. The expected counts still hold."""
        self._restarts += 1

    def expect(self, count: int | Collection[int] | None, stay: Sequence[int] = ()) -> Event | None:
        """Say how many dice the next roll may have. None takes whatever comes to rest together.

        `stay` are the faces of the last roll that are not to be thrown again.
        """
        counts = None if count is None else frozenset([count] if isinstance(count, int) else count)
        return self._take(decision.expect(self._memory, self._scene, counts, stay))

    def wants(self, time_s: float) -> bool:
        """False if `see` would skip a frame of this time, so that making it can be saved."""
        segmenter = self._segmenter
        return segmenter is None or time_s < segmenter.seen.time_s or segmenter.wants(time_s)

    def see(self, image: Image, time_s: float, grey: Image | None = None) -> Event | None:
        """Take the next frame: BGR, never written to again, with a small `grey` copy if that is free."""
        seen = self.observe(image, time_s, grey)
        return self.judge(self.read(seen)) if seen else None

    def observe(self, image: Image, time_s: float, grey: Image | None = None) -> Observation | None:
        segmenter = self._segmenter if self._restarts_done == self._restarts else None
        if segmenter is None or image.shape != segmenter.image.shape or time_s < segmenter.seen.time_s:
            # Another size of frame, or another clock, is another camera.
            self._restarts_done, self._found_s = self._restarts, -math.inf
            segmenter = self._segmenter = None if is_black(image) else Segmenter(image, time_s)
            seen = segmenter.seen if segmenter else None
        else:
            segmenter.die_px, segmenter.area = self._detector.proven_px, self._bounds
            seen = segmenter.observe(image, time_s, grey) if segmenter.wants(time_s) else None
        if seen and segmenter:
            self._found_s = time_s if seen.flying or seen.regions else self._found_s
            self._on_observation(seen, image, segmenter.thumbnail)
        return seen

    def read(self, seen: Observation) -> Scene:
        self._run_errands()
        if seen.time_s == seen.began_s:
            if self._associator.scene.began_s > -math.inf:
                self._detector.restart()
            self._associator = Associator(self._detector, seen.began_s)
        return self._associator.update(seen)

    def judge(self, scene: Scene) -> Event | None:
        # If the reading of a camera's first frame failed, a later scene is the first to come.
        new_camera = scene.time_s == scene.began_s or scene.began_s != self._scene.began_s
        self._scene = scene
        return self._take((decision.begin if new_camera else decision.decide)(self._memory, scene))

    def finish(self) -> Event | None:
        """The film has ended: score or ask as if its last frame had stayed, unless dice were in flight.

        This does the work of all three threads, so the other two must have finished.
        """
        event, segmenter = None, self._segmenter
        if segmenter and not segmenter.seen.flying:
            seen = segmenter.observe(segmenter.image, segmenter.seen.time_s + 2 * tuning.REPEAT_S)
            self._scene = self.read(seen) if seen else self._scene
            event = self._take(decision.decide(self._memory, self._scene, hurry=True))
        self._scene = replace(self._scene, motion=Motion.STILL, flying_since_s=math.inf)
        self._memory = replace(self._memory, proposal=Proposal())
        return event

    def accept(self) -> Throw | None:
        """Score the dice in question, or new dice of which nothing was said. Only a right count, at rest."""
        question = self.question
        throw = None if self.settling else self._take(decision.accept(self._memory, self._scene))
        if not isinstance(throw, Throw):
            return None
        throw = replace(throw, accepted=True)
        return replace(throw, dice=question.dice, image=question.image) if question else throw

    def dismiss(self) -> None:
        """Never score the dice that lie in the tray now. A throw that is still tumbling does count."""
        segmenter, self.question = self._segmenter, None
        self._take(
            decision.dismiss(self._memory, self._scene, segmenter.seen.time_s if segmenter else -math.inf)
        )

    def _run_errands(self) -> None:
        while self._errands:
            self._errands.popleft()()

    def _take(self, step: Step) -> Event | None:
        """Carry out a decision."""
        before, self._memory, time_s = self._memory, step.memory, self._scene.time_s
        if decisions.isEnabledFor(logging.DEBUG):
            decisions.debug(
                "Step at %.2f s", time_s, extra={"time_s": time_s, "before": before, "step": step}
            )
        match step.action:
            case Score() as score:
                self.question, throw = None, self._throw(score)
                self._errands.append(lambda: self._associator.learn(throw.dice))
                return throw
            case Ask(proposal):
                self.question = self._question(proposal)
                return self.question
            case Withdraw():
                self.question = None
                return Cleared()
            case Search(rest_s, picture):
                self._errands.append(lambda: self._associator.search(time_s, rest_s, picture))
        return None

    def _throw(self, score: Score) -> Throw:
        scene, thrown = self._scene, score.proposal.dice
        assert scene.image is not None
        return Throw(
            tuple(track.die for track in thrown),
            scene.image,
            scene.reading(Presence.RESTING, Presence.COVERED),
            scene.time_s,
            stayed=tuple(track.die for track in score.stayed),
            lifted=tuple(tuple(track.die for track in group) for group in score.lifted),
        )

    def _question(self, proposal: Proposal) -> Question:
        scene, expected, cause = self._scene, self._memory.expected, proposal.cause
        dice = tuple(track.die for track in proposal.dice)
        image = scene.image if dice else scene.calm_image
        assert cause is not None and image is not None
        doubt = next(die.doubt for die in dice if die.doubt) if cause is Cause.DOUBT else None
        code = doubt.code if doubt else cause.name.lower()
        return Question(
            _KINDS.get(cause, QuestionKind.UNCLEAR),
            code.replace("_", " "),
            dice,
            image,
            scene.reading(Presence.RESTING, Presence.COVERED),
            scene.time_s,
            acceptable=bool(dice) and expected.allows(len(dice)),
            by_hand=not (expected.accept_placed or any_tumbled(proposal.dice)),
            code=code,
            counts=tuple(sorted(expected.counts or ())),
        )
