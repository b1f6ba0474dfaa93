"""Associate: keep a track for each die, note for each new one how it came, and plan what to read again."""

import itertools
import math
from collections import deque
from dataclasses import replace
from functools import partial

from vision.boxes import around, centre, overlap, spanning
from vision.colour import body_colour
from vision.reading import Die, Doubt, Image
from vision.tracking import tuning
from vision.tracking.detection import Detector, Job, agree
from vision.tracking.observation import MotionHistory, Observation, Region
from vision.tracking.tracks import Presence, Scene, Track, match, template
from vision.tray.fixtures import is_fixture
from vision.tray.ground_plane import GroundPlane, is_stacked, surroundings

_ids = itertools.count()


class Tracks:
    """Turns one camera's observations into scenes, in order. This stage reads, so it is the slow one."""

    def __init__(self, detector: Detector, began_s: float) -> None:
        self.ground = GroundPlane(detector.faces.slant_upside_down)
        self.scene = Scene(began_s, began_s=began_s)
        self.requests: deque[Region] = deque()  # any thread may add one
        self._detector, self._history = detector, MotionHistory()
        self._tracks: list[Track] = []
        self._jobs: list[Job] = []
        self._image: Image | None = None
        self._first_image: Image | None = None
        self._unread_s = self._flying_s = self._probed_s = -math.inf

    def update(self, seen: Observation) -> Scene:
        images, now_s, last = seen.images, seen.time_s, self.scene
        self._history.add(seen)
        self._first_image = images[0] if images and now_s == seen.began_s else self._first_image
        # What lay there from the start is never forgotten: the first frame shows it, as if it were print.
        gone = [t for t in self._tracks if t.presence is Presence.GONE and t.rest_s > seen.began_s]
        for track in sorted(gone, key=lambda track: track.gone_s)[: -tuning.GONE_KEPT]:
            self._tracks.remove(track)
        self._jobs = [job for job in self._jobs if now_s - job.due_s < tuning.SPIN_S]
        self._jobs += [Job(region, now_s) for region in seen.regions]
        while self.requests:
            self._jobs.append(Job(self.requests.popleft(), now_s, 1, forced=True))
        if now_s - last.flying_since_s > tuning.FLIGHT_S and now_s - self._probed_s > tuning.RESTLESS_S:
            self._jobs += [Job(Region(box, now_s), now_s, forced=True) for box in seen.flying]
            self._probed_s = now_s
        for track in self._tracks:
            self._follow(track, seen, images and images[0])
        if images and (due := [job for job in self._jobs if job.due_s <= now_s and not job.is_blocked(seen)]):
            self._jobs = [job for job in self._jobs if job not in due]
            self._read(due, seen, *images)
        resting = [track for track in self._tracks if track.seen_s == now_s]
        in_view = {track.id for track in resting if track.presence is Presence.RESTING}
        for track in resting:  # two that are seen at once are two dice
            track.sources -= in_view
        if any(not any(overlap(box, around(t.die, 0)) for t in resting) for box in seen.flying):
            self._flying_s = now_s
        size, alone = self._detector.die_px or 0, seen.hand_still_s > tuning.CALM_S
        flew = alone and any(self._history.flight(box, size, now_s) for box in seen.flying[:1])
        flying = seen.unsettled and now_s - self._flying_s < tuning.HAND_WAIT_S
        self.scene = Scene(
            now_s,
            tuple(Track(**vars(track)) for track in self._tracks),
            began_s=seen.began_s,
            hand=seen.hand_in_area,
            hovering=seen.hand_in_area and self._history.hovering(now_s),
            hand_still_s=seen.hand_still_s,
            unsettled=seen.unsettled,
            rereading=any(j.attempt < tuning.QUICK_READS and not j.is_blocked(seen) for j in self._jobs),
            flying_since_s=min(last.flying_since_s, self._flying_s) if flying else math.inf,
            flew_s=now_s if flew else last.flew_s,
            unread_s=self._unread_s,
            moved_s=now_s if seen.moving else last.moved_s,
            image=self._image,
            calm_image=seen.calm_image,
        )
        return self.scene

    def _follow(self, track: Track, seen: Observation, image: Image | None) -> None:
        """Follow a die as the camera moves and as it is covered and uncovered, by its template alone."""
        track.die = seen.warped(track.die)
        if track.presence is Presence.GONE:
            lying = (t for t in self._tracks if t.presence is not Presence.GONE)
            if track.fixed and image is not None and self.scene.calm and seen.changed is None:
                hidden = any(track.distance(other) < tuning.NEAR for other in lying)  # or it was a real die
                track.fixed = hidden or track.match(image) > tuning.ROUGH_MATCH
            return
        touched = seen.shows(seen.hand, around(track.die, tuning.HAND_REACH))
        changed = seen.shows(seen.changed, around(track.die, tuning.MIDDLE))
        if image is not None and track.rest_s > max(seen.time_s - tuning.CALM_S, seen.began_s):
            there = track.match(image, margin_px=seen.jitter_px) > tuning.JUST_RESTED_MATCH
            if not (there or touched):  # it may still tip or spin, so only another reading brings it back
                track.lose(seen.time_s)
                track.start_again()
                self._jobs.append(Job(Region.of(track.die, track.rest_s), seen.time_s))
                return
        else:
            least = tuning.AT_REST_MATCH if changed else tuning.SAME_FACE_MATCH
            undisturbed = track.presence is Presence.RESTING and not changed
            there = undisturbed or (image is not None and track.match(image) > least)
        if there:
            track.see(seen.time_s, touched)
            return
        track.presence, track.touched = Presence.COVERED, track.touched or touched
        in_view = not (changed or (touched and seen.hand_still_s < tuning.HELD_WAIT_S))
        if in_view and not (image is None or any(job.region.holds(track.die) for job in self._jobs)):
            self._jobs.append(Job(Region.of(track.die, track.seen_s), seen.time_s))

    def _read(self, jobs: list[Job], seen: Observation, image: Image, earlier: Image) -> None:
        size, now_s, read = self._detector.die_px, seen.time_s, list[Track]()
        found = self._detector.detect(image, jobs, seen)
        for die in sorted(found, key=lambda die: -die.confidence):
            job = max((job for job in jobs if job.region.holds(die)), key=lambda job: job.region.rest_s)
            middle = around(die, tuning.MIDDLE)
            under_hand = seen.shows(seen.hand, middle) and seen.hand_still_s < tuning.HELD_WAIT_S
            here = (t for t in self._tracks if t.gone_s == math.inf and t.distance(die) < tuning.SAME_PLACE)
            if under_hand and (die.doubt or any(t.sure and t.die.value != die.value for t in here)):
                continue  # a finger may hide a pip
            if die.doubt and job.forced and seen.shows(seen.hidden, middle):
                continue  # it may be spinning on a corner
            if match(template(image, die), earlier, die, seen.jitter_px) < tuning.AT_REST_MATCH:
                # It spins, too smoothly for a thumbnail to show.
                if job.attempt * tuning.REREADS_S[0] < tuning.SPIN_S:
                    region = Region.of(die, now_s, job.region.before)
                    self._jobs.append(Job(region, now_s + tuning.REREADS_S[0], job.attempt + 1))
                continue
            known = self._associate(die, image, job.region, seen, read)
            track = known or self._begin(die, image, job.region, seen, read)
            track.add_reading(die, found[die], image, seen.jitter_px)
            track.see(now_s, seen.shows(seen.hand, around(die, tuning.HAND_REACH)))
            read.append(track)
        for track in (t for t in self._tracks if t.presence is not Presence.GONE):
            regions = [job.region for job in jobs if job.region.holds(track.die)]
            if track not in read:
                self._miss(track, regions, seen, image, read)
            if regions and track.presence is Presence.RESTING:
                self._check_again(track, image, now_s)
        self._image = image if read else self._image
        self._look_for_more(jobs, seen)
        if self._detector.die_px and not agree(self._detector.die_px, size):  # earlier reads were blind
            self._jobs += [Job(region, now_s, 1) for region in self._history.arrivals(tuning.LATE_DIE_S)]

    def _associate(
        self, die: Die, image: Image, region: Region, seen: Observation, taken: list[Track]
    ) -> Track | None:
        costs = {}
        for track in (t for t in self._tracks if t not in taken and t.distance(die) < 1):
            # One that seemed gone may have been out of focus, or under something that lay still.
            cost = track.cost(die, image, seen.warp is not None)
            away_s, plain = region.rest_s - track.gone_s, cost < tuning.PLAINLY_SAME
            if self._history.flight(around(die, 0), die.size, region.rest_s, track.gone_s):
                back = plain and track.touched and away_s < tuning.TOGETHER_S  # pieces of a hand seem to fly
            else:
                back = away_s < (tuning.LATE_DIE_S if plain else tuning.TOGETHER_S)
            if cost < 1 and (back or track.fixed):
                costs[track] = cost
        return min(costs, key=costs.__getitem__, default=None)

    def _begin(self, die: Die, image: Image, region: Region, seen: Observation, beside: list[Track]) -> Track:
        before = seen.calm_image if region.before is None else region.before
        assert before is not None
        track = Track(next(_ids), die, seen.began_s, seen.time_s, colour=body_colour(image, die))
        missing = [other for other in self._tracks if other.presence is not Presence.RESTING]
        self._tracks.append(track)
        near = [other for other in missing if other.distance(die) < tuning.NEAR]
        if all(seen.time_s - t.seen_s > tuning.LATE_DIE_S for t in near):  # or that die may pass for a wall
            track.surroundings = surroundings(die, before)
        # What an earlier picture shows too is print, unless that picture had a die which has left.
        left_s = [other.rest_s for other in near if other.distance(die) < 1]
        pictures = (self._first_image, seen.began_s in left_s), (before, bool(left_s))
        earlier = [picture for picture, had_die in pictures if picture is not None and not had_die]
        arrived = (t for t in beside if t.rest_s > seen.began_s)
        hiding = [t.die for t in arrived if tuning.ROUGH_PLACE < t.distance(die) < tuning.NEAR]
        if seen.time_s == seen.began_s or any(is_fixture(die, image, picture, hiding) for picture in earlier):
            track.fixed = True
            return track
        rest_s = track.rest_s = region.rest_s
        track.tumbled = self._history.flight(around(die, 0), die.size, rest_s)
        track.thrower = self._history.thrower(rest_s)
        track.bare_s = self._history.clear_s(around(die, tuning.MIDDLE), rest_s)
        ways = {t: spanning(*(around(end, tuning.HAND_REACH) for end in (t.die, die))) for t in missing}
        track.sources = frozenset(t.id for t in ways if self._history.clear_s(ways[t], rest_s) <= t.seen_s)
        # A die that was turned over may have matched its old template, or passed for floor, until now.
        just_now = (t for t in self._tracks[:-1] if rest_s - t.seen_s < tuning.QUICKEST_THROW_S)
        track.sources |= {t.id for t in just_now if t.distance(die) < tuning.ONE_PLACE}
        return track

    def _miss(
        self, track: Track, regions: list[Region], seen: Observation, image: Image, read: list[Track]
    ) -> None:
        """A die that was not reported has gone if its place is taken, or is in view and looks different."""
        middle = around(track.die, tuning.MIDDLE)
        rivals = [other for other in read if track.distance(other) < tuning.ONE_PLACE]
        if not (regions or rivals):
            return
        unchanged = track.match(image) >= tuning.SAME_FACE_MATCH
        # A doubtful reading on a plain die that looks as it did is only a part of that die.
        taken = any(not (other.die.doubt and track.sure and unchanged) for other in rivals)
        hidden = seen.shows(seen.hand, middle) or seen.shows(seen.hidden, middle)
        if taken and (regions or track.presence is Presence.COVERED):
            track.lose(seen.time_s)
        elif hidden or all(region.beside_hand for region in regions):
            return
        elif not unchanged:
            track.lose(seen.time_s)
        else:
            track.see(seen.time_s, track.touched)
            track.tries += 1
            if not track.confirmed and track.tries >= tuning.QUICK_READS:
                track.die = replace(track.die, doubt=track.die.doubt or Doubt.MAYBE_DIE)
                track.confirmed, track.counted = True, track.counted and len(track.reads) > 1

    def _check_again(self, track: Track, image: Image, now_s: float) -> None:
        """Judge a die's slant by the others', and plan a second opinion on one that is not yet plain."""
        if track.confirmed and track.die.doubt is Doubt.LEANING:
            return
        lying = (t for t in self._tracks if t.presence is not Presence.GONE and t.counted)
        arrived = [t for t in lying if t.rest_s > self.scene.began_s]
        if track in arrived:
            others = [other.die for other in arrived if other is not track]
            leans = partial(self.ground.leans, track.die, others, image, track.surroundings)
            if leaning := leans():
                leaning = not self.ground.forget_if_moved([track.die, *others], image.shape) or leans()
            if leaning or is_stacked(track.die, others):
                track.lean()
        may_clear = track.die.doubt not in (None, Doubt.LEANING) and track.rest_s > self.scene.began_s
        if (may_clear or not track.confirmed) and track.tries <= len(tuning.REREADS_S):
            self._jobs = [job for job in self._jobs if job.region.width or not job.region.holds(track.die)]
            region = Region(around(track.die, tuning.MIDDLE), track.rest_s)
            self._jobs.append(Job(region, now_s + tuning.REREADS_S[track.tries - 1], track.tries))

    def _look_for_more(self, jobs: list[Job], seen: Observation) -> None:
        """Read again where something arrived that was not found, and where a heap may hide a die."""
        for job in jobs:
            if (region := job.region).width and not region.beside_hand:
                here = [t for t in self._tracks if t.presence is Presence.RESTING and region.holds(t.die)]
                empty = not here and self._detector.covers(*centre(region.box))
                flew = empty and self._history.flight(region.box, region.width, region.rest_s)
                heap = any(a.distance(b) < tuning.HEAP for a, b in itertools.combinations(here, 2))
                if job.attempt < (tuning.LANDING_REREADS if flew else int(heap or not (here or seen.moving))):
                    due_s = seen.time_s + tuning.REREADS_S[0]
                    self._jobs.append(Job(region, due_s, job.attempt + 1, flew=flew))
                elif flew:
                    self._unread_s = region.rest_s
