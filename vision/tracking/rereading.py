"""Plans which places the reader is to look at, and remembers landings in which it found no die."""

from collections.abc import Sequence
from dataclasses import dataclass

from vision.boxes import around, centre
from vision.reading import Die, Image
from vision.tracking import tuning
from vision.tracking.detection import Job
from vision.tracking.observation import Observation, Region
from vision.tracking.templates import match, template

# After the quick readings, a doubtful die gets this many more, in case the light or the focus improves.
_SLOW_READS = 4


class Agenda:
    """The jobs that wait for the reader."""

    def __init__(self) -> None:
        self._jobs: list[Job] = []

    def add(self, *jobs: Job) -> None:
        self._jobs += jobs

    def ready(self, seen: Observation) -> list[Job]:
        """The jobs to do now. Each stays until it is `done`, so a failed read is tried again."""
        self._jobs = [job for job in self._jobs if seen.time_s - job.due_s < tuning.SPIN_S]
        return [job for job in self._jobs if job.due_s <= seen.time_s and not job.is_blocked(seen)]

    def done(self, jobs: Sequence[Job]) -> None:
        self._jobs = [job for job in self._jobs if job not in jobs]

    def holds(self, die: Die) -> bool:
        return any(job.region.holds(die) for job in self._jobs)

    def busy(self, seen: Observation) -> bool:
        """Whether a reading is about to be made that is worth waiting for."""
        return any(job.attempt < tuning.QUICK_READS and not job.is_blocked(seen) for job in self._jobs)

    def second_opinion(self, die: Die, rest_s: float, tries: int, now_s: float) -> None:
        """Read a die again: soon at first, and then after waits that double."""
        if tries >= tuning.QUICK_READS + _SLOW_READS:
            return
        slow = tries - tuning.QUICK_READS
        wait_s = tuning.REREAD_S if slow < 0 else tuning.FLIGHT_S * 2**slow
        self._jobs = [job for job in self._jobs if job.region.width or not job.region.holds(die)]
        self.add(Job(Region(around(die, tuning.MIDDLE_WIDTHS), rest_s), now_s + wait_s, tries))


@dataclass(frozen=True, eq=False)
class Landing:
    """Something that flew and came to rest, but was read as no die.

    It soon becomes part of the background, where a later reading would take it for print. So its region is
    kept, with the picture from before it came, for as long as it lies there.
    """

    region: Region
    spot: Die  # Only its place and size mean anything.
    face: Image

    @classmethod
    def of(cls, region: Region, size: float, image: Image) -> "Landing":
        spot = Die(1, *centre(region.box), size, 0)
        return cls(region, spot, template(image, spot))

    def lies_in(self, image: Image) -> bool:
        return match(self.face, image, self.spot, tuning.WIDE_SEARCH_PX) > tuning.ROUGH_MATCH
