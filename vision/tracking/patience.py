"""How long the tracker waits: for the next frame, for the last die, and before it asks."""

from vision.tracking.events import QuestionKind
from vision.tracking.lookout import WITNESS_S, Lookout
from vision.tracking.piece import Role
from vision.tracking.scene import CALM_S
from vision.tracking.strays import HIDDEN_S
from vision.tracking.verdict import LATE_DIE_S, Verdict

# Frames that come sooner are skipped: 30 a second while dice settle, 15 for a hand, 10 at rest.
SETTLING_STEP_S, MOVING_STEP_S, RESTING_STEP_S = 0.024, 0.052, 0.074
SETTLING_MOTION = 3  # die faces that change in one step
DOUBT_S = 0.33  # read on for so long before asking; dice may be snatched up at 0.45 s
SHORT_COUNT_S = 0.45  # and so long for a missing die: one read may overlook one of a touching row
PLACED_S = 0.4
REREAD_S = 1.0  # while a die is in question, in case the light or the focus gets better


def step_s(lookout: Lookout, settling: bool) -> float:
    watch = lookout.watch
    if watch.quiet_s >= CALM_S and not watch.shaky:
        return RESTING_STEP_S
    nearly_still = settling and watch.moved_px < SETTLING_MOTION * lookout.die_px**2
    return SETTLING_STEP_S if nearly_still else MOVING_STEP_S


def still_tumbling(lookout: Lookout, expected: int | None) -> bool:
    """A hand that comes for the dice has bits that seem to tumble, and must not hold up a whole roll."""
    if not (lookout.strays.rolling or lookout.scene.tumbling):
        return False
    watch = lookout.watch
    rests = [piece.rest_s for piece in lookout.ledger.pieces if piece.role is Role.THROWN]
    whole_roll = len(rests) == expected and watch.now.time_s - max(rests, default=0) >= CALM_S
    found, known = lookout.scene.found, [piece.spot for piece in lookout.ledger.pieces]
    one_more = any(
        not found.touches_hand(spot.centre, 2 * spot.width) and not any(map(spot.holds, known))
        for spot in lookout.strays.rolling
    )
    return one_more or not (whole_roll and (found.hands or watch.shaky))


def reread_due(verdict: Verdict, lookout: Lookout, time_s: float) -> bool:
    if verdict.kind is QuestionKind.TOO_FEW and time_s - verdict.rest_s < SHORT_COUNT_S:
        return time_s - lookout.scene.looked.time_s >= WITNESS_S
    doubtful = [piece for piece in verdict.pieces if not (piece.certain or piece.hidden)]
    eager = any(len(piece.reads) < 5 for piece in doubtful) and time_s - verdict.rest_s < 1
    eager |= any(piece.fingered for piece in doubtful) and not lookout.scene.found.hands
    return bool(doubtful) and time_s - lookout.scene.looked.time_s >= (WITNESS_S if eager else REREAD_S)


def ripe(verdict: Verdict, lookout: Lookout, expected: int | None) -> bool:
    """Whether waiting longer is unlikely to change the verdict."""
    found, quiet_s = lookout.scene.found, lookout.watch.quiet_s
    age_s = lookout.watch.now.time_s - verdict.rest_s
    if not verdict.pieces:  # what the reader can't read may be bits of a hand the colour of the table
        return quiet_s >= CALM_S
    if expected is None and age_s < HIDDEN_S and lookout.scene.hand_may_hide(verdict.rest_s):
        return False
    if expected is None and (lookout.scene.busy or found.tumbling) and not found.hands and age_s < HIDDEN_S:
        return False  # the hand has just bared something, or its fingertips are still leaving
    if verdict.by_hand:
        held = any(found.touches_hand(piece.spot.centre, piece.spot.width) for piece in verdict.pieces)
        if held or age_s < PLACED_S or (found.hands and quiet_s < CALM_S):
            return False
    if age_s < HIDDEN_S and any(piece.fingered and not piece.certain for piece in verdict.pieces):
        return False  # it may be plain once the hand has gone
    if verdict.kind is QuestionKind.TOO_FEW and not lookout.strays.unread:
        return age_s > LATE_DIE_S and (quiet_s > CALM_S or age_s > 2 * LATE_DIE_S)
    return age_s >= (DOUBT_S if verdict.kind in (QuestionKind.UNCLEAR, QuestionKind.TOO_FEW) else WITNESS_S)
