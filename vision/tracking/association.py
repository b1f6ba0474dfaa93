"""Associate: join readings to the dice that are already known, and note how each new one came."""

import itertools
import math
from collections.abc import Sequence
from functools import partial

from vision.boxes import around, centre, overlap, spanning
from vision.colour import body_colour
from vision.pictures import size_of
from vision.reader.ground_plane import GroundPlane, is_stacked, surroundings
from vision.reading import Die, Doubt, Image
from vision.tracking import tuning
from vision.tracking.detection import Detector, Job, agree
from vision.tracking.follower import Follower
from vision.tracking.history import MotionHistory
from vision.tracking.observation import Observation, Region
from vision.tracking.rereading import Agenda, Landing
from vision.tracking.templates import is_blank, match, template
from vision.tracking.tracks import Arrival, Hand, Motion, Presence, Scene
from vision.tray.fixtures import is_fixture
from vision.tray.floor import KnownFloor

_GONE_KEPT = 20  # So many gone tracks are enough for all the dice of a turn, each moved once or twice.
_ids = itertools.count()


class Associator:
    """Turns one camera's observations into scenes, in order. It belongs to the reader's thread."""

    def __init__(self, detector: Detector, began_s: float) -> None:
        self.scene = Scene(began_s, began_s=began_s)
        self._detector, self._history, self._agenda = detector, MotionHistory(), Agenda()
        self._ground, self._floor = GroundPlane(detector.poses.second_opinion), KnownFloor()
        self._lying: list[Follower] = []  # These are resting or covered.
        self._gone: list[Follower] = []
        self._landings: list[Landing] = []
        self._image: Image | None = None  # The last frame that a die was read in.
        self._first_image: Image | None = None
        self._flying_s = self._probed_s = self._searched_s = self._scored_s = -math.inf

    def learn(self, dice: Sequence[Die]) -> None:
        """These dice were scored, so they show where the tray's floor is and how flat dice look on it."""
        # Whatever landed before a roll that was scored is no part of a later one.
        self._landings, self._scored_s = [], self.scene.time_s
        self._ground.learn([die for die in dice if not die.doubt])
        if self._detector.area is None and self.scene.calm_image is not None:
            self._floor.add(dice, self.scene.calm_image)

    def search(self, asked_s: float, rest_s: float, before: Image | None) -> None:
        """Read the whole of the next frame. A die that is not in the picture `before` came at `rest_s`."""
        self._searched_s = asked_s
        if self.scene.calm_image is not None:
            whole = Region((0, 0, *size_of(self.scene.calm_image)), rest_s, before=before)
            self._agenda.add(Job(whole, self.scene.time_s, 1, forced=True))

    def update(self, seen: Observation) -> Scene:
        image = seen.images[0] if seen.images else None
        self._history.add(seen)
        if seen.time_s == seen.began_s:
            self._first_image = image
        self._agenda.add(*(Job(region, seen.time_s) for region in seen.regions), *self._probes(seen))
        self._follow_all(seen, image)
        if seen.images and (jobs := self._agenda.ready(seen)):
            self._read(jobs, seen, *seen.images)
        self._sort_out(seen)
        self.scene = self._scene_of(seen)
        return self.scene

    def _probes(self, seen: Observation) -> list[Job]:
        """Flicker can make a resting die seem to fly, so what flies on the spot is read now and then."""
        now_s = seen.time_s
        if now_s - self.scene.flying_since_s < tuning.FLIGHT_S or now_s - self._probed_s < tuning.HAND_WAIT_S:
            return []
        clear_s = {box: self._history.clear_s((*centre(box), *centre(box)), now_s) for box in seen.flying}
        stuck = [box for box in seen.flying if now_s - clear_s[box] > tuning.HAND_WAIT_S]
        self._probed_s = now_s if stuck else self._probed_s
        return [Job(Region(box, now_s), now_s, forced=True) for box in stuck]

    def _sort_out(self, seen: Observation) -> None:
        """File each die under its state, and forget what is no longer needed."""
        if any(one.presence is Presence.GONE for one in self._lying):
            self._gone += [one for one in self._lying if one.presence is Presence.GONE]
            self._lying = [one for one in self._lying if one.presence is not Presence.GONE]
            # What lay there from the start is never forgotten: the first frame shows it, as if it were print.
            arrived = [one for one in self._gone if one.rest_s > seen.began_s][:-_GONE_KEPT]
            stale = {one for one in arrived if seen.time_s - one.gone_s > tuning.SPIN_S}
            self._gone = [one for one in self._gone if one not in stale]
        in_view = [one for one in self._lying if one.presence is Presence.RESTING]
        ids = {one.id for one in in_view}
        for one in in_view:
            if one.sources & ids:  # Two dice that are seen at once can't be one die that has moved.
                one.sources -= ids

    def _scene_of(self, seen: Observation) -> Scene:
        now_s, last = seen.time_s, self.scene
        resting = [around(one.die, 0) for one in self._lying if one.seen_s == now_s] if seen.flying else []
        if any(not any(overlap(box, spot) for spot in resting) for box in seen.flying):
            self._flying_s = now_s
        size, alone = self._detector.die_px or 0, seen.hand_still_s > tuning.CALM_S
        flew = alone and any(self._history.flight(box, size, now_s) for box in seen.flying[:1])
        motion = self._motion(seen)
        return Scene(
            now_s,
            tuple(one.track() for one in sorted(self._gone + self._lying, key=lambda one: one.id)),
            began_s=seen.began_s,
            hand=self._hand(seen),
            motion=motion,
            flying_since_s=min(last.flying_since_s, self._flying_s) if motion is Motion.FLYING else math.inf,
            flew_s=now_s if flew else last.flew_s,
            moved_s=now_s if seen.moving else last.moved_s,
            unread=tuple(landing.region.rest_s for landing in self._landings),
            searched_s=self._searched_s,
            image=self._image,
            calm_image=seen.calm_image,
        )

    def _hand(self, seen: Observation) -> Hand:
        if seen.hand_in_area:
            return Hand.HOVERING if self._history.hovering(seen.time_s) else Hand.IN_VIEW
        return Hand.AWAY if seen.hand_still_s > tuning.HAND_WAIT_S else Hand.JUST_LEFT

    def _motion(self, seen: Observation) -> Motion:
        if seen.unsettled:
            return Motion.FLYING if seen.time_s - self._flying_s < tuning.HAND_WAIT_S else Motion.STIRRING
        return Motion.READING if self._agenda.busy(seen) else Motion.STILL

    # Following needs no reader: it goes by the masks, and by each die's template.

    def _follow_all(self, seen: Observation, image: Image | None) -> None:
        if seen.warp is not None:
            for one in self._gone + self._lying:
                one.die = seen.warped(one.die)
        for one in self._lying:
            self._follow(one, seen, image)
        if image is None or seen.changed is not None or not self.scene.calm:
            return
        self._landings = [landing for landing in self._landings if landing.lies_in(image)]
        for one in (one for one in self._gone if one.fixed):
            # Print that seemed to go may be under a die. If its place is bare, it was a real die.
            hidden = any(one.distance(other.die) < tuning.NEAR_WIDTHS for other in self._lying)
            one.fixed = hidden or one.match(image) > tuning.ROUGH_MATCH

    def _follow(self, one: Follower, seen: Observation, image: Image | None) -> None:
        """Note whether a die is still in view. If it is not, and no hand hides it, find out why."""
        now_s = seen.time_s
        touched = seen.shows(seen.hand, around(one.die, tuning.TOUCHING_WIDTHS))
        changed = seen.shows(seen.changed, around(one.die, tuning.MIDDLE_WIDTHS))
        if image is not None and one.rest_s > max(now_s - tuning.CALM_S, seen.began_s):
            there = one.match(image, search_px=seen.jitter_px) > tuning.JUST_RESTED_MATCH
            if not (there or touched):  # It may still tip or spin, so only another reading brings it back.
                one.lose(now_s)
                one.start_again()
                self._agenda.add(Job(Region.of(one.die, one.rest_s), now_s))
                return
        else:
            undisturbed = one.presence is Presence.RESTING and not changed
            least = tuning.AT_REST_MATCH if changed else tuning.SAME_FACE_MATCH
            there = undisturbed or (image is not None and one.match(image) > least)
        if there:
            one.see(now_s, touched)
            return
        one.cover(touched)
        hand_stirs = touched and seen.hand_still_s < tuning.HELD_WAIT_S
        if not (hand_stirs or image is None or self._agenda.holds(one.die)):
            self._look_at_place(one, seen, image, changed)

    def _look_at_place(self, one: Follower, seen: Observation, image: Image, changed: bool) -> None:
        """The die does not look as it did, and no moving hand is in the way."""
        assert one.face is not None
        job = Job(Region.of(one.die, one.seen_s), seen.time_s, forced=changed)
        if not changed and is_blank(one.face, image, one.die):  # It was taken, which needs no reader to tell.
            one.lose(seen.time_s)
        elif not changed:
            self._agenda.add(job)
        elif one.reads and one.seen_s - one.rest_s < tuning.HELD_WAIT_S and not seen.moving:
            # It may have been read before it had quite stopped, in a spread of dice that passes for a hand.
            one.start_again()
            self._agenda.add(job)

    # Reading.

    def _read(self, jobs: list[Job], seen: Observation, image: Image, earlier: Image) -> None:
        """Give each reading to a known die or a new one, and then see to the dice that got none."""
        size, read = self._detector.die_px, list[Follower]()
        found = self._detector.detect(image, jobs, seen)
        self._agenda.done(jobs)
        self._sort_out(seen)
        for die in sorted(found, key=lambda die: -die.confidence):
            job = max((job for job in jobs if job.region.holds(die)), key=lambda job: job.region.rest_s)
            if self._is_obscured(die, job, seen) or self._spins(die, job, seen, image, earlier):
                continue
            one = self._known(die, image, job.region, seen, read) or self._begin(die, image, job, seen, read)
            one.add_reading(die, found[die], image, seen.jitter_px)
            one.see(seen.time_s, seen.shows(seen.hand, around(die, tuning.TOUCHING_WIDTHS)))
            read.append(one)
        for one in self._lying:
            regions = [job.region for job in jobs if job.region.holds(one.die)]
            if one not in read:
                self._miss(one, regions, seen, image, read)
            if regions and one.presence is Presence.RESTING and not one.leans:
                self._check(one, image, seen)
        self._image = image if read else self._image
        for job in jobs:
            self._look_for_more(job, seen, image)
        if self._detector.die_px and not agree(self._detector.die_px, size):
            # The earlier reads were at the wrong size, and so were blind.
            self._agenda.add(*(Job(at, seen.time_s, 1) for at in self._history.arrivals(tuning.LATE_DIE_S)))

    def _is_obscured(self, die: Die, job: Job, seen: Observation) -> bool:
        """Whether a finger may hide a pip of this reading, or the die may be spinning on a corner."""
        middle = around(die, tuning.MIDDLE_WIDTHS)
        if seen.shows(seen.hand, middle) and seen.hand_still_s < tuning.HELD_WAIT_S:
            here = (one for one in self._lying if one.distance(die) < tuning.SHAKEN_WIDTHS)
            if die.doubt or any(one.sure and one.die.value != die.value for one in here):
                return True
        return bool(die.doubt) and job.forced and seen.shows(seen.hidden, middle)

    def _spins(self, die: Die, job: Job, seen: Observation, image: Image, earlier: Image) -> bool:
        """A die can spin too smoothly for a thumbnail to show it. If so, it is to be read again."""
        if match(template(image, die), earlier, die, seen.jitter_px) >= tuning.AT_REST_MATCH:
            return False
        if job.attempt * tuning.REREAD_S < tuning.SPIN_S:
            region = Region.of(die, seen.time_s, job.region.before)
            self._agenda.add(Job(region, seen.time_s + tuning.REREAD_S, job.attempt + 1))
        return True

    def _known(
        self, die: Die, image: Image, region: Region, seen: Observation, taken: list[Follower]
    ) -> Follower | None:
        """The die that this is another reading of, if any."""
        near = (one for one in self._gone + self._lying if one.distance(die) < 1 and one not in taken)
        mismatches = {one: one.mismatch(die, image, seen.warp is not None) for one in near}
        fitting = (one for one, off in mismatches.items() if off < 1 and self._may_be_there(one, off, region))
        best = min(fitting, key=mismatches.__getitem__, default=None)
        if best in self._gone:
            self._gone.remove(best)
            self._lying.append(best)
        return best

    def _may_be_there(self, one: Follower, mismatch: float, region: Region) -> bool:
        """A die that seemed gone may have been out of focus, or under something that lay still."""
        if one.presence is not Presence.GONE or one.fixed:
            return True
        away_s, plain = region.rest_s - one.gone_s, mismatch < tuning.PLAIN_MISMATCH
        if self._history.flight(around(one.die, 0), one.die.size, region.rest_s, one.gone_s):
            return plain and one.touched and away_s < tuning.TOGETHER_S  # Pieces of a hand can seem to fly.
        return away_s < (tuning.LATE_DIE_S if plain else tuning.TOGETHER_S)

    def _begin(self, die: Die, image: Image, job: Job, seen: Observation, beside: list[Follower]) -> Follower:
        """Start to follow a die that has not been seen here before."""
        landings = [landing for landing in self._landings if landing.region.holds(die)]
        self._landings = [landing for landing in self._landings if landing not in landings]
        # If its place looks as it did after an unread landing, this is what landed then.
        region = next((landing.region for landing in landings if landing.lies_in(image)), job.region)
        before = seen.calm_image if region.before is None else region.before
        assert before is not None
        missing = [one for one in self._gone + self._lying if one.presence is not Presence.RESTING]
        near = [one for one in missing if one.distance(die) < tuning.NEAR_WIDTHS]
        new = Follower(next(_ids), die, seen.began_s, seen.time_s, colour=body_colour(image, die))
        if all(seen.time_s - one.seen_s > tuning.LATE_DIE_S for one in near):
            new.surroundings = surroundings(die, before)  # A die that lay near would pass for a wall.
        new.fixed = seen.time_s == seen.began_s or self._is_print(die, image, before, near, beside)
        if not new.fixed:
            new.rest_s, new.arrival = region.rest_s, self._arrival(die, region.rest_s)
            new.sources = self._sources(die, region.rest_s, missing)
        self._lying.append(new)
        return new

    def _is_print(
        self, die: Die, image: Image, before: Image, near: list[Follower], beside: list[Follower]
    ) -> bool:
        """Whether an earlier picture shows it too. A picture that had a real die there proves nothing."""
        began_s = self.scene.began_s
        left_s = [one.rest_s for one in near if one.distance(die) < 1]
        pictures = (self._first_image, began_s in left_s), (before, bool(left_s))
        arrived = (one for one in beside if one.rest_s > began_s)
        hiding = [
            one.die for one in arrived if tuning.DOUBTFUL_WIDTHS < one.distance(die) < tuning.NEAR_WIDTHS
        ]
        earlier = (picture for picture, had_die in pictures if picture is not None and not had_die)
        return any(is_fixture(die, image, picture, hiding) for picture in earlier)

    def _arrival(self, die: Die, rest_s: float) -> Arrival:
        history = self._history
        bare_s = history.clear_s(around(die, tuning.MIDDLE_WIDTHS), rest_s)
        return Arrival(
            bare_s,
            history.flight(around(die, 0), die.size, rest_s),
            history.thrower(rest_s),
            history.fingertips(max(bare_s, rest_s - tuning.LATE_DIE_S) - tuning.CALM_S),
            self._detector.area is not None or self._floor.holds(die),
        )

    def _sources(self, die: Die, rest_s: float, missing: list[Follower]) -> frozenset[int]:
        """The missing dice that this may be: since they were last seen, the way here was never clear."""
        all_clear_s, place = self._history.clear_s(None, rest_s), around(die, tuning.TOUCHING_WIDTHS)
        sources = {
            one.id
            for one in missing
            if all_clear_s <= one.seen_s
            and self._history.clear_s(spanning(around(one.die, tuning.TOUCHING_WIDTHS), place), rest_s)
            <= one.seen_s
        }
        # A die that was turned over may have matched its old template, or passed for floor, until now.
        just_now = (one for one in self._gone + self._lying if rest_s - one.seen_s < tuning.QUICKEST_THROW_S)
        return frozenset(sources | {one.id for one in just_now if one.distance(die) < tuning.CLOSEST_WIDTHS})

    def _miss(
        self, one: Follower, regions: list[Region], seen: Observation, image: Image, read: list[Follower]
    ) -> None:
        """A die that was not reported has gone if its place is taken, or is in view and looks different."""
        rivals = [other for other in read if one.distance(other.die) < tuning.CLOSEST_WIDTHS]
        if not (regions or rivals):
            return
        unchanged, middle = one.match(image) >= tuning.SAME_FACE_MATCH, around(one.die, tuning.MIDDLE_WIDTHS)
        # A doubtful reading on a plain die that looks as it did is only a part of that die.
        taken = any(not (other.die.doubt and one.sure and unchanged) for other in rivals)
        hidden = seen.shows(seen.hand, middle) or seen.shows(seen.hidden, middle)
        if taken and (regions or one.presence is Presence.COVERED):
            one.lose(seen.time_s)
        elif hidden or all(region.beside_hand for region in regions):
            return
        elif unchanged:
            one.see(seen.time_s, one.touched)
            one.add_miss()
        else:
            one.lose(seen.time_s)

    def _check(self, one: Follower, image: Image, seen: Observation) -> None:
        """Judge a die's slant by the others', and plan a second opinion on one that is not yet plain."""
        arrived = one.rest_s > seen.began_s
        if arrived and one.taken_for_die and self._leans(one, image):
            one.lean()
        if one.pending or (arrived and one.die.doubt not in (None, Doubt.LEANING)):
            self._agenda.second_opinion(one.die, one.rest_s, one.tries, seen.time_s)

    def _leans(self, one: Follower, image: Image) -> bool:
        lying = (other for other in self._lying if other is not one and other.presence is not Presence.GONE)
        others = [other.die for other in lying if other.taken_for_die and other.rest_s > self.scene.began_s]
        leans = partial(self._ground.leans, one.die, others, image, one.surroundings)
        if leans() and (not self._ground.forget_if_moved([one.die, *others], image.shape) or leans()):
            return True
        return is_stacked(one.die, others)

    def _look_for_more(self, job: Job, seen: Observation, image: Image) -> None:
        """Read again where something arrived that was not found, and where a heap may hide a die."""
        region = job.region
        if not region.width or region.beside_hand:
            return
        here = [one for one in self._lying if one.presence is Presence.RESTING and region.holds(one.die)]
        empty = all(one.fixed for one in here) and self._detector.covers(*centre(region.box))
        unscored = empty and region.rest_s > self._scored_s
        flew = unscored and self._history.flight(region.box, region.width, region.rest_s)
        heap = any(a.distance(b.die) < tuning.TOUCHING_WIDTHS for a, b in itertools.combinations(here, 2))
        rereads = 2 if flew else int(heap or not (here or seen.moving))
        if job.attempt < rereads:
            self._agenda.add(Job(region, seen.time_s + tuning.REREAD_S, job.attempt + 1, flew=flew))
        elif flew and not any(landing.region.rest_s == region.rest_s for landing in self._landings):
            self._landings.append(Landing.of(region, self._detector.die_px or region.width, image))
