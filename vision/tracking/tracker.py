"""Joins the stages, and turns their decisions into events. docs/tracking.md explains the whole."""

import math
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace

import cv2
import numpy as np

from vision.pictures import size_of
from vision.reading import DiceReader, Image, Point, Reading
from vision.tracking import tuning
from vision.tracking.association import Tracks
from vision.tracking.decision import Cause, Decision, Turn, decide, heirs, picked_up, snatched
from vision.tracking.detection import Detector
from vision.tracking.events import Cleared, Event, Question, Throw
from vision.tracking.observation import Observation, Region
from vision.tracking.questions import ask
from vision.tracking.segmentation import Segmenter, is_black
from vision.tracking.tracks import Presence, Scene, Track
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
    ) -> None:
        self.accept_placed = accept_placed
        self.question: Question | None = None
        self._segmenter: Segmenter | None = None
        self._detector = Detector(reader)
        self._tracks, self._scene = Tracks(self._detector, -math.inf), Scene(-math.inf)
        self._turn, self._decision, self._floor = Turn(), Decision(), KnownFloor()
        self._asked: Decision | None = None  # what the question is about, while those dice lie there
        self._last_roll: dict[int, int] = {}  # faces by track
        self._offer: set[int] = set()  # handled dice that Continue would score
        self._lifted: list[tuple[Track, ...]] = []
        self._before: Image | None = None  # the tray before the dice in hand came
        self._active_s = self._spoke_s = self._looked = -math.inf
        self.refit(reader, area, die_size)

    @property
    def moving(self) -> bool:
        return self._segmenter is not None and self._segmenter.seen.moving

    @property
    def settling(self) -> bool:
        """Dice are on their way to being a roll or a question, so Stop should wait for them."""
        waiting = not self._decision.ready and any(t.id not in self._turn.asked for t in self._decision.dice)
        return waiting or self._scene.flying_since_s < math.inf or self._active_s > self._scene.time_s

    @property
    def sight(self) -> tuple[Image, Reading] | None:
        """The last frame that a die was read in, and the dice that are still in view."""
        scene = self._scene
        return None if scene.image is None else (scene.image, scene.reading(Presence.RESTING))

    @property
    def thumbnail(self) -> Image:
        """The small copy in which motion was sought for the last observation."""
        assert self._segmenter
        return self._segmenter.thumbnail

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
        self._detector.reader, self._detector.die_px = reader, die_size or self._detector.die_px
        self._detector.area = cv2.convexHull(np.array(area, np.float32)) if area else None

    def expect(self, count: int | Collection[int] | None, stay: Sequence[int] = ()) -> Event | None:
        """Say how many dice the next roll may have; None takes whatever comes to rest together.

        `stay` are the faces of the last roll that are not to be thrown again.
        """
        counts = None if count is None else frozenset([count] if isinstance(count, int) else count)
        staying, due = Counter(stay), set(self._last_roll)
        for number, face in self._last_roll.items():
            if staying[face]:
                staying[face] -= 1
                due.remove(number)
        if counts and len(counts) > 1 and max(counts) > len(self._last_roll):  # held dice may be thrown again
            lying = (t for t in self._scene.tracks if t.counted and t.presence is not Presence.GONE)
            due |= {t.id for t in lying if t.rest_s > self._scene.began_s and self._turn.is_old(t)}
        before, self._turn = self._turn.counts, replace(self._turn, counts=counts, due=frozenset(due))
        if counts == before:
            return None
        self._asked, self._offer = self._asked and Decision(), set()
        return self._act(hurry=self.question is not None)

    def wants(self, time_s: float) -> bool:
        """False if `see` would skip a frame of this time, so that making it can be saved."""
        return (
            self._segmenter is None or time_s < self._segmenter.seen.time_s or self._segmenter.wants(time_s)
        )

    def see(self, image: Image, time_s: float, grey: Image | None = None) -> Event | None:
        """Take the next frame: BGR, never written to again, with a small `grey` copy if that is free."""
        seen = self.observe(image, time_s, grey)
        return self.judge(self.read(seen)) if seen else None

    def observe(self, image: Image, time_s: float, grey: Image | None = None) -> Observation | None:
        segmenter, detector = self._segmenter, self._detector
        if segmenter is None or image.shape != segmenter.image.shape or time_s < segmenter.seen.time_s:
            # Another size of frame, or another clock, is another camera.
            self._segmenter = None if is_black(image) else Segmenter(image, time_s)
            return self._segmenter.seen if self._segmenter else None
        segmenter.die_px, segmenter.area = detector.die_px if detector.proven else None, detector.area
        seen = segmenter.observe(image, time_s, grey) if segmenter.wants(time_s) else None
        if seen and (seen.flying or seen.regions):
            self._active_s = time_s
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
            had_question, self._turn = self.question is not None, Turn(self._turn.counts)
            self._floor, self._last_roll = KnownFloor(), {}
            self._active_s, self._before = -math.inf, None
            self._close((), scene.time_s)
            return Cleared() if had_question else None
        # A film may start in the middle of a throw, some of whose dice have stopped.
        opening = self._spoke_s == scene.began_s and scene.flying_since_s - scene.began_s < tuning.CALM_S
        if opening and (scene.flew_s > scene.began_s or any(track.tumbled for track in scene.tracks)):
            self._turn = replace(self._turn, old_until_s=-math.inf)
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
        dice = self._decision.dice + self._decision.struck
        self._close([track for track in dice if track.rest_s <= until_s], until_s)

    def _act(self, hurry: bool = False) -> Event | None:
        scene, before = self._scene, self._decision
        if self._turn.accept_placed != self.accept_placed:
            self._turn = replace(self._turn, accept_placed=self.accept_placed)
        decision = self._decision = decide(scene, self._turn, self._on_floor)
        if scene.calm:
            self._take_stock(decision)
        if taken := snatched(before, decision, scene, self._turn):
            return self._ask(taken, lasting=True)
        if not hurry and self._read_whole_frame(decision):
            return None
        if not decision.dice:
            return self._nothing_new()
        if not (decision.ready or hurry):
            return None
        if decision.cause is None:
            return self._score(decision.dice)
        ids, asked = {track.id for track in decision.dice}, self._asked
        if asked and ids == {track.id for track in asked.dice}:  # the same question is not put twice
            repeat = decision.cause is asked.cause or scene.hand
        else:  # nor a new one each time a hand takes one of its dice
            recounted = asked is not None and not asked.dice
            repeat = (
                ids <= self._turn.asked
                and not recounted
                and (scene.hand or decision.cause is not Cause.LEFT_OVER)
            )
        return None if repeat else self._ask(decision, lasting=False)

    def _read_whole_frame(self, decision: Decision) -> bool:
        """Dice of the floor's colour may not show as a change, so read the whole frame if dice are few."""
        scene, turn = self._scene, self._turn
        rest_s = max((track.rest_s for track in decision.dice), default=scene.active_s - tuning.CALM_S)
        short = len(decision.dice) < max(turn.counts or [math.inf]) and decision.cause is not Cause.DOUBT
        stopped = not (scene.unsettled or scene.rereading) and (decision.ready or not scene.hand)
        if not decision.dice:
            stopped &= scene.active_s < scene.time_s and picked_up(scene, turn, scene.time_s) is not False
        if scene.calm_image is None or self._tracks.requests:
            return bool(self._tracks.requests)
        case = max((track.id for track in decision.dice), default=scene.active_s)
        if short and stopped and case != self._looked and rest_s > turn.old_until_s + tuning.CALM_S:
            self._tracks.requests.append(
                Region((0, 0, *size_of(scene.calm_image)), rest_s, before=self._before)
            )
            self._looked = case
            return True
        if not decision.dice and scene.time_s - scene.active_s > tuning.CALM_S:
            self._before = scene.calm_image
        return False

    def _take_stock(self, decision: Decision) -> None:
        """Handled dice take the part of those that they were. Others that have gone were lifted out."""
        turn, moved = self._turn, set[int]()
        for batch in decision.handled:
            were, dice = heirs(batch, self._scene, turn, self._on_floor), [t for t in batch if t.counted]
            ids = {source.id: track.id for source, track in were.items()}
            self._last_roll = {ids.get(number, number): face for number, face in self._last_roll.items()}
            turn = replace(
                turn, due=frozenset(ids.get(n, n) for n in turn.due), old=turn.old | {t.id for t in batch}
            )
            alike = (
                s.distance(t) < tuning.NEAR or t.id not in turn.due
                for s, t in were.items()
                if s.die.value == t.die.value
            )
            if turn.allows(len(dice)) and sum(alike) < len(dice) and any(map(self._on_floor, dice)):
                self._offer = {track.id for track in dice}
            moved |= set(ids)
        gone = [
            t
            for t in self._scene.tracks
            if turn.old_until_s < t.gone_s < math.inf and t.id not in turn.accounted
        ]
        played = (t for t in gone if t.counted and t.rest_s > self._scene.began_s)  # the others may be print
        if lifted := tuple(t for t in played if t.id not in moved and turn.is_old(t)):
            self._lifted.append(lifted)
        self._turn = replace(turn, accounted=turn.accounted | {track.id for track in gone}) if gone else turn

    def _nothing_new(self) -> Event | None:
        scene = self._scene
        if self._asked is not None:
            self.question = self._asked = None
            return Cleared()
        flew_s = max(scene.flew_s, scene.unread_s)
        if not (scene.calm and self._spoke_s < flew_s < scene.time_s - tuning.FLIGHT_S):
            return None
        self._spoke_s = scene.time_s
        since_s = flew_s - tuning.TOGETHER_S
        due_lie = any(t.id in self._turn.due and t.presence is Presence.RESTING for t in scene.tracks)
        picked_up_then = any(
            abs(t.gone_s - flew_s) < tuning.TOGETHER_S for t in scene.tracks
        )  # by a faint hand
        if due_lie or picked_up_then or any(track.rest_s > since_s > scene.began_s for track in scene.tracks):
            return None
        unread = scene.unread_s > since_s
        return self._ask(Decision(cause=Cause.UNREAD if unread else Cause.LOST), lasting=True)

    def _ask(self, decision: Decision, lasting: bool) -> Question:
        """A `lasting` question is about dice that have gone, so only an answer or a throw ends it."""
        self.question = ask(decision, self._scene, self._turn)
        self._turn = replace(
            self._turn, asked=self._turn.asked | {t.id for t in decision.dice + decision.struck}
        )
        lying = not lasting and all(track.presence is Presence.RESTING for track in decision.dice)
        self._asked, self._spoke_s = decision if lying else None, self._scene.time_s
        return self.question

    def _score(self, tracks: Sequence[Track], accepted: bool = False) -> Throw:
        scene, ids, dice = self._scene, {track.id for track in tracks}, tuple(track.die for track in tracks)
        assert scene.image is not None
        others = (t for t in scene.tracks if t.id not in ids and t.counted and t.rest_s > scene.began_s)
        stayed = tuple(track.die for track in others if track.presence is not Presence.GONE)
        lifted = tuple(tuple(track.die for track in group) for group in self._lifted)
        self._floor.add(dice)
        self._tracks.ground.learn([die for die in dice if not die.doubt])
        self._close(tracks, scene.time_s)
        return Throw(
            dice, scene.image, scene.reading(Presence.COVERED), scene.time_s, accepted, stayed, lifted
        )

    def _close(self, roll: Sequence[Track], until_s: float) -> None:
        """All that had come to rest by `until_s` is old. The next throw should come from `roll`, if any."""
        roll = [track for track in roll if not track.die.doubt]  # the others may be no dice
        self._last_roll = {track.id: track.die.value for track in roll} or self._last_roll
        due = frozenset(track.id for track in roll) or self._turn.due
        until_s = max(until_s, self._turn.old_until_s)
        self._turn = Turn(self._turn.counts, due, old_until_s=until_s)
        self.question = self._asked = None
        self._decision, self._offer, self._lifted, self._spoke_s = Decision(), set(), [], until_s

    def _on_floor(self, track: Track) -> bool:
        return self._detector.area is not None or self._floor.holds(track.die, self._scene.calm_image)
