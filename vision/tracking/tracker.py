"""Joins the stages, and turns their decisions into events. docs/tracking.md explains the whole."""

import math
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import reduce

import cv2
import numpy as np

from vision.boxes import spanning
from vision.pictures import size_of
from vision.reading import DiceReader, Image, Point, Reading
from vision.tracking import tuning
from vision.tracking.association import Tracks
from vision.tracking.decision import Cause, Decision, decide, lay_in_view
from vision.tracking.detection import Detector
from vision.tracking.events import Cleared, Event, Question, Throw
from vision.tracking.expectation import Expectation, Link
from vision.tracking.observation import Observation, Region
from vision.tracking.questions import ask
from vision.tracking.segmentation import Segmenter, is_black
from vision.tracking.tracks import Dice, Presence, Scene, Track
from vision.tray.floor import KnownFloor


class Tracker:
    """Watches one tray.

    `see` is `observe`, `read` and `judge` in a row. With a live camera each of the three may have its own
    thread, and everything else belongs to the thread that judges.

    `area` is a polygon and `die_size` a width, both in frame pixels. `noise` has no effect.
    """

    def __init__(
        self,
        reader: DiceReader,
        accept_placed: bool = True,
        area: Sequence[Point] | None = None,
        die_size: float | None = None,
        noise: float | None = None,
        on_observation: Callable[[Observation, Image, Image], None] = lambda seen, image, thumbnail: None,
    ) -> None:
        self.accept_placed, self._on_observation = accept_placed, on_observation
        self.question: Question | None = None
        self._segmenter: Segmenter | None = None
        self._detector = Detector(reader)
        self._tracks, self._scene = Tracks(self._detector, -math.inf), Scene(-math.inf)
        self._expected, self._decision, self._floor = Expectation(), Decision(), KnownFloor()
        self._asked: Decision | None = None  # what the question is about, while those dice lie there
        self._offer: set[int] = set()  # handled dice that Continue would score
        self._proposed: set[int] = set()  # dice that seemed thrown while they were in view
        self._before: Image | None = None  # the tray before the dice in hand came
        self._found_s = -math.inf  # the last frame with something to read or in flight; reading may lag it
        self._spoke_s = self._searched_s = -math.inf
        self.refit(reader, area, die_size)

    @property
    def moving(self) -> bool:
        return self._segmenter is not None and self._segmenter.seen.moving

    @property
    def settling(self) -> bool:
        """Dice are on their way to being a roll or a question, so Stop should wait for them."""
        waiting = not self._decision.ready and any(
            t.id not in self._expected.asked for t in self._decision.dice
        )
        return waiting or self._scene.flying_since_s < math.inf or self._found_s > self._scene.time_s

    @property
    def sight(self) -> tuple[Image, Reading] | None:
        """The last frame that a die was read in, and the dice that are still in view."""
        scene = self._scene
        return None if scene.image is None else (scene.image, scene.reading(Presence.RESTING))

    @property
    def die_size(self) -> float | None:
        return self._detector.die_px

    def refit(
        self,
        reader: DiceReader,
        area: Sequence[Point] | None = None,
        die_size: float | None = None,
        noise: float | None = None,
    ) -> None:
        """Swap a calibration in or out, keeping what is known of the dice in the tray."""
        self._detector.use(reader)
        self._detector.die_px = die_size or self._detector.die_px
        self._detector.area = cv2.convexHull(np.array(area, np.float32)) if area else None
        self._bounds = reduce(spanning, ((*corner, *corner) for corner in area)) if area else None

    def expect(self, count: int | Collection[int] | None, stay: Sequence[int] = ()) -> Event | None:
        """Say how many dice the next roll may have; None takes whatever comes to rest together.

        `stay` are the faces of the last roll that are not to be thrown again.
        """
        counts = None if count is None else frozenset([count] if isinstance(count, int) else count)
        before = self._expected.counts
        self._expected.expect(counts, stay, self._scene)
        if counts == before:
            return None
        self._asked, self._offer = self._asked and Decision(), set()
        return self._act(hurry=self.question is not None)

    def wants(self, time_s: float) -> bool:
        """False if `see` would skip a frame of this time, so that making it can be saved."""
        segmenter = self._segmenter
        return segmenter is None or time_s < segmenter.seen.time_s or segmenter.wants(time_s)

    def see(self, image: Image, time_s: float, grey: Image | None = None) -> Event | None:
        """Take the next frame: BGR, never written to again, with a small `grey` copy if that is free."""
        seen = self.observe(image, time_s, grey)
        return self.judge(self.read(seen)) if seen else None

    def observe(self, image: Image, time_s: float, grey: Image | None = None) -> Observation | None:
        segmenter, detector = self._segmenter, self._detector
        if segmenter is None or image.shape != segmenter.image.shape or time_s < segmenter.seen.time_s:
            # Another size of frame, or another clock, is another camera.
            self._segmenter = None if is_black(image) else Segmenter(image, time_s)
            seen = self._segmenter.seen if self._segmenter else None
        else:
            segmenter.die_px, segmenter.area = detector.die_px if detector.proven else None, self._bounds
            seen = segmenter.observe(image, time_s, grey) if segmenter.wants(time_s) else None
        if seen and self._segmenter:
            self._found_s = time_s if seen.flying or seen.regions else self._found_s
            self._on_observation(seen, image, self._segmenter.thumbnail)
        return seen

    def read(self, seen: Observation) -> Scene:
        if seen.time_s == seen.began_s:
            if self._tracks.scene.began_s > -math.inf:  # another camera shows the dice at another size
                self._detector.die_px = None
            self._tracks, self._detector.proven = Tracks(self._detector, seen.began_s), False
        return self._tracks.update(seen)

    def judge(self, scene: Scene) -> Event | None:
        self._scene = scene
        if scene.time_s == scene.began_s:  # whatever lies there is old
            had_question = self.question is not None
            self._expected = Expectation(self._expected.counts, on_floor=self._on_floor)
            self._floor = KnownFloor()
            self._found_s, self._searched_s, self._before = -math.inf, -math.inf, None
            self._close((), scene.time_s)
            return Cleared() if had_question else None
        # A film may start in the middle of a throw, some of whose dice have stopped.
        opening = self._spoke_s == scene.began_s and scene.flying_since_s - scene.began_s < tuning.CALM_S
        if opening and (scene.flew_s > scene.began_s or any(track.tumbled for track in scene.tracks)):
            self._expected.old_until_s = -math.inf
        return self._act()

    def finish(self) -> Event | None:
        """The film has ended: score or ask as if its last frame had stayed, unless dice were in flight."""
        event, segmenter = None, self._segmenter
        if segmenter and not segmenter.seen.flying:
            seen = segmenter.observe(segmenter.image, segmenter.seen.time_s + 2 * tuning.REPEAT_S)
            self._scene = self.read(seen) if seen else self._scene
            event = self._act(hurry=True)
        self._scene, self._decision = replace(self._scene, flying_since_s=math.inf), Decision()
        return event

    def accept(self) -> Throw | None:
        """Score the dice in question, or new dice of which nothing was said. Only a right count, at rest."""
        question = self.question
        if self.settling or (question and not question.acceptable):
            return None
        if question:
            return replace(self._score(self._decision.dice, True), dice=question.dice, image=question.image)
        offered = [t for t in self._scene.tracks if t.id in self._offer and t.presence is Presence.RESTING]
        return self._score(offered, True) if offered and len(offered) == len(self._offer) else None

    def dismiss(self) -> None:
        """Never score the dice that lie in the tray now. A throw that is still tumbling does count."""
        now_s = self._segmenter.seen.time_s if self._segmenter else -math.inf
        until_s = min(now_s, self._scene.flying_since_s - tuning.CALM_S)
        dice = [*self._decision.dice, *(link.die for link in self._decision.others if link.source)]
        self._close([track for track in dice if track.rest_s <= until_s], until_s)

    def _act(self, hurry: bool = False) -> Event | None:
        scene, before = self._scene, self._decision
        self._expected.accept_placed = self.accept_placed
        decision = self._decision = decide(scene, self._expected)
        if self._snatched(before):
            if before.cause is None:
                return self._score(before.dice)
            cause = Cause.TOO_FEW_GONE if before.cause is Cause.TOO_FEW else before.cause
            return self._ask(replace(before, cause=cause))
        self._proposed |= {track.id for track in decision.dice if track.presence is Presence.RESTING}
        if scene.calm and decision.cause not in (Cause.KNOCKED, Cause.NOT_SEEN_ROLLING):  # or a rival is lost
            self._take_stock()
        if not hurry and self._search_whole_frame():
            return None
        if not decision.dice:
            return self._nothing_new()
        if not (decision.ready or hurry):
            return None
        if decision.cause is None:
            return self._score(decision.dice)
        return None if self._is_repeat(decision) else self._ask(decision)

    def _snatched(self, before: Decision) -> bool:
        """Whether a hand has taken thrown dice of which nothing has been said yet."""
        ids, scene = {track.id for track in before.dice}, self._scene
        fewer = len(self._decision.dice) < len(ids)
        if not fewer or ids <= self._expected.asked or not lay_in_view(before.dice):
            return False
        proposed = ids & self._proposed
        gone = [track for track in scene.tracks if track.id in proposed and track.presence is Presence.GONE]
        taken = (track for track in gone if track.touched or len(gone) == len(ids))  # not struck
        lay = any(track.counted and track.seen_s - track.rest_s > tuning.CALM_S for track in taken)
        return lay and scene.flying_since_s == math.inf

    def _is_repeat(self, decision: Decision) -> bool:
        """The same question is not put twice, nor a new one each time a hand takes one of its dice."""
        ids, asked, hand = {track.id for track in decision.dice}, self._asked, self._scene.hand
        if asked and ids == {track.id for track in asked.dice}:
            return decision.cause is asked.cause or hand
        recounted = asked is not None and not asked.dice
        told = ids <= self._expected.asked and not recounted
        return told and (hand or decision.cause is not Cause.LEFT_OVER)

    def _search_whole_frame(self) -> bool:
        """Dice of the floor's colour may not show as a change, so the whole frame is read if dice are few."""
        scene, expected, decision = self._scene, self._expected, self._decision
        if self._tracks.requests or scene.calm_image is None:
            return bool(self._tracks.requests)
        short = len(decision.dice) < expected.most and decision.cause is not Cause.DOUBT
        rest_s = max((track.rest_s for track in decision.dice), default=-math.inf)
        stopped = not (scene.hand or scene.unsettled or scene.rereading) and scene.moved_s < scene.time_s
        if stopped and (decision.dice or expected.picked_up(scene, scene.time_s) is not False):
            rest_s = max(rest_s, scene.moved_s - tuning.CALM_S)
        news = rest_s > max(self._searched_s, expected.old_until_s + tuning.CALM_S)
        if short and news and (stopped or decision.ready):
            whole = 0, 0, *size_of(scene.calm_image)
            self._tracks.requests.append(Region(whole, rest_s, before=self._before))
            self._searched_s = scene.time_s
        elif not decision.dice and scene.time_s - scene.moved_s > tuning.CALM_S:
            self._before = scene.calm_image
        return bool(self._tracks.requests)

    def _take_stock(self) -> None:
        """Settle what has been handled. Dice that a throw in question struck may yet be explained anew."""
        first_s = min((track.rest_s for track in self._decision.dice), default=math.inf) - tuning.TOGETHER_S
        links = [link for link in self._decision.others if link.die.rest_s < first_s]
        counted = {link.die.id for link in links if link.die.counted}
        if self._expected.allows(len(counted)) and any(map(self._may_be_thrown, links)):
            self._offer = counted
        self._expected.take_stock(links, self._scene)

    def _may_be_thrown(self, link: Link) -> bool:
        """Whether a handled die is more than an old one that was nudged, or a dead one moved aside."""
        source, die = link.source, link.die
        if source and source.die.value == die.die.value:
            return source.id in self._expected.due and source.distance(die) > tuning.NEAR
        return die.counted and self._on_floor(die) is not False

    def _nothing_new(self) -> Event | None:
        """Withdraw a question whose dice have gone, or ask about a flight that has left no die."""
        scene = self._scene
        if self._asked is not None:
            self.question = self._asked = None
            return Cleared()
        flew_s = max(scene.flew_s, scene.unread_s)
        if not (scene.calm and self._spoke_s < flew_s and scene.time_s - scene.moved_s > tuning.TOGETHER_S):
            return None
        self._spoke_s, since_s = scene.time_s, flew_s - tuning.TOGETHER_S
        due_lie = any(t.id in self._expected.due and t.presence is Presence.RESTING for t in scene.tracks)
        faint_hand = any(abs(track.gone_s - flew_s) < tuning.TOGETHER_S for track in scene.tracks)
        if due_lie or faint_hand or any(track.rest_s > since_s > scene.began_s for track in scene.tracks):
            return None
        return self._ask(Decision(cause=Cause.UNREAD if scene.unread_s > since_s else Cause.LOST))

    def _ask(self, decision: Decision) -> Question:
        """Only an answer or a throw ends a question about dice that are not all in view."""
        scene, ids = self._scene, {track.id for track in decision.dice}
        self.question = ask(decision, scene, self._expected)
        self._expected.asked |= ids | {link.die.id for link in decision.others if link.source}
        lying = ids and ids <= {track.id for track in scene.tracks if track.presence is Presence.RESTING}
        self._asked, self._spoke_s = decision if lying else None, scene.time_s
        return self.question

    def _score(self, tracks: Dice, accepted: bool = False) -> Throw:
        scene, ids, dice = self._scene, {track.id for track in tracks}, tuple(track.die for track in tracks)
        assert scene.image is not None
        others = (t for t in scene.tracks if t.id not in ids and t.counted and t.rest_s > scene.began_s)
        stayed = tuple(track.die for track in others if track.presence is not Presence.GONE)
        self._expected.take_stock(self._decision.others, scene)
        lifted = tuple(tuple(track.die for track in group) for group in self._expected.lifted)
        self._floor.add(dice)
        self._tracks.ground.learn([die for die in dice if not die.doubt])
        self._close(tracks, scene.time_s)
        reading = scene.reading(Presence.RESTING, Presence.COVERED)
        return Throw(dice, scene.image, reading, scene.time_s, accepted, stayed, lifted)

    def _close(self, roll: Dice, until_s: float) -> None:
        self._expected.close(roll, until_s, self._scene)
        self.question = self._asked = None
        self._proposed = set()
        self._decision, self._offer, self._spoke_s = Decision(), set(), self._expected.old_until_s

    def _on_floor(self, track: Track) -> bool | None:
        return self._detector.area is not None or self._floor.holds(track.die, self._scene.calm_image)
