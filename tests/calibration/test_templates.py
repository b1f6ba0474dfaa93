"""Teaching dice, and surviving a teacher's mistakes."""

from dataclasses import replace

import pytest

from calibration.corrections import learn_acceptance, learn_correction
from calibration.faces import Face
from calibration.patches import cut_face
from calibration.taught import with_taught_faces
from calibration.teaching import Teaching
from calibration.templates import MAX_PER_FACE, Template, TemplateSet
from pi.errors import DicecamError
from pi.language.calibration import worded, worded_errors
from tests.support.rigs import laid, taught, unknown
from vision.reading import Doubt, Reading
from vision.simulator import ODD_STYLES, STYLES, Rig, SimTable

ALL_FACES = [1, 2, 3, 4, 5, 6]


@pytest.fixture
def table():
    return SimTable(Rig(tilt_deg=20), ODD_STYLES["numerals"])


def read(templates, table, values):
    """The values that the templates are sure of; None where the player would be asked."""
    image, dice = laid(table, values)
    matches = (templates.classify(Face.of(image, die)) for die in dice)
    return [match and match.value for match in matches]


def correct(templates, table, really, said):
    image, dice = laid(table, really)
    return learn_correction(templates, image, unknown(dice), said, in_order=True)


def show(teaching, table, face, really):
    image, dice = laid(table, really)
    return teaching.show(face, image, Reading(possible_dice=unknown(dice)))


@pytest.mark.parametrize("style", ODD_STYLES)
def test_taught_faces_are_read_at_any_turn(style):
    table = SimTable(Rig(tilt_deg=20), ODD_STYLES[style])
    assert read(taught(table), table, ALL_FACES * 2) == ALL_FACES * 2


def test_faces_that_were_not_taught_are_not_guessed(table):
    assert read(taught(table, faces=[5, 2]), table, ALL_FACES * 3) == [None, 2, None, None, 5, None] * 3


def test_templates_say_nothing_wrong_of_other_dice(table):
    templates, table.style = taught(table), STYLES["ivory"]
    assert read(templates, table, ALL_FACES * 2) == [None] * 12


def test_one_correction_decides_nothing_and_a_second_teaches(table):
    templates = correct(TemplateSet(), table, [4, 4], [4, 4])
    assert read(templates, table, [4]) == [None]
    assert read(correct(templates, table, [4], [4]), table, [4, 3]) == [4, None]


def test_one_mistaken_correction_changes_no_reading(table):
    templates = correct(taught(table), table, [3, 3, 3], [5, 5, 5])
    assert read(templates, table, ALL_FACES) == ALL_FACES


def test_a_mistaken_first_correction_is_outvoted(table):
    templates = TemplateSet()
    for said in (5, 3, 3):
        templates = correct(templates, table, [3], [said])
    assert read(templates, table, [3, 5]) == [3, None]


def test_a_face_that_is_disputed_twice_is_asked_about_again(table):
    templates = correct(correct(taught(table), table, [3], [5]), table, [3], [5])
    assert read(templates, table, [3, 5]) == [None, 5]


def test_two_false_mends_of_plain_pips_are_undone_by_accepting_the_true_value_twice():
    table, templates = SimTable(), TemplateSet()
    for _ in range(2):
        templates = correct(templates, table, [2], [6])
    for doubt in (Doubt.UNCLEAR, Doubt.UNCLEAR, None):
        image, (truth,) = laid(table, [2])
        said = Reading((replace(truth, pips=((0, 0), (1, 1))),))
        (die,) = with_taught_faces(templates, image, said).dice
        assert (die.value, die.doubt) == (2, doubt)
        templates = learn_acceptance(templates, image, [die])


def test_mending_a_die_again_replaces_what_was_said(table):
    image, dice = laid(table, [4])
    templates = TemplateSet()
    for said, kept in ((5, [5]), (4, [4]), (1, [])):  # 1 is what the reader had guessed
        templates = learn_correction(templates, image, unknown(dice), [said], in_order=True)
        assert [template.value for template in templates.accepted] == kept


@pytest.mark.parametrize(
    ("doubtful", "typed", "learned"),
    [(1, [6, 4, 2], [4]), (1, [6, 4, 3], []), (2, [6, 4, 2], []), (1, [4, 2], []), (1, [6, 9, 2], [])],
)
def test_typed_values_teach_only_what_follows_from_them(table, doubtful, typed, learned):
    image, dice = laid(table, [4, 2, 6])
    templates = learn_correction(
        TemplateSet(), image, unknown(dice[:doubtful]) + dice[doubtful:], typed, in_order=False
    )
    assert [template.value for template in templates.accepted] == learned


def test_a_lesson_that_reads_the_stored_templates_worse_is_not_kept(table):
    templates = taught(table, faces=[2, 3])
    image, dice = laid(table, [2, 2, 2, 2])
    muddled = [Template(5 + n % 2, cut_face(image, die), 100 + n, shown=True) for n, die in enumerate(dice)]
    assert templates.with_shown(muddled) is None


def test_teaching_again_mends_a_wrong_lesson_and_the_store_stays_small(table):
    wrong = TemplateSet(tuple(replace(template, value=6) for template in taught(table, faces=[2]).accepted))
    templates = wrong.with_shown(taught(table, faces=[2], each=MAX_PER_FACE + 2).accepted)
    assert [template.value for template in templates.accepted] == [2] * MAX_PER_FACE


def test_a_die_turned_the_wrong_way_is_left_out_of_the_lesson(table):
    teaching = Teaching([2])
    assert show(teaching, table, 2, [2, 2, 5, 2, 2]) == 4
    assert teaching.face is None
    assert read(teaching.finish(TemplateSet()).templates, table, [2, 5]) == [2, None]


def test_two_dice_are_shown_twice(table):
    teaching = Teaching()
    show(teaching, table, 1, [1, 1])
    assert "ones once more" in worded(teaching.prompt)
    with pytest.raises(DicecamError, match="seen these ones already"), worded_errors():
        teaching.show(1, table.picture(), Reading(possible_dice=unknown(table.truth())))
    show(teaching, table, 1, [1, 1])
    assert "all the twos" in worded(teaching.prompt)


@pytest.mark.parametrize(
    ("really", "why"), [([1, 1, 1], "look like ones"), ([2, 3, 4, 2], "same face"), ([], "no dice")]
)
def test_a_wrong_showing_is_refused_with_the_reason(table, really, why):
    teaching = Teaching()
    show(teaching, table, 1, [1, 1, 1])
    with pytest.raises(DicecamError, match=why), worded_errors():
        show(teaching, table, 2, really)


def leaning_lesson(table, teaching, face):
    """Three dice that the reader takes to lean, so that knowing their face is not enough."""
    image, dice = laid(table, [face] * 3)
    teaching.show(face, image, Reading(tuple(replace(die, doubt=Doubt.LEANING) for die in unknown(dice))))


def test_a_lesson_that_cannot_read_its_own_dice_fails_and_says_so(table):
    leaning_lesson(table, teaching := Teaching(), 2)
    with pytest.raises(DicecamError, match="failed: in a test I read only 0 of the 3"), worded_errors():
        teaching.finish(TemplateSet())


def test_a_lesson_keeps_the_faces_that_pass_its_test_and_names_all_that_fell_short(table):
    leaning_lesson(table, teaching := Teaching(), 2)
    show(teaching, table, 3, [3, 3, 3, 3, 4])
    leaning_lesson(table, teaching, 3)
    lesson = teaching.finish(TemplateSet())
    assert {template.value for template in lesson.templates.accepted} == {3}
    assert worded(lesson.summary).startswith(
        "Learned the threes from 7 dice. I could not learn the twos. "
        "In a test I was sure of 4 of these 7 threes"
    )
    assert "1 die looked unlike the others" in worded(lesson.summary)


def test_a_face_that_is_read_rightly_but_with_a_doubt_is_kept(table):
    image, dice = laid(table, [2] * 3)
    teaching = Teaching()
    teaching.show(2, image, Reading(tuple(replace(die, confidence=0.7, doubt=Doubt.LEANING) for die in dice)))
    lesson = teaching.finish(TemplateSet())
    assert (lesson.learned, sum(lesson.read_back), len(lesson.templates.accepted)) == ((2,), 0, 3)


def test_a_die_that_the_networks_dismissed_joins_the_lesson(table):
    image, dice = laid(table, [4] * 4)
    proposals = [replace(die, doubt=Doubt.MAYBE_DIE) for die in unknown(dice)]
    assert Teaching().show(4, image, Reading(possible_dice=unknown(dice[:3])), proposals) == 4


def test_plain_pips_cannot_be_taught_a_wrong_value():
    image, dice = laid(SimTable(), [3, 3, 3])
    with pytest.raises(DicecamError, match="look like threes"), worded_errors():
        Teaching().show(1, image, Reading(dice))


def test_a_taught_die_counts_but_a_leaning_one_is_still_asked_about(table):
    templates = taught(table)
    image, dice = laid(table, [4, 6])
    flat, leaning = unknown(dice)
    said = Reading((replace(leaning, doubt=Doubt.LEANING),), possible_dice=(flat,))
    reading = with_taught_faces(templates, image, said)
    assert {(die.value, die.doubt) for die in reading.dice} == {(4, None), (6, Doubt.LEANING)}
    assert reading.possible_dice == ()


@pytest.mark.parametrize(("each", "outcome"), [(2, (2, Doubt.UNCLEAR)), (3, (4, None))])
def test_two_votes_question_a_sure_reading_and_three_overrule_it(table, each, outcome):
    templates = taught(table, each=each)
    image, (truth,) = laid(table, [4])
    (die,) = with_taught_faces(templates, image, Reading((replace(truth, value=2),))).dice
    assert (die.value, die.doubt) == outcome
