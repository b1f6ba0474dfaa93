"""Decide which frames are worth reading, read them, and enter their dice in the ledger."""

import math
from collections import deque
from dataclasses import dataclass, replace

import cv2

from vision.reading import Die, Doubt, Image, Point, Reading
from vision.tracking.eyes import Eyes, face, resemblance
from vision.tracking.glance import Glance, changes
from vision.tracking.journey import Spot, Way, arrival, rolled_long
from vision.tracking.ledger import SAME_PLACE, Ledger
from vision.tracking.piece import Piece, Role
from vision.tracking.survey import STILL_S, Blob, Survey, survey
from vision.tracking.watch import Watch

WITNESS_S = 0.06  # a die is at rest if it looked the same at least this long ago
BEYOND_DOUBT = 0.95
CALM_S = 0.3  # with nothing landed, a pause this long is worth a look
HAND_STAYS_S = 3.0  # anything that lies still so long is part of the table
HAND_MOTION = 15  # die faces that change in one step, which is more than five dice manage
BLIND_S = 1.5  # the longest time without a look while things move
RESTLESS_S = 6.0  # no die spins so long: it is a blinking light, or something beside the tray


@dataclass(frozen=True, eq=False)
class Shot:
    image: Image
    glance: Glance


class Lookout:
    """All that the tracker knows from one run of frames of one size."""

    def __init__(self, eyes: Eyes, image: Image, time_s: float) -> None:
        self.eyes, self.watch = eyes, Watch(image, time_s)
        self.ledger = Ledger(self.watch)
        self.scene = Survey()
        self.sight: tuple[Image, Reading] | None = None
        self.rolling = False  # the last look found a die that was not at rest
        self.unread: list[Spot] = []  # things that rolled in, which the reader takes for no die
        self.tumbled_s = -math.inf
        self._shots = deque([Shot(image, self.watch.now)])
        self._opening: tuple[Shot, Shot] | None = None
        self._backdrop = self.looked = self.watch.now
        self._surveyed_s = time_s
        self._restless: list[tuple[Point, float, float]] = []  # place, first and last time it stirred

    @property
    def die_px(self) -> float:
        """A die's width in a glance; until one has been read, that of the usual rig."""
        size = self.eyes.die_size
        return size / self.watch.scale if size else min(self.watch.now.tone.shape) / 14

    @property
    def busy(self) -> bool:
        """A die may still be moving, or has landed and is not yet read."""
        unread_tumble = self.tumbled_s > max(self.looked.time_s, self.watch.now.time_s - CALM_S)
        return self.rolling or unread_tumble or any(not blob.at_edge for blob in self.scene.tumbling)

    def close(self, time_s: float) -> None:
        """Everything that lay still by `time_s` is old."""
        self.ledger.close(time_s)
        self.unread = []

    def look_last(self) -> None:
        """No more frames will come."""
        if self.looked is not self.watch.now:
            self._survey()
            self.look()

    def take(self, image: Image, time_s: float, grey: Image | None) -> None:
        watch, shots = self.watch, self._shots
        watch.take(image, time_s, grey)
        shots.append(Shot(image, watch.now))
        opening = shots[0].glance is watch.first
        while len(shots) > 2 and time_s - shots[1].glance.time_s >= WITNESS_S:
            shots.popleft()
        if opening and shots[0].glance is watch.first and time_s - watch.first.time_s >= WITNESS_S:
            self._opening = shots[0], shots[-1]
        if self._survey_due():
            self._survey()

    def look_due(self) -> bool:
        watch, scene = self.watch, self.scene
        if watch.frozen and watch.quiet_s < CALM_S:
            return False
        unseen_s = watch.now.time_s - self.looked.time_s
        if self.rolling and not scene.tumbling:
            return unseen_s >= STILL_S
        if watch.moved_s <= self.looked.time_s - STILL_S or self._surveyed_s < watch.now.time_s:
            return False
        if scene.tumbling:
            # What seems to tumble may be only a sleeve or a shaky edge, so don't wait for it for ever.
            patience_s = CALM_S if scene.hands or watch.shaky else BLIND_S
            return unseen_s >= patience_s and self._landed_for(patience_s)
        if self._fresh(scene.landed) and (not scene.hands or self._landed_for(0)):
            return True
        if watch.quiet_s >= (2 * CALM_S if scene.hands else CALM_S):
            return self._worth_reading()
        return unseen_s >= BLIND_S and self._moved_for(BLIND_S)

    def look(self) -> None:
        """Read the newest frame, and an earlier one too if dice may be scored from it."""
        watch, (witness, shot) = self.watch, (self._shots[0], self._shots[-1])
        landed = self._fresh(self.scene.landed)
        if not (landed or self.scene.hands):  # the players may have changed to far smaller dice
            landed = self._fresh(survey(watch, self._backdrop, self.die_px / 3).landed)
        widths = [max(blob.width - 2, 2) * 0.8 * watch.scale for blob in landed]
        reading = self.eyes.read(shot.image, shot.glance.time_s, widths)
        unread = self._unread(landed, reading)
        if unread and not self.scene.hands and not self._explains_any(reading, landed):
            reading = self.eyes.search(shot.image, shot.glance.time_s, urgent=True) or reading
            unread = self._unread(landed, reading)
        self._read_opening()
        seen = self._pieces(shot, reading)
        at_rest = [piece for piece in seen if self._at_rest(piece, witness)]
        for piece in at_rest:  # a second frame that looks the same would only be read the same
            if piece.reads[0].confidence >= BEYOND_DOUBT and self._looks_same(piece, shot, witness) > 0.95:
                piece.reads.append(piece.reads[0])
        self.rolling = any(piece.counted and piece not in at_rest for piece in seen)
        self.ledger.update(at_rest, shot.image)
        self._second_opinion(witness, shot)
        kept = [spot for spot in self.unread if spot.shows_in(watch.now)]
        self.unread = [spot for spot in kept + unread if not any(self._on(spot, piece.die) for piece in seen)]
        self.sight = shot.image, reading
        self._seen_all()

    def _seen_all(self) -> None:
        self.looked = self.watch.now
        if not self.scene.hands:
            self._backdrop = self.watch.now
            self.ledger.hand_left()

    def _moved_for(self, seconds: float) -> bool:
        moving = self.watch.since(self.looked.time_s)
        return bool(moving) and self.watch.moved_s - moving[0].time_s >= seconds

    def _landed_for(self, seconds: float) -> bool:
        """Whether something that rolled in has lain unread for so long."""
        now = self.watch.now
        journeys = (arrival(self._spot(blob), self.watch) for blob in self._fresh(self.scene.landed))
        return any(one.way is Way.FREE and now.time_s - one.time_s >= seconds for one in journeys)

    def _spot(self, blob: Blob) -> Spot:
        return Spot(self.watch.now, blob.centre, max(0.7 * blob.width, 3))

    def _survey_due(self) -> bool:
        watch = self.watch
        now_s = watch.now.time_s
        came_to_rest = watch.quiet_s >= STILL_S > self._surveyed_s - watch.moved_s
        if came_to_rest:
            return True
        if watch.moved_s <= self.looked.time_s - STILL_S:
            return now_s - self._surveyed_s >= HAND_STAYS_S
        only_a_hand = watch.moved_px > HAND_MOTION * self.die_px**2 or (
            self.scene.hands and not self.scene.landed
        )
        relaxed = (
            only_a_hand and now_s - self.tumbled_s > CALM_S
        ) or watch.moved_s < self._surveyed_s - STILL_S
        return now_s - self._surveyed_s >= (2 * STILL_S if relaxed else STILL_S)

    def _survey(self) -> None:
        watch = self.watch
        now_s = self._surveyed_s = watch.now.time_s
        if watch.quiet_s >= HAND_STAYS_S:
            self._backdrop = watch.now
        scene = self.scene = survey(watch, self._backdrop, self.die_px)
        self._restless = [entry for entry in self._restless if now_s - entry[2] < 2.0]
        scene.tumbling = [blob for blob in scene.tumbling if not self._is_restless(blob)]
        if any(not blob.at_edge for blob in scene.tumbling):
            if now_s - self.tumbled_s > BLIND_S and self.eyes.die_size is None:
                self.eyes.hurry()
            self.tumbled_s = now_s

    def _is_restless(self, blob: Blob) -> bool:
        now_s = self.watch.now.time_s
        for index, (place, first_s, _) in enumerate(self._restless):
            if math.dist(place, blob.centre) < self.die_px:
                self._restless[index] = place, first_s, now_s
                return now_s - first_s > RESTLESS_S
        self._restless.append((blob.centre, now_s, now_s))
        return False

    def _fresh(self, blobs: list[Blob]) -> list[Blob]:
        """Those that the last look did not already show."""
        spots = ((blob, Spot(self.watch.now, blob.centre, blob.width)) for blob in blobs)
        return [blob for blob, spot in spots if not spot.shows_in(self.looked)]

    def _worth_reading(self) -> bool:
        """A hand that only passed, or only took known dice away, needs no reading."""
        scene, now = self.scene, self.watch.now
        if scene.hands or self.tumbled_s > self.looked.time_s or scene.landed:
            return True
        mask = changes(now, self.looked.aligned(now))
        for blob in scene.emptied:
            mask[now.window(blob.centre, blob.width)] = 0
        if cv2.countNonZero(mask) > min(0.2 * self.die_px**2, 20):
            return True
        self.ledger.note_departures()
        self._seen_all()
        return False

    def _unread(self, landed: list[Blob], reading: Reading) -> list[Spot]:
        spots = [self._spot(blob) for blob in landed if not blob.at_edge]
        bare = [
            spot for spot in spots if not any(self._on(spot, die) for die in reading.dice + reading.maybes)
        ]
        journeys = [(spot, arrival(spot, self.watch)) for spot in bare if spot.stands_out()]
        return [
            spot
            for spot, journey in journeys
            if journey.way is Way.FREE and rolled_long(spot, journey.time_s, self.watch)
        ]

    def _explains_any(self, reading: Reading, landed: list[Blob]) -> bool:
        spots = [Spot(self.watch.now, blob.centre, blob.width) for blob in landed]
        return any(self._on(spot, die) for spot in spots for die in reading.dice if not die.doubt)

    def _on(self, spot: Spot, die: Die) -> bool:
        centre = self.watch.now.place(spot.centre, spot.glance)
        return math.dist(centre, self.watch.to_glance((die.x, die.y))) < 1.2 * spot.width

    def _read_opening(self) -> None:
        """The dice that lay there at the start are read late, once their size makes that cheap."""
        if self._opening is None or self.eyes.die_size is None:
            return
        (first, shot), self._opening = self._opening, None
        pieces = self._pieces(shot, self.eyes.read(shot.image, shot.glance.time_s))
        lying = [piece for piece in pieces if self._looks_same(piece, shot, first) > 0.9]
        mid_throw = any(piece.counted and piece not in lying for piece in pieces)
        if mid_throw and self.ledger.closed_s < first.glance.time_s:
            for piece in lying:  # these may be the first dice of the throw to stop
                piece.role, piece.rest_s = Role.MOVED, shot.glance.time_s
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
        return self._looks_same(piece, self._shots[-1], witness) > (0.96 if stirred else 0.85)

    def _looks_same(self, piece: Piece, shot: Shot, witness: Shot) -> float:
        return resemblance(piece.face, witness.image, self._carried(piece, shot, witness), margin_px=2)

    def _carried(self, piece: Piece, shot: Shot, witness: Shot) -> Die:
        """The piece's die, where the `witness` frame would show it."""
        (x, y), (now_x, now_y) = witness.glance.place(piece.spot.centre, shot.glance), piece.spot.centre
        die, scale = piece.die, self.watch.scale
        return replace(die, x=die.x + (x - now_x) * scale, y=die.y + (y - now_y) * scale)

    def _second_opinion(self, witness: Shot, shot: Shot) -> None:
        once = [
            piece
            for piece in self.ledger.pieces
            if piece.role in (Role.THROWN, Role.PLACED)
            and len(piece.reads) == 1
            and piece.spot.glance is shot.glance
        ]
        if not once or witness is shot:
            return
        reading = self.eyes.read(witness.image, shot.glance.time_s)
        for piece in once:
            there = self._carried(piece, shot, witness)
            for die in reading.dice + reading.maybes:
                if math.dist((die.x, die.y), (there.x, there.y)) < SAME_PLACE * die.size:
                    piece.reads.appendleft(_with_doubt(die, reading))
                    break


def _with_doubt(die: Die, reading: Reading) -> Die:
    """The die, doubted also for what is wrong with the whole picture."""
    maybe = Doubt.MAYBE_DIE if die in reading.maybes else None
    return replace(die, doubt=die.doubt or reading.scene_doubt or maybe)
