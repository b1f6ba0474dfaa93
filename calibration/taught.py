"""Reads the faces that a user has taught, among what the networks found and what they dismissed."""

import math
from collections.abc import Sequence
from dataclasses import replace
from statistics import median

from calibration.faces import Face
from calibration.fitted import fitted
from calibration.patches import DIE_PX
from calibration.templates import FaceMatch, Template, TemplateSet
from vision.reader.fusion import Evidence, log_odds, probability, weigh
from vision.reader.verdict import SUSPECTED
from vision.reading import Die, Doubt, Image, Reading

COUNTED, SURE = 0.5, 0.9  # From the first probability a match counts as a die; from the second, unasked.
# A match needs this many votes, and this probability, to overrule networks that are confident.
VOTES_TO_OVERRULE, SURE_TO_OVERRULE = 3, 0.99
STANDING_DOUBTS = (Doubt.LEANING, Doubt.CUT_OFF)  # Knowing the face does not make such a die a fair roll.
# In die widths: nearer than the first is on a die's face, and nearer than the second may be on its side.
ON_FACE, ON_SIDE = 0.5, 0.85
SIZE_RATIO = 1.5  # The dice of one picture differ in size by less than this.
# A doubtful face that matches less well than this is looked at again, at these shares of its size.
WELL_MATCHED, OTHER_SIZES = 0.97, (1.12, 0.89)


def with_taught_faces(
    templates: TemplateSet, image: Image, reading: Reading, proposals: Sequence[Die] = ()
) -> Reading:
    """`reading`, with the taught faces counted. `proposals` are all the places where a die may be.

    A doubt goes away only when a taught face explains it.
    """
    found = reading.dice + reading.possible_dice
    faces = {die: best_view(templates, image, die) for die in found}
    known = {die: taught for die in found if (taught := recognise(templates, die, faces[die]))}
    dice = [known.get(die, die) for die in found if die in known or die in reading.dice]
    possible = [die for die in reading.possible_dice if die not in known]
    taught_dice = list(known.values())
    for proposal in proposals:
        unread = [die for die in dice + possible if die not in taught_dice and _is_unread(die)]
        settled = [die for die in dice + possible if die not in unread]
        if not _may_be_missed(proposal, settled, unread):
            continue
        face = best_view(templates, image, proposal)
        if taught := recognise(templates, proposal, face):
            dice.append(taught)
            taught_dice.append(taught)
        elif all(_gap(proposal, die) >= ON_FACE for die in unread) and _is_suspected(
            templates, proposal, face
        ):
            possible.append(proposal)

    def is_explained(die: Die) -> bool:
        """Whether it is a taught die as the networks saw it, or a piece of its logo."""
        return (
            die not in taught_dice
            and _is_unread(die)
            and any(_gap(die, each) < ON_FACE and die.size < SIZE_RATIO * each.size for each in taught_dice)
        )

    return replace(
        reading,
        dice=tuple(sorted((die for die in dice if not is_explained(die)), key=lambda die: die.x)),
        possible_dice=tuple(die for die in possible if not is_explained(die)),
    )


def best_view(templates: TemplateSet, image: Image, die: Die) -> Face:
    """The finder places a logo less exactly than pips, and the ink that falls outside its face is lost."""
    face = Face.of(image, die)
    if not _is_unread(die):
        return face
    match = templates.classify(face)
    if match.probability >= WELL_MATCHED if match else not templates.bank.nearest(face):
        return face
    right, down = (offset * die.size / DIE_PX for offset in face.middle_px)
    places = (replace(die, x=die.x + right, y=die.y + down, size=die.size * share) for share in OTHER_SIZES)
    views = [Face.of(image, place) for place in places]
    matches = zip([face, *views], [match, *map(templates.classify, views)], strict=True)
    matched = {view: each for view, each in matches if each}
    # Views that disagree on the value settle nothing.
    if len({each.value for each in matched.values()}) != 1:
        return face
    return max(matched, key=lambda view: matched[view].probability)


def recognise(templates: TemplateSet, die: Die, face: Face, without: Template | None = None) -> Die | None:
    """`die` as the templates read it, or None if they add nothing to what the networks said."""
    match = templates.classify(face, without)
    if match is None or (die.doubt is None and match.value == die.value):
        return None
    confidence = _confidence(die, face, match)
    if confidence < (COUNTED if die.doubt else SURE):
        return None
    overrules = len(match.voters) >= VOTES_TO_OVERRULE and match.probability >= SURE_TO_OVERRULE
    if match.value != die.value and (die.doubt is None or die.confidence >= SURE) and not overrules:
        return replace(die, confidence=0.5, doubt=die.doubt or Doubt.UNCLEAR)
    doubt = None if confidence >= SURE else Doubt.UNCLEAR
    if die.doubt in STANDING_DOUBTS:  # Only the networks can judge whether it lies flat and whole.
        confidence, doubt = min(confidence, die.confidence), die.doubt
    pips = die.pips if match.value == die.value else ()
    return replace(die, value=match.value, confidence=confidence, doubt=doubt, pips=pips)


def die_evidence(die: Die, face: Face, match: FaceMatch) -> Evidence:
    """The evidence that what matches is a die. Every speck and washer has the ink of a one."""
    taught = [template.face for template in match.voters]
    return {
        "other_contrast": abs(math.log(face.contrast / median(each.contrast for each in taught))),
        # An outline that is stronger than the templates' is only another floor, or a shadow.
        "weaker_outline": max(math.log(median(each.outline for each in taught) / face.outline), 0),
        # Dirt and print may have the ink of a few pips or of a numeral, but hardly that of an intricate logo.
        "detail": math.log(median(each.detail for each in taught)),
        # Clutter seldom matches closely, unless the face is a plain spot.
        "close_match": log_odds(match.probability) * (1 - face.roundness**4),
        "dismissed": die.doubt is Doubt.MAYBE_DIE,
    }


def _confidence(die: Die, face: Face, match: FaceMatch) -> float:
    return match.probability * probability(weigh(fitted()["is_die"], die_evidence(die, face, match)))


def _is_suspected(templates: TemplateSet, die: Die, face: Face) -> bool:
    """Whether a reading that left this out could not be sure."""
    match = templates.classify(face)
    return match is not None and _confidence(die, face, match) >= SUSPECTED


def _is_unread(die: Die) -> bool:
    """Whether the networks made nothing of its face, so that a taught face may take its place."""
    return die.doubt not in (None, *STANDING_DOUBTS) and die.confidence < SURE


def _may_be_missed(proposal: Die, settled: Sequence[Die], unread: Sequence[Die]) -> bool:
    """Whether a proposal may be a die of its own, and not a side, a pip or a cluster of the others."""
    sizes = [die.size for die in settled if not die.doubt]
    return (
        (not sizes or 1 / SIZE_RATIO < proposal.size / median(sizes) < SIZE_RATIO)
        and all(_gap(proposal, die) >= ON_SIDE for die in settled)
        and not any(ON_FACE <= _gap(proposal, die) < ON_SIDE for die in unread)
        and not any(_gap(proposal, die) < ON_FACE and die.size > SIZE_RATIO * proposal.size for die in unread)
    )


def _gap(die: Die, other: Die) -> float:
    """In widths of the larger of the two."""
    return math.hypot(die.x - other.x, die.y - other.y) / max(die.size, other.size)
