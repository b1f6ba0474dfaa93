"""What the reader makes of the face reader's predictions, which are scripted here."""

import numpy as np
import pytest

from vision.reader.candidates import Candidate, _same_die
from vision.reader.finder import Proposal
from vision.reader.verdict import decide
from vision.reading import Doubt

PICTURE = np.full((200, 200, 3), 128, np.uint8)
PIPS, COCKED = (0, 1, 0, 0, 0), (0, 0.4, 0, 0, 0.6)


def candidate(y=100, slant=(0, 0), kinds=PIPS, values=(0, 0, 1, 0, 0, 0)):
    return Candidate(Proposal(100, y, 40, 0.8), *map(np.array, (kinds, values, slant)), (), PICTURE[:48, :48])


def test_a_top_and_its_side_are_one_die_but_the_top_of_its_neighbour_is_another():
    top = candidate(100, slant=(0, -0.7))  # under a camera at 45 degrees
    assert _same_die(top, candidate(128, slant=(0, 0.7)))
    assert not _same_die(top, candidate(128, slant=(0, -0.7)))


@pytest.mark.parametrize(("kinds", "counted"), [(PIPS, False), (COCKED, True)])
def test_a_thing_with_no_clear_value_is_only_a_possible_die_unless_it_is_cocked(kinds, counted):
    reading = decide([candidate(kinds=kinds, values=(0.4, 0.35, 0.25, 0, 0, 0))], PICTURE)
    assert not reading.sure
    assert [die.doubt for die in reading.dice] == [Doubt.LEANING] * counted
    assert len(reading.possible_dice) == 1 - counted
