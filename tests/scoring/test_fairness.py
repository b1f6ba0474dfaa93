"""The chi-square test of the dice."""

import random
import re
from collections import Counter

import pytest
from pytest import approx

from scoring.fairness import Fairness


def thrown(rng, dice, six=1 / 6):
    counts = Counter(rng.choices(range(6), [(1 - six) / 5] * 5 + [six], k=dice))
    return Fairness(tuple(counts[face] for face in range(6)))


@pytest.mark.parametrize(
    ("counts", "chi_square", "p_value"),
    [((10,) * 6, 0, 1), ((5, 8, 9, 8, 10, 20), 13.4, 0.019905), ((15, 5, 10, 10, 10, 10), 5, 0.415880)],
)
def test_the_statistic_and_its_tail(counts, chi_square, p_value):
    assert (Fairness(counts).chi_square, Fairness(counts).p_value) == approx((chi_square, p_value), abs=1e-6)


@pytest.mark.parametrize(
    ("counts", "verdict", "words"),
    [
        ((0,) * 6, "too-few", "0 dice"),
        ((0, 0, 0, 0, 0, 29), "too-few", "Too few"),
        ((49,) * 6, "too-few", "294 dice"),
        ((50,) * 6, "fair", "could still hide"),
        ((50, 50, 50, 50, 30, 70), "suspect", "test again"),
        ((2, 2, 2, 2, 2, 50), "unfair", "6 came up 50 times, against 10"),
    ],
)
def test_the_verdict_claims_no_more_than_the_throws_show(counts, verdict, words):
    assert Fairness(counts).verdict == verdict
    assert words in Fairness(counts).text


def test_fair_dice_are_seldom_doubted_and_the_stated_bias_is_usually_caught():
    rng = random.Random(3)
    share = float(re.search(r"came up ([\d.]+)%", Fairness((100,) * 6).text)[1]) / 100
    assert sum(thrown(rng, 600).verdict != "fair" for _ in range(1000)) == approx(50, abs=21)
    assert sum(thrown(rng, 600, share).verdict != "fair" for _ in range(1000)) == approx(800, abs=60)
