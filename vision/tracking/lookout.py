"""Read the frames that are worth it, and enter their dice in the ledger."""

import math
from collections import deque
from dataclasses import replace
from functools import partial

from vision.reading import Die, Doubt, Image, Reading
from vision.tracking.eyes import Eyes, face
from vision.tracking.heap import is_stacked, overlooked
from vision.tracking.journey import Spot
from vision.tracking.ledger import Ledger
from vision.tracking.matching import SAME_PLACE
from vision.tracking.past import Past
from vision.tracking.piece import Piece, Role
from vision.tracking.scene import BLIND_S, CALM_S, Scene
from vision.tracking.shot import Shot
from vision.tracking.strays import Strays
from vision.tracking.survey import STILL_S
from vision.tracking.watch import Watch

WITNESS_S = 0.06  # a die is at rest if it looked the same at least this long ago
BEYOND_DOUBT = 0.95


class Lookout:
    """All that the tracker knows from one run of frames of one size."""

    def __init__(self, eyes: Eyes, image: Image, time_s: float) -> None:
        self.watch = Watch(image, time_s)
        self.scene, self._past = Scene(self.watch), Past(Shot(image, self.watch.now))
        self.ledger = Ledger(self.watch, self.scene, self._past)
        self.strays = Strays(self.watch, self.scene, self.ledger)
        self.uncounted = False  # no count will show that a die was overlooked
        self.sight: tuple[Image, Reading] | None = None
        self._eyes = eyes
        self._shots = deque([self._past.first])  # from the witness to the newest
        self._opening = list(self._shots)  # the first two, until they are read

    @property
    def image(self) -> Image:
        return self._shots[-1].image

    @property
    def die_px(self) -> float:
        """A die's width in a glance; until one has been read, that of the usual rig."""
        # Were it far too wide, real dice would pass for specks, and nothing would ever correct it.
        size, side = self._eyes.die_size, min(self.watch.now.tone.shape)
        return min(size / self.watch.scale, side / (5 if self._eyes.proven else 9)) if size else side / 14

    def close(self, time_s: float) -> None:
        """Everything that lay still by `time_s` is old."""
        self.ledger.close(time_s)
        self.strays.close()
        if time_s >= self.watch.now.time_s:
            self._past.note_closed(self._shots[-1])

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
        reread |= bool(self.strays.rolling) and time_s - scene.looked.time_s >= STILL_S
        scene.follow(self.die_px, needed=reread and not scene.found.tumbling)
        if scene.tumbled_s > tumbled_s + BLIND_S:
            self._eyes.hurry()
        if scene.found is not found:
            self._note_emptied()
        if watch.frozen and watch.quiet_s < CALM_S:
            return
        if reread and not scene.found.tumbling:
            self._look(again=True)
        elif scene.look_due():
            if scene.only_emptied() and not self.strays.unread:
                self.ledger.review()
                self._mark_looked()
            else:
                self._look()
        self.strays.note_time(self.die_px)

    def look_last(self) -> None:
        """No more frames will come."""
        unsettled = self.strays.rolling or (self.scene.stirred and len(self.watch.history) > 1)
        if unsettled and self.scene.looked is not self.watch.now:
            self.scene.resurvey(self.die_px)
            if self.strays.rolling or not self.scene.only_emptied():
                self._look()

    def _note_emptied(self) -> None:
        """Old dice are struck off as they go: the next throw may land in the very same places."""
        spots = [self.scene.spot(blob) for blob in self.scene.found.emptied]
        old = [piece for piece in self.ledger.pieces if piece.role is Role.OLD and not piece.printed]
        self.ledger.note_departures([one for one in old if any(spot.holds(one.spot) for spot in spots)])

    def _look(self, again: bool = False) -> None:
        witness, shot = self._shots[0], self._shots[-1]
        reading, rolled = self._read(shot, again)
        self._read_opening()
        reading = self._search_heap(shot, reading, always=self.uncounted and self.scene.tumbling)
        seen = self._pieces(shot, reading)
        at_rest = [piece for piece in seen if self._at_rest(piece, witness)]
        self.ledger.update(at_rest, shot.image)
        self.strays.note_look(seen, at_rest, rolled)
        self._second_opinion(witness, shot)
        self._find_leaning(shot)
        self.sight = shot.image, reading
        self._mark_looked()

    def _mark_looked(self) -> None:
        self.scene.mark_looked()
        if not self.scene.found.hands and self.watch.quiet_s > 0:
            self._past.note_calm(self._shots[-1])
            self.ledger.absent.in_hand.clear()

    def _read(self, shot: Shot, again: bool) -> tuple[Reading, list[Spot]]:
        """Read at the size of the dice so far. If that finds none of what rolled in, try all sizes."""
        landed = self.scene.landed(self.die_px)
        time_s, spots = shot.glance.time_s, [self.scene.spot(blob) for blob in landed]
        widths = [max(blob.width - 5, 2.5) * 0.85 * self.watch.scale for blob in landed]
        if again and self._eyes.die_size:
            reading = self._eyes.read_again(shot.image)
        else:
            reading = self._eyes.read(shot.image, time_s, widths)
        if self.scene.found.hands:
            return reading, []
        inside = [spot for spot, blob in zip(spots, landed, strict=True) if not blob.at_edge]
        sure = [self._spot(shot, die) for die in reading.dice if self._eyes.is_usual(die)]
        read = [spot for spot in spots if any(spot.holds(die) and die.width < 2 * spot.width for die in sure)]
        rolled = [spot for spot in inside if spot not in read and self.strays.rolled_in(spot)]
        unproven = not self._eyes.proven and any(spot.stands_out() for spot in inside)
        if (rolled or unproven) and not read:
            reading = self._eyes.search(shot.image, time_s, widths) or reading
        return reading, rolled

    def _search_heap(self, shot: Shot, reading: Reading, always: bool) -> Reading:
        """Read more closely if something like a die has landed among those that were found."""

        def gap(found: Reading) -> Spot | None:
            dice = [(self._spot(shot, die), die.slant) for die in found.dice + found.maybes]
            return None if self.scene.found.hands else overlooked(dice, self.scene.backdrop.glance)

        spot = gap(reading)
        if (spot or always) and len((closer := self._eyes.read_closer(shot.image)).dice) > len(reading.dice):
            reading, spot = closer, gap(closer)
        self.strays.overlooked = spot is not None and self.strays.rolled_in(spot)
        return reading

    def _read_opening(self) -> None:
        """The dice that lay there at the start are read late, once their size makes that cheap."""
        if len(self._opening) < 2 or self._eyes.die_size is None:
            return
        (first, shot), self._opening = self._opening, []
        pieces = self._pieces(shot, self._eyes.read(shot.image, shot.glance.time_s))
        lying = [one for one in pieces if first.likeness_of(one) > 0.9 and not self._past.seen_bare(one.spot)]
        if self.watch.began_moving and self.ledger.closed_s < first.glance.time_s:
            for piece in lying:
                piece.role, piece.rest_s = Role.EARLY, shot.glance.time_s
        self.ledger.pieces += lying

    def _spot(self, shot: Shot, die: Die) -> Spot:
        return Spot(shot.glance, self.watch.to_glance((die.x, die.y)), die.size / self.watch.scale)

    def _pieces(self, shot: Shot, reading: Reading) -> list[Piece]:
        pieces = []
        for die in reading.dice + reading.maybes:
            spot = self._spot(shot, die)
            if self.watch.in_area(spot.centre):
                piece = Piece(
                    _with_doubt(die, reading), spot, face(shot.image, die), counted=die in reading.dice
                )
                piece.reads.append(piece.die)
                piece.fingered = self.scene.found.touches_hand(spot.centre, spot.width)
                pieces.append(piece)
        return pieces

    def _at_rest(self, piece: Piece, witness: Shot) -> bool:
        if self.watch.quiet_s >= CALM_S:
            return True
        recent = self.watch.since(self.watch.now.time_s - STILL_S)
        stirred = any(piece.spot.stirred_in(glance, 0.4) for glance in recent)
        return witness.likeness_of(piece) > (0.96 if stirred else 0.85)

    def _second_opinion(self, witness: Shot, shot: Shot) -> None:
        """No die is scored on the word of one frame."""
        new = [piece for piece in self.ledger.pieces if piece.role is not Role.OLD]
        once = [piece for piece in new if len(piece.reads) == 1 and piece.spot.glance is shot.glance]
        if all(one.die.confidence >= BEYOND_DOUBT and witness.likeness_of(one) > 0.95 for one in once):
            for piece in once:  # a frame that looks the same would only be read the same
                piece.reads.append(piece.reads[0])
            return
        reading = self._eyes.read_again(witness.image)
        for piece in once:
            there = witness.die_of(piece)
            for die in reading.dice + reading.maybes:
                if math.dist((die.x, die.y), (there.x, there.y)) < SAME_PLACE * die.size:
                    piece.reads.appendleft(_with_doubt(die, reading))
                    break

    def _find_leaning(self, shot: Shot) -> None:
        real = (
            one for one in self.ledger.pieces if one.counted and (one.brought or one.role is not Role.OLD)
        )
        lying = {piece: piece.best for piece in real}
        new = [piece for piece in lying if piece.role is not Role.OLD]
        self._eyes.floor.check_camera([lying[piece] for piece in new], shot.image.shape)
        for piece in (one for one in new if one.spot.glance is shot.glance):
            stacked = is_stacked(piece, [one for one in new if one is not piece])
            others = [die for one, die in lying.items() if one is not piece]
            wall = partial(self._past.wall_behind, piece)
            piece.leans = stacked or self._eyes.floor.leans(lying[piece], others, shot.image.shape, wall)


def _with_doubt(die: Die, reading: Reading) -> Die:
    """The die, doubted also for what is wrong with the whole picture. Its slant is for the floor to judge."""
    own = None if die.odd_slant else die.doubt
    maybe = Doubt.MAYBE_DIE if die in reading.maybes else None
    return replace(die, doubt=own or reading.scene_doubt or maybe)
