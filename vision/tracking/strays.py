"""Keep account of things that rolled but are no die in the ledger, so that no throw is lost in silence."""

from collections.abc import Sequence
from dataclasses import replace

from vision.tracking.backdrop import RESTLESS_S
from vision.tracking.flight import FLIGHT_S, PROOF
from vision.tracking.journey import Spot, Way, arrival, rolled_long
from vision.tracking.ledger import Ledger
from vision.tracking.piece import Piece, Role
from vision.tracking.scene import Scene
from vision.tracking.verdict import TOGETHER_S
from vision.tracking.watch import Watch

LOST_S, HIDDEN_S = 0.4, 2.5  # since a die last tumbled: by then it has been read, or a hand is keeping it


class Strays:
    def __init__(self, watch: Watch, scene: Scene, ledger: Ledger) -> None:
        self.rolling: list[Spot] = []  # dice that the last look found not at rest
        self.unread: list[Spot] = []  # things that rolled in, which the reader takes for no die
        self.overlooked = False  # a heap of new dice seems to hold one more than was read
        self._fewest = 0  # new dice that were seen at one time, at rest or not
        self.lost = False  # a die flew, and was never seen at rest
        self._watch, self._scene, self._ledger = watch, scene, ledger

    @property
    def missing(self) -> bool:
        """The ledger seems to lack a new die. That matters only when there is no count to go by."""
        return self.overlooked or len(self._new()) < self._fewest

    def close(self) -> None:
        self.unread, self.overlooked, self.lost, self._fewest = [], False, False, 0

    def note_asked(self) -> None:
        """The players may now take dice away."""
        self._fewest = 0

    def rolled_in(self, spot: Spot) -> bool:
        if not spot.stands_out():
            return False
        watch, ledger = self._watch, self._ledger
        journey = arrival(spot, watch)
        fresh = journey.way is Way.FREE and journey.time_s > ledger.closed_s
        if not (fresh and rolled_long(spot, journey.time_s, watch)):
            return False
        flights = ledger.flights(watch.now, [spot, *(piece.spot for piece in ledger.pieces)])
        return flights.sightings(spot, journey.time_s) >= PROOF / 2

    def note_look(self, seen: Sequence[Piece], at_rest: Sequence[Piece], rolled: Sequence[Spot]) -> None:
        """`rolled` are things that rolled in, and hold no sure die."""
        now = self._watch.now
        unread = [*rolled, *(spot for spot in self.unread if spot.shows_in(now))]
        self.unread = [spot for spot in unread if not any(spot.holds(piece.spot) for piece in seen)]
        self.rolling = [spot for spot in self.rolling if self._spins_on(spot, at_rest)]
        moving = [piece.spot for piece in seen if piece.counted and piece not in at_rest]
        if not self._scene.found.hands:
            known = [piece.spot for piece in self._ledger.pieces]
            unknown = [spot for spot in moving if not any(one.holds(spot, 0.5) for one in known)]
            # A tumbling die may show two faces, and be read as two dice.
            count = sum(not any(map(spot.holds, unknown[:index])) for index, spot in enumerate(unknown))
            self._fewest = max(self._fewest, len(self._new()) + count) if count else self._fewest
        tumbling = (self._scene.spot(blob) for blob in self._scene.found.tumbling if not blob.at_edge)
        moving += [spot for spot in tumbling if self._spins_on(spot, at_rest)]
        self.rolling += [spot for spot in moving if not any(map(spot.holds, self.rolling))]

    def note_time(self, die_px: float) -> None:
        """Something may have rolled, and left nothing to read: it was snatched up, or left the tray."""
        scene, ledger, spot = self._scene, self._ledger, self._scene.last_tumbler
        if spot is None:
            return
        seen_s = spot.glance.time_s
        if self._watch.now.time_s - seen_s < (HIDDEN_S if scene.busy else LOST_S):
            return
        scene.last_tumbler = None
        # A die that a hand the colour of the table carries off seems to fly too.
        explained = max(ledger.closed_s, ledger.came_s, ledger.absent.lifted_s) > seen_s - TOGETHER_S
        if not (self.unread or self.rolling or explained):
            flights = ledger.flights(scene.backdrop.glance, [piece.spot for piece in ledger.pieces])
            self.lost = flights.sightings(replace(spot, width=die_px), seen_s + 0.01, 2 * FLIGHT_S) >= PROOF

    def _new(self) -> list[Piece]:
        return [piece for piece in self._ledger.pieces if piece.role is not Role.OLD and piece.counted]

    def _spins_on(self, spot: Spot, at_rest: Sequence[Piece]) -> bool:
        """A spinning die is read only at times, and one as bright as the tray hardly seems to move."""
        now = self._watch.now
        if self._scene.found.hands or any(piece.spot.holds(spot, 1.4) for piece in at_rest):
            return False
        stirred = any(spot.stirred_in(glance, 1) for glance in self._watch.since(now.time_s - 0.5))
        return stirred and now.time_s - spot.glance.time_s < RESTLESS_S and spot.same_colour_in(now)
