"""Associate: keep a track for each die, note for each new one how it came, and plan what to read again."""

import itertools
import math
from collections import deque
from dataclasses import replace
from functools import partial

from vision.boxes import around, overlap, spanning
from vision.reading import Die, Doubt, Image
from vision.tracking import tuning
from vision.tracking.detection import Detector, Job, agree
from vision.tracking.observation import History, Observation, Region
from vision.tracking.tracks import QUICK_READS, Presence, Scene, Track, match, template
from vision.tray.fixtures import is_fixture
from vision.tray.ground_plane import GroundPlane, is_stacked, surroundings, wall_behind

_ids = itertools.count()


class Tracks:
    """Turns one camera's observations into scenes, in order. This stage reads, so it is the slow one."""

    def __init__(self, detector: Detector, began_s: float) -> None:
        self.ground, self.scene = GroundPlane(), Scene(began_s, began_s=began_s)
        self._detector, self._history = detector, History()
        self._tracks: list[Track] = []
        self._jobs: list[Job] = []
        self._done: list[Region] = []
        self._image: Image | None = None
        self._first: Image | None = None
        self._unread_s = self._flying_s = self._active_s = self._probed_s = -math.inf
        self.requests: deque[Region] = deque()  # any thread may add one

    def update(self, seen: Observation) -> Scene:
        images, now_s, last = seen.images, seen.time_s, self.scene
        self._history.add(seen)
        self._first = images[0] if images and now_s == seen.began_s else self._first
        self._active_s = now_s if seen.moving else self._active_s
        self._tracks = [track for track in self._tracks if now_s - track.gone_s < tuning.FORGET_S]
        self._jobs = [job for job in self._jobs if now_s - job.due_s < tuning.SPIN_S]
        self._jobs += [Job(region, now_s) for region in seen.regions]
        while self.requests:
            self._jobs.append(Job(self.requests.popleft(), now_s, 1, forced=True))
        if min(now_s - last.flying_since_s - tuning.FLIGHT_S, now_s - self._probed_s - tuning.RESTLESS_S) > 0:
            self._jobs += [Job(Region(box, now_s), now_s, forced=True) for box in seen.flying]
            self._probed_s = now_s
        for track in self._tracks:
            self._follow(track, seen, images and images[0])
        if images and (due := [job for job in self._jobs if job.due_s <= now_s and not job.is_blocked(seen)]):
            self._jobs = [job for job in self._jobs if job not in due]
            self._read(due, seen, *images)
        resting = [around(track.die, 0) for track in self._tracks if track.seen_s == now_s]
        if any(not any(overlap(box, place) for place in resting) for box in seen.flying):
            self._flying_s = now_s
        size, alone = self._detector.die_px or 0, seen.hand_still_s > tuning.CALM_S
        flew = alone and any(self._history.flight(box, size, now_s) for box in seen.flying[:1])
        soon = (job for job in self._jobs if job.attempt < QUICK_READS and not job.is_blocked(seen))
        flying = seen.unsettled and now_s - self._flying_s < tuning.HAND_WAIT_S
        self.scene = Scene(
            now_s,
            tuple(Track(**vars(track)) for track in self._tracks),
            began_s=seen.began_s,
            hand=seen.hand_in_area,
            hand_still_s=seen.hand_still_s,
            unsettled=seen.unsettled,
            rereading=any(soon),
            flying_since_s=min(last.flying_since_s, self._flying_s) if flying else math.inf,
            flew_s=now_s if flew else last.flew_s,
            unread_s=self._unread_s,
            active_s=self._active_s,
            image=self._image,
            calm_image=seen.calm_image,
        )
        return self.scene

    def _follow(self, track: Track, seen: Observation, image: Image | None) -> None:
        """Follow a die as the camera moves and as it is covered and uncovered, by its template alone."""
        if seen.warp is not None:
            (x, y), *pips = (
                (seen.warp @ (*at, 1))[:2].tolist() for at in ((track.die.x, track.die.y), *track.die.pips)
            )
            track.die = replace(track.die, x=x, y=y, pips=tuple(map(tuple, pips)))
        if track.presence is Presence.GONE:
            return
        touched = seen.shows(seen.hand, around(track.die, tuning.HAND_REACH))
        changed = seen.shows(seen.changed, around(track.die, 0.3))
        fresh, margin_px = seen.time_s - track.rest_s < tuning.CALM_S, 1 if seen.warp is None else 3
        if fresh and image is not None and track.match(image, margin_px=margin_px) < tuning.JUST_RESTED_MATCH:
            track.presence, track.touched = Presence.COVERED, touched  # it may still be tipping over
            return
        least = tuning.AT_REST_MATCH if changed else tuning.SAME_FACE_MATCH
        if (track.presence is Presence.RESTING and not changed) or (
            image is not None and track.match(image) > least
        ):
            track.see(seen.time_s, touched)
            return
        track.presence, track.touched = Presence.COVERED, track.touched or touched
        in_view = not (changed or (touched and seen.hand_still_s < tuning.HELD_WAIT_S))
        if in_view and not (image is None or any(job.region.holds(track.die) for job in self._jobs)):
            self._jobs.append(Job(Region(around(track.die, 0.5), track.seen_s), seen.time_s))

    def _read(self, jobs: list[Job], seen: Observation, image: Image, earlier: Image) -> None:
        self._done = [done for done in self._done if seen.time_s - done.rest_s < tuning.LATE_DIE_S]
        size, now_s, read = self._detector.die_px, seen.time_s, list[Track]()
        found = self._detector.detect(image, jobs, seen)
        for die in sorted(found, key=lambda die: -die.confidence):
            job = max((job for job in jobs if job.region.holds(die)), key=lambda job: job.region.rest_s)
            under_hand = seen.shows(seen.hand, around(die, 0.3)) and seen.hand_still_s < tuning.HELD_WAIT_S
            if die.doubt and (under_hand or (job.forced and seen.shows(seen.hidden, around(die, 0.3)))):
                continue  # a finger may be in the way, or it may be spinning on a corner
            if (
                match(template(image, die), earlier, die, 1 if seen.warp is None else 4)
                < tuning.AT_REST_MATCH
            ):
                # It spins, too smoothly for a thumbnail to show.
                if job.attempt * tuning.REREADS_S[0] < tuning.SPIN_S:
                    self._jobs.append(
                        Job(
                            Region(around(die, 0.5), now_s, before=job.region.before),
                            now_s + tuning.REREADS_S[0],
                            job.attempt + 1,
                        )
                    )
                continue
            track = self._associate(die, image, job.region, read) or self._begin(
                die, image, job.region, seen, read
            )
            track.add_reading(die, found[die], image)
            track.see(now_s, seen.shows(seen.hand, around(die, tuning.HAND_REACH)))
            read.append(track)
        for track in (t for t in self._tracks if t.presence is not Presence.GONE):
            regions = [job.region for job in jobs if job.region.holds(track.die)]
            if track not in read:
                self._miss(track, regions, seen, image, read)
            if (
                regions
                and track.presence is Presence.RESTING
                and not (track.confirmed and track.die.doubt is Doubt.LEANING)
            ):
                self._check_again(track, image, now_s)
        self._image = image if read else self._image
        self._look_for_more(jobs, seen)
        if self._detector.die_px and not agree(self._detector.die_px, size):  # earlier reads were blind
            self._jobs += [Job(done, now_s, 1) for done in self._done]
        self._done += (job.region for job in jobs if job.region.width and not job.attempt)

    def _associate(self, die: Die, image: Image, region: Region, taken: list[Track]) -> Track | None:
        costs = {}
        for track in (t for t in self._tracks if t not in taken and t.distance(die) < 1):
            # One that seemed gone may have been out of focus, or under something that lay still.
            cost, away_s = track.cost(die, image), region.rest_s - track.gone_s
            in_hand = track.touched and away_s > (tuning.LATE_DIE_S if cost < 0.5 else tuning.TOGETHER_S)
            flew = self._history.flight(around(die, 0), die.size, region.rest_s, track.gone_s)
            if track.rest_s == self.scene.began_s or not (in_hand or flew):
                costs[track] = cost
        return min((track for track in costs if costs[track] < 1), key=costs.__getitem__, default=None)

    def _begin(self, die: Die, image: Image, region: Region, seen: Observation, beside: list[Track]) -> Track:
        before = seen.calm_image if region.before is None else region.before
        assert before is not None
        track = Track(next(_ids), die, seen.began_s, seen.time_s)
        missing = [other for other in self._tracks if other.presence is not Presence.RESTING]
        self._tracks.append(track)
        left = (t for t in missing if seen.time_s - t.seen_s < tuning.LATE_DIE_S)
        if all(other.distance(die) > tuning.NEAR for other in left):  # or that die may pass for a wall
            track.surroundings = surroundings(die, before)
        # What was there before is print, unless that was a die which has left, or print that this one hides.
        under = [t.rest_s for t in missing if t.distance(die) < tuning.ONE_PLACE]
        olds = [] if seen.began_s in under else [self._first] if under else [before, self._first]
        hiding = [t.die for t in beside if t.rest_s > seen.began_s and 0.5 < t.distance(die) < tuning.NEAR]
        if seen.time_s == seen.began_s or any(
            old is not None and is_fixture(die, image, old, hiding) for old in olds
        ):
            return track
        rest_s = track.rest_s = region.rest_s
        track.tumbled = self._history.flight(around(die, 0), die.size, rest_s)
        # A stall may hide a whole throw.
        stalled, bare_s = self._history.stalled(rest_s), self._history.clear_s(around(die, 0.3), rest_s)
        track.bare_s = rest_s + tuning.TOGETHER_S if stalled else bare_s
        ways = {
            t: spanning(around(t.die, tuning.HAND_REACH), around(die, tuning.HAND_REACH)) for t in missing
        }
        track.sources = frozenset(
            t.id for t, way in ways.items() if self._history.clear_s(way, rest_s) <= t.seen_s
        )
        return track

    def _miss(
        self, track: Track, regions: list[Region], seen: Observation, image: Image, read: list[Track]
    ) -> None:
        """A die that was not reported has gone if its place is taken, or is in view and looks different."""
        place = around(track.die, 0.3)
        if any(track.distance(other) < tuning.ONE_PLACE for other in read) and (
            regions or track.presence is Presence.COVERED
        ):
            track.lose(seen.time_s)
        elif (
            all(region.beside_hand for region in regions)
            or seen.shows(seen.hand, place)
            or seen.shows(seen.hidden, place)
        ):
            return
        elif track.match(image) < tuning.SAME_FACE_MATCH:
            track.lose(seen.time_s)
            track.touched &= not any(region.large for region in regions)
        else:
            track.see(seen.time_s, track.touched)
            track.tries += 1
            if not track.confirmed and track.tries >= QUICK_READS:
                track.die = replace(track.die, doubt=track.die.doubt or Doubt.MAYBE_DIE)
                track.confirmed, track.counted = True, track.counted and len(track.reads) > 1

    def _check_again(self, track: Track, image: Image, now_s: float) -> None:
        """Judge a die's slant by the others', and plan a second opinion on one that is not yet plain."""
        arrived = [
            t
            for t in self._tracks
            if t.presence is not Presence.GONE and t.counted and t.rest_s > self.scene.began_s
        ]
        if track in arrived:
            others = [other.die for other in arrived if other is not track]
            leans = partial(
                self.ground.leans, track.die, others, image.shape, partial(wall_behind, track.surroundings)
            )
            if leans():
                self.ground.check_camera([track.die, *others], image.shape)
            if is_stacked(track.die, others) or leans():
                track.lean()
        may_clear = track.die.doubt not in (None, Doubt.LEANING) and track.rest_s > self.scene.began_s
        wanted = may_clear or not track.confirmed
        if wanted and track.tries <= len(tuning.REREADS_S):
            self._jobs = [job for job in self._jobs if job.region.width or not job.region.holds(track.die)]
            region = Region(around(track.die, 0.3), track.rest_s)
            self._jobs.append(Job(region, now_s + tuning.REREADS_S[track.tries - 1], track.tries))

    def _look_for_more(self, jobs: list[Job], seen: Observation) -> None:
        """Read again where something arrived that was not found, and where a heap may hide a die."""
        for job in jobs:
            if (region := job.region).width and not region.beside_hand:
                here = [t for t in self._tracks if t.presence is Presence.RESTING and region.holds(t.die)]
                flew = not here and self._history.flight(region.box, region.width, region.rest_s)
                heap = any(
                    one.distance(other) < tuning.HEAP for one, other in itertools.combinations(here, 2)
                )
                if job.attempt < (2 if flew else int(heap or not (here or seen.moving))):
                    self._jobs.append(
                        Job(region, seen.time_s + tuning.REREADS_S[0], job.attempt + 1, flew=flew)
                    )
                elif flew:
                    self._unread_s = region.rest_s
