"""What is known of each die, and of the tray as a whole, at one moment."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto

import cv2

from vision.colour import Colour
from vision.reading import Die, Doubt, Image, Point, Reading
from vision.tracking import tuning

BLUR = {Doubt.BLURRED, Doubt.UNCLEAR, Doubt.MAYBE_DIE}  # doubts about the picture, not about the die


class Presence(Enum):
    RESTING = auto()
    COVERED = auto()  # something is in the way, so it may or may not be there
    GONE = auto()  # its place has been seen without it


@dataclass(eq=False)
class Track:
    """One die in one place. A die that moves is a track that goes and another that comes."""

    id: int
    die: Die  # the best of its readings, in the newest frame's pixels
    rest_s: float  # when it came to rest; the time of the first frame if it has always been there
    seen_s: float  # when it was last seen resting
    presence: Presence = Presence.RESTING
    gone_s: float = math.inf
    counted: bool = True  # False if the reader only suspects a die
    confirmed: bool = True  # False while it is still being read
    touched: bool = False  # a hand is at its place, or was when it went
    fixed: bool = False  # it may be print: it has lain there from the start, and its place was never bare
    free: bool = False  # it has been seen with no hand near
    # How it came:
    bare_s: float = -math.inf  # when its place was last seen empty
    tumbled: bool = False
    thrower: Point | None = None  # where the arm was
    sources: frozenset[int] = frozenset()  # missing dice that may have come here with no sight of a clear way
    # The evidence:
    colour: Colour = (0, 0, 0)
    face: Image | None = field(default=None, repr=False)
    surroundings: Image | None = field(default=None, repr=False)  # from before it came
    reads: tuple[Die, ...] = ()
    tries: int = 0

    @property
    def sure(self) -> bool:
        return self.confirmed and not self.die.doubt

    @property
    def suspected(self) -> bool:
        return not self.counted or self.die.doubt is Doubt.MAYBE_DIE

    def distance(self, other: "Track | Die") -> float:
        """In die widths."""
        die = other.die if isinstance(other, Track) else other
        return math.hypot(self.die.x - die.x, self.die.y - die.y) / max(self.die.size, die.size)

    def match(self, image: Image, die: Die | None = None, margin_px: int = tuning.SEARCH_PX) -> float:
        assert self.face is not None
        return match(self.face, image, die or self.die, margin_px)

    def cost(self, die: Die, image: Image, shaky: bool = False) -> float:
        """Below 1, a reading is of this die: in its place, with its face, at its angle."""
        apart, same = self.distance(die), die.value == self.die.value
        unlike = 1 - self.match(image, die, tuning.WIDE_SEARCH_PX)
        if self.presence is Presence.GONE:  # it must be back exactly as it lay
            place = tuning.SAME_PLACE if shaky else tuning.EXACT_PLACE
            return max(apart / place, unlike / (1 - tuning.ROUGH_MATCH), not same)
        if same and apart < tuning.EXACT_PLACE:
            return 0
        if not self.sure or (same and die.doubt):  # then neither value nor centre is to be trusted
            return max(apart / tuning.ROUGH_PLACE, unlike / (1 - tuning.ROUGH_MATCH))
        least = tuning.ROUGH_MATCH if same else tuning.SAME_FACE_MATCH if die.doubt else tuning.MISREAD_MATCH
        return max(apart / tuning.SAME_PLACE, unlike / (1 - least))

    def see(self, time_s: float, touched: bool) -> None:
        self.presence, self.seen_s, self.gone_s = Presence.RESTING, time_s, math.inf
        self.touched, self.free = touched, self.free or not touched

    def lose(self, time_s: float) -> None:
        self.presence, self.gone_s = Presence.GONE, time_s

    def start_again(self) -> None:
        """It was still moving when it was read, so it now needs two readings that agree."""
        self.reads, self.tries, self.confirmed = (), 1, False

    def lean(self) -> None:
        """Its last reading, though it may be sure, shows it tilted from the floor."""
        self.die, self.confirmed = replace(self.die, doubt=Doubt.LEANING), self.tries >= tuning.QUICK_READS
        self.reads = (*self.reads[:-1], replace(self.reads[-1], doubt=Doubt.LEANING))

    def add_reading(self, die: Die, counted: bool, image: Image, jitter_px: int = 1) -> None:
        """Vote among the last few readings. Those of a face that has since changed are dropped."""
        again = die.value == self.die.value and self.distance(die) < tuning.EXACT_PLACE
        if self.reads and self.sure and (again or die.doubt):
            return  # a finger, a shadow or another die may be in the way, and must not spoil the template
        leans = self.reads and self.confirmed and self.die.doubt is Doubt.LEANING
        if leans and self.presence is Presence.RESTING:
            return  # with enough tries, some reading would miss the tilt
        if (
            self.reads
            and not self.confirmed
            and self.match(image, margin_px=jitter_px) < tuning.AT_REST_MATCH
        ):
            self.start_again()
        elif (
            self.presence is Presence.COVERED
            and not die.doubt
            and self.match(image, die) < tuning.SAME_FACE_MATCH
        ):
            self.reads, self.tries = (), 0
        self.counted = counted or (self.counted and bool(self.reads))
        reads = self.reads = (*self.reads[1 - tuning.QUICK_READS :], die)
        sure = [one for one in reads if not one.doubt]
        doubts = Counter(one.doubt for one in reads if one.doubt)
        values = Counter(one.value for one in sure or reads)
        best = max(sure or reads, key=lambda one: (values[one.value], one.confidence))
        doubt = Doubt.UNCLEAR if sure and values[best.value] < tuning.MAJORITY * len(sure) else None
        # One sure reading outvotes blurred ones. A fault of the die itself takes two, and a tilt more.
        blurred = set(doubts) <= BLUR and all(one.value == best.value for one in reads)
        if doubts and len(sure) < (tuning.LEANING_VOTES * doubts[Doubt.LEANING] or (1 if blurred else 2)):
            doubt = doubts.most_common(1)[0][0]
        place = die if best.doubt or not die.doubt else self.die
        self.die = replace(best, x=place.x, y=place.y, doubt=doubt, slant=place.slant)
        self.face, self.tries = template(image, die) if place is die else self.face, self.tries + 1
        agreed = not doubt and (
            len(reads) > 1 or (self.tries == 1 and best.confidence >= tuning.BEYOND_DOUBT)
        )
        self.confirmed = agreed or self.tries >= tuning.QUICK_READS


Dice = Sequence[Track]


@dataclass(frozen=True, eq=False)
class Scene:
    time_s: float
    tracks: tuple[Track, ...] = ()  # in the order of their ids; copies, for another thread to keep
    began_s: float = -math.inf
    hand: bool = False  # over the playing area
    hovering: bool = False  # where it may hide dice that it has just let go
    hand_still_s: float = math.inf
    unsettled: bool = False  # something that may be a die has yet to stop
    rereading: bool = False
    flying_since_s: float = math.inf  # finite while dice are in flight
    flew_s: float = -math.inf  # when a flight was last seen with no hand about
    unread_s: float = -math.inf  # when something last landed from a flight, and was read as no die
    moved_s: float = -math.inf  # when anything last moved in the playing area
    image: Image | None = field(default=None, repr=False)  # the last frame that a die was read in
    calm_image: Image | None = field(default=None, repr=False)

    @property
    def calm(self) -> bool:
        return not (self.hand or self.unsettled or self.rereading) and self.hand_still_s > tuning.HAND_WAIT_S

    def reading(self, *presences: Presence) -> Reading:
        tracks = [track for track in self.tracks if track.presence in presences]
        return Reading(
            tuple(t.die for t in tracks if t.counted), tuple(t.die for t in tracks if not t.counted)
        )


def template(image: Image, die: Die, margin_px: int = 0) -> Image:
    """A small grey picture of the die's face, always of one size, with `margin_px` more on each side."""
    side = tuning.TEMPLATE_PX + 2 * margin_px
    reach = max(round(tuning.TEMPLATE_WIDTH * die.size * side / tuning.TEMPLATE_PX), 2)
    crop = cv2.cvtColor(cv2.getRectSubPix(image, (reach, reach), (die.x, die.y)), cv2.COLOR_BGR2GRAY)
    small = cv2.resize(crop, (side, side), interpolation=cv2.INTER_AREA)
    return cv2.GaussianBlur(small, (3, 3), tuning.TEMPLATE_BLUR_PX)


def match(face: Image, image: Image, die: Die, margin_px: int) -> float:
    """How well a template fits `image` where `die` is: near 1 for the same face at the same angle."""
    return cv2.minMaxLoc(cv2.matchTemplate(template(image, die, margin_px), face, cv2.TM_CCOEFF_NORMED))[1]
