"""Read the frames that are worth it, and enter their dice in the ledger."""

import math
from collections import deque
from dataclasses import dataclass, replace

from vision.reading import Die, Doubt, Image, Reading
from vision.tracking.eyes import Eyes, face, resemblance
from vision.tracking.glance import Glance
from vision.tracking.journey import Spot, Way, arrival, rolled_long
from vision.tracking.ledger import Ledger
from vision.tracking.matching import SAME_PLACE
from vision.tracking.piece import Piece, Role
from vision.tracking.scene import BLIND_S, CALM_S, Scene
from vision.tracking.survey import STILL_S, Blob
from vision.tracking.watch import Watch

WITNESS_S = 0.06  # a die is at rest if it looked the same at least this long ago
BEYOND_DOUBT = 0.95


@dataclass(frozen=True, eq=False)
class Shot:
    image: Image
    glance: Glance


class Lookout:
    """All that the tracker knows from one run of frames of one size."""

    def __init__(self, eyes: Eyes, image: Image, time_s: float) -> None:
        self.watch = Watch(image, time_s)
        self.scene, self.ledger = Scene(self.watch), Ledger(self.watch)
        self.sight: tuple[Image, Reading] | None = None
        self.rolling = False  # the last look found a die that was not at rest
        self.unread: list[Spot] = []  # things that rolled in, which the reader takes for no die
        self._eyes = eyes
        self._shots = deque([Shot(image, self.watch.now)])  # from the witness to the newest
        self._opening = list(self._shots)  # the first two, until they are read

    @property
    def die_px(self) -> float:
        """A die's width in a glance; until one has been read, that of the usual rig."""
        size = self._eyes.die_size
        return size / self.watch.scale if size else float(min(self.watch.now.tone.shape)) / 14

    def close(self, time_s: float) -> None:
        """Everything that lay still by `time_s` is old."""
        self.ledger.close(time_s)
        self.unread = []

    def take(self, image: Image, time_s: float, grey: Image | None, reread: bool) -> None:
        """Watch a frame, and read it if there is something new in it or a `reread` is wanted."""
        watch, scene, shots = self.watch, self.scene, self._shots
        watch.take(image, time_s, grey)
        shots.append(Shot(image, watch.now))
        while len(shots) > 2 and time_s - shots[1].glance.time_s >= WITNESS_S:
            shots.popleft()
        if len(self._opening) == 1:
            self._opening.append(shots[-1])
        found, tumbled_s = scene.found, scene.tumbled_s
        scene.follow(self.die_px)
        if scene.tumbled_s > tumbled_s + BLIND_S:
            self._eyes.hurry()
        if scene.found is not found:
            self._note_emptied()
        if watch.frozen and watch.quiet_s < CALM_S:
            return
        reread |= self.rolling and time_s - scene.looked.time_s >= STILL_S
        if reread and not scene.found.tumbling:
            self._look(again=True)
        elif scene.look_due():
            if scene.only_emptied() and not self.unread:
                self.ledger.review()
                self._mark_looked()
            else:
                self._look()

    def look_last(self) -> None:
        """No more frames will come."""
        unsettled = self.rolling or (self.scene.stirred and len(self.watch.history) > 1)
        if unsettled and self.scene.looked is not self.watch.now:
            self.scene.resurvey(self.die_px)
            if self.rolling or not self.scene.only_emptied():
                self._look()

    def _note_emptied(self) -> None:
        """Old dice are struck off as they go: the next throw may land in the very same places."""
        spots = [self.scene.spot(blob) for blob in self.scene.found.emptied]
        old = [piece for piece in self.ledger.pieces if piece.role is Role.OLD and not piece.printed]
        self.ledger.note_departures([one for one in old if any(self._on(spot, one.die) for spot in spots)])

    def _look(self, again: bool = False) -> None:
        witness, shot = self._shots[0], self._shots[-1]
        reading, unread = self._read(shot, self.scene.landed(self.die_px), again)
        self._read_opening()
        seen = self._pieces(shot, reading)
        at_rest = [piece for piece in seen if self._at_rest(piece, witness)]
        self.rolling = any(piece.counted and piece not in at_rest for piece in seen)
        self.ledger.update(at_rest, shot.image)
        self._second_opinion(witness, shot)
        unread += [spot for spot in self.unread if spot.shows_in(shot.glance)]
        self.unread = [spot for spot in unread if not any(self._on(spot, piece.die) for piece in seen)]
        self.sight = shot.image, reading
        self._mark_looked()

    def _mark_looked(self) -> None:
        self.scene.mark_looked()
        if not self.scene.found.hands:
            self.ledger.hand_left()

    def _read(self, shot: Shot, landed: list[Blob], again: bool) -> tuple[Reading, list[Spot]]:
        """Read at the size of the dice so far. If that finds none of what rolled in, try all sizes."""
        time_s, spots = shot.glance.time_s, [self.scene.spot(blob) for blob in landed]
        widths = [max(blob.width - 5, 2.5) * 0.85 * self.watch.scale for blob in landed]
        if again and self._eyes.die_size:
            reading = self._eyes.read_again(shot.image)
        else:
            reading = self._eyes.read(shot.image, time_s, widths)
        if self.scene.found.hands:
            return reading, []
        inside = [spot for spot, blob in zip(spots, landed, strict=True) if not blob.at_edge]
        rolled = [
            spot for spot in inside if not self._holds_sure_die(spot, reading) and self._rolled_in(spot)
        ]
        if rolled and not any(self._holds_sure_die(spot, reading) for spot in spots):
            reading = self._eyes.search(shot.image, time_s, widths) or reading
        return reading, rolled

    def _rolled_in(self, spot: Spot) -> bool:
        if not spot.stands_out():
            return False
        journey = arrival(spot, self.watch)
        fresh = journey.way is Way.FREE and journey.time_s > self.ledger.closed_s
        return fresh and rolled_long(spot, journey.time_s, self.watch)

    def _holds_sure_die(self, spot: Spot, reading: Reading) -> bool:
        """One of quite another size doesn't count: the reader will have missed its fellows."""
        usual = self._eyes.die_size or math.inf
        return any(
            self._on(spot, die) and not die.doubt and 0.6 < die.size / usual < 1.6 for die in reading.dice
        )

    def _on(self, spot: Spot, die: Die) -> bool:
        centre = self.watch.now.place(spot.centre, spot.glance)
        return math.dist(centre, self.watch.to_glance((die.x, die.y))) < 1.2 * spot.width

    def _read_opening(self) -> None:
        """The dice that lay there at the start are read late, once their size makes that cheap."""
        if len(self._opening) < 2 or self._eyes.die_size is None:
            return
        (first, shot), self._opening = self._opening, []
        pieces = self._pieces(shot, self._eyes.read(shot.image, shot.glance.time_s))
        lying = [piece for piece in pieces if self._looks_same(piece, first) > 0.9]
        if self.watch.began_moving and self.ledger.closed_s < first.glance.time_s:
            for piece in lying:
                piece.role, piece.rest_s = Role.EARLY, shot.glance.time_s
        self.ledger.pieces += lying

    def _pieces(self, shot: Shot, reading: Reading) -> list[Piece]:
        pieces = []
        for die in reading.dice + reading.maybes:
            spot = Spot(shot.glance, self.watch.to_glance((die.x, die.y)), die.size / self.watch.scale)
            if self.watch.in_area(spot.centre):
                pieces.append(Piece(die, spot, face(shot.image, die), counted=die in reading.dice))
                pieces[-1].reads.append(_with_doubt(die, reading))
        return pieces

    def _at_rest(self, piece: Piece, witness: Shot) -> bool:
        if self.watch.quiet_s >= CALM_S:
            return True
        recent = self.watch.since(self.watch.now.time_s - STILL_S)
        stirred = any(piece.spot.stirred_in(glance, 0.4) for glance in recent)
        return self._looks_same(piece, witness) > (0.96 if stirred else 0.85)

    def _looks_same(self, piece: Piece, witness: Shot) -> float:
        return resemblance(piece.face, witness.image, self._as_in(piece, witness), margin_px=3)

    def _as_in(self, piece: Piece, witness: Shot) -> Die:
        """The piece's die, where the `witness` frame would show it."""
        spot, die, scale = piece.spot, piece.die, self.watch.scale
        x, y = witness.glance.place(spot.centre, spot.glance)
        return replace(die, x=die.x + (x - spot.centre[0]) * scale, y=die.y + (y - spot.centre[1]) * scale)

    def _second_opinion(self, witness: Shot, shot: Shot) -> None:
        """No die is scored on the word of one frame."""
        new = [piece for piece in self.ledger.pieces if piece.role is not Role.OLD]
        once = [piece for piece in new if len(piece.reads) == 1 and piece.spot.glance is shot.glance]
        if all(one.die.confidence >= BEYOND_DOUBT and self._looks_same(one, witness) > 0.95 for one in once):
            for piece in once:  # a frame that looks the same would only be read the same
                piece.reads.append(piece.reads[0])
            return
        reading = self._eyes.read_again(witness.image)
        for piece in once:
            there = self._as_in(piece, witness)
            for die in reading.dice + reading.maybes:
                if math.dist((die.x, die.y), (there.x, there.y)) < SAME_PLACE * die.size:
                    piece.reads.appendleft(_with_doubt(die, reading))
                    break


def _with_doubt(die: Die, reading: Reading) -> Die:
    """The die, doubted also for what is wrong with the whole picture."""
    maybe = Doubt.MAYBE_DIE if die in reading.maybes else None
    return replace(die, doubt=die.doubt or reading.scene_doubt or maybe)
