"""Decides which candidates are dice, whether to be sure of them, and what to say if not."""

from dataclasses import replace

import cv2

from vision.reader.account import Member, account_for
from vision.reader.candidate import Candidate
from vision.reader.faces import Kind
from vision.reader.fusion import probability
from vision.reading import Die, Doubt, Image, Reading

# These are probabilities of being a die. From the first, a thing that is left out is listed as a possible die
# and makes the reading unsure. From the second it is counted, and from the third it needs no question.
SUSPECTED, COUNTED, SURE_DIE = 0.3, 0.5, 0.7
# A plain face is a pattern of several pips whose value is at least this likely.
CLEAR_VALUE = 0.9
# A game's count catches a thing that is no die, but never a wrong value, so the value has to be the surer.
# The first holds if the pip check passed, and the second if it failed.
SURE_VALUE, SURE_UNCHECKED_VALUE = 0.9, 0.98
# A die with a numeral or a logo looks like a key or a tile, so even this chance of one is worth a question.
SUSPECTED_MARKED = 0.15
# So is this chance of being a die, for a thing that has a plain face or is this much like the plain dice.
HINTED, ALIKE = 0.15, 0.5
PLAIN_RIVAL = 0.9  # A die of another size than the rest is worth a question from this confidence.
STACKED = 0.8  # From this probability a die is taken to lie on another.
LEAST_CAUSE = 0.05  # A less likely cause is not named as the reason for a doubt.
CAUSES = {Kind.MARKED: Doubt.UNKNOWN_FACE, Kind.HIDDEN: Doubt.COVERED, Kind.COCKED: Doubt.LEANING}
BLACK, DARK, GLARING = 14, 60, 240  # These are levels of brightness, out of 255.
GLARING_SHARE = 0.02, 0.3  # A face with more of it glaring than this is simply white.
SMALL_PX, LEAST_SHARPNESS = 20, 0.4


def _why_unclear(candidate: Candidate) -> Doubt:
    """This only chooses the advice that goes with a question."""
    face = cv2.cvtColor(candidate.crop[12:-12, 12:-12], cv2.COLOR_BGR2GRAY)
    if face.max() < DARK:
        return Doubt.DARK
    if GLARING_SHARE[0] < (face > GLARING).mean() < GLARING_SHARE[1]:
        return Doubt.GLARE
    if (
        candidate.proposal.size < SMALL_PX
        or cv2.Laplacian(face, cv2.CV_32F).std() < LEAST_SHARPNESS * face.std()
    ):
        return Doubt.BLURRED
    return Doubt.UNCLEAR


def _has_plain_face(candidate: Candidate) -> bool:
    return len(candidate.pips) > 1 and candidate.clarity >= CLEAR_VALUE


def _doubt(candidate: Candidate, is_die: float, shape: tuple[int, ...]) -> Doubt | None:
    # The probabilities are fitted on scenes full of print that mimics a plain face, which real trays are not.
    # So a plain face needs only to be counted, unless it is a two, which any two specks of dust can make.
    telling = _has_plain_face(candidate) and candidate.value > 2
    surely_a_die = is_die >= (COUNTED if telling else SURE_DIE)
    surely_right = candidate.is_right >= (SURE_VALUE if candidate.pips else SURE_UNCHECKED_VALUE)
    if surely_a_die and surely_right and candidate.share(Kind.MARKED) < SUSPECTED_MARKED:
        return Doubt.LEANING if candidate.pose and candidate.pose.stacked > STACKED else None
    place = candidate.proposal
    if min(place.x, place.y, shape[1] - place.x, shape[0] - place.y) < place.size * 0.5:
        return Doubt.CUT_OFF
    causes = {doubt: is_die * candidate.share(kind) for kind, doubt in CAUSES.items()}
    doubt, chance = max({Doubt.MAYBE_DIE: 1 - is_die, **causes}.items(), key=lambda pair: pair[1])
    # A cause is named only if it makes up most of the doubt. Otherwise the picture's quality is blamed.
    main_cause = chance > max((1 - is_die * candidate.is_right) / 2, LEAST_CAUSE)
    return doubt if main_cause else _why_unclear(candidate)


def _die(candidate: Candidate, is_die: float, doubt: Doubt | None) -> Die:
    place, pose = candidate.proposal, candidate.pose
    die = Die(
        candidate.value, place.x, place.y, place.size, is_die * candidate.is_right, doubt, candidate.pips
    )
    return replace(die, slant=pose.slant, slant_error=pose.slant_error) if pose else die


def _is_counted(member: Member) -> bool:
    return member.is_die * sum(map(member.candidate.share, (Kind.PIPS, Kind.COCKED))) >= COUNTED


def _is_suspected(member: Member) -> bool:
    """Whether a reading that left this out could not be sure."""
    candidate = member.candidate
    marked = member.is_die * candidate.share(Kind.MARKED) >= SUSPECTED_MARKED
    whole = member.is_die * (1 - candidate.share(Kind.HIDDEN))
    # Where the floor has the dice's colour, every mark on it is like them.
    hinted = whole >= HINTED and (
        _has_plain_face(candidate) or (member.likeness >= ALIKE and candidate.stands_out)
    )
    # Any corner at the picture's edge looks a little like part of a die, so a part has to be the surer.
    likely = whole >= COUNTED or member.is_die >= SURE_DIE
    return likely or member.is_die * candidate.is_right >= SUSPECTED or marked or hinted


def _judged(member: Member, image: Image) -> Die:
    doubt = _doubt(member.candidate, member.is_die, image.shape)
    return _die(member.candidate, member.is_die, doubt if _is_counted(member) else doubt or Doubt.MAYBE_DIE)


def decide(candidates: list[Candidate], image: Image) -> Reading:
    account = account_for(candidates)
    members = sorted(account.members, key=lambda each: (each.candidate.proposal.x, each.candidate.proposal.y))
    dice = tuple(_judged(member, image) for member in members if _is_counted(member))
    possible = [
        _judged(member, image) for member in members if not _is_counted(member) and _is_suspected(member)
    ]
    possible += [
        _die(rival, probability(rival.die_log_odds), Doubt.MAYBE_DIE)
        for rival in account.rivals
        if rival.confidence >= PLAIN_RIVAL
    ]
    # A black picture is no proof of an empty tray.
    dark = not dice and (image[::24, ::24] >= BLACK).mean() < 0.001
    return Reading(dice, tuple(possible), Doubt.DARK if dark else None)
