"""Fits the tracker's costs to the truth of recorded episodes, and measures what each margin would give.

The model is a conditional logit: an explanation's probability falls exponentially with its cost. The fit
makes the explanations with the true result as likely as it can, and holds each cost near its prior.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from lab.soak.marks import EARLY_S, Mark, RoundResult
from lab.soak.prior import DEVIATION, FIRM, FIRM_DEVIATION, PRIOR
from lab.soak.recording import Recording, replay
from lab.soak.strikes import Struck
from lab.soak.world.script import Round, Want
from vision.reading import Array
from vision.tracking.decision import Ask, Score, Step
from vision.tracking.explanation import Explanation, explanations
from vision.tracking.terms import Costs, Term
from vision.tracking.tracks import Scene

PASSES = 2  # Which explanations are weighed depends on the costs, so the examples are gathered again.
MARGINS = (0.0, 1.0, 2.0, 3.0, 4.0, 5.0)
QUESTIONS_A_FAILURE = 30  # One throw that goes wrong in silence is as bad as so many needless questions.
_PRIOR = np.array([PRIOR.get(term, 0) for term in Term], float)
_DEVIATIONS = np.array([FIRM_DEVIATION if term in FIRM else DEVIATION for term in Term])


@dataclass(frozen=True)
class Example:
    """One moment at which explanations were weighed."""

    terms: Array  # One row for each explanation, and one column for each term.
    true: Array  # Which of the explanations have the true result.
    weight: float


@dataclass(frozen=True)
class CurvePoint:
    margin: float
    honest: int
    asked: int  # Honest throws with a question before the score, or in place of it.
    asked_about_handling: int
    wrong: int
    false_or_lost: int
    strikes: int
    strikes_asked: int
    strikes_wrong: int


def fit(recordings: Sequence[Recording], strikes: Sequence[Struck]) -> Costs:
    costs = costs_of(_PRIOR)
    for _ in range(PASSES):
        filmed = [one for each in recordings for one in examples(each, costs)]
        costs = costs_of(minimise([*filmed, *strike_examples(strikes, costs)]))
    return costs


def costs_of(weights: Array, margin: float = 3.0) -> Costs:
    return Costs({term: round(float(cost), 2) for term, cost in zip(Term, weights, strict=True)}, margin)


def examples(recording: Recording, costs: Costs) -> list[Example]:
    """Each throw counts once, and so does the handling after it, however many frames they took."""
    moments: defaultdict[tuple[int, bool], dict[int, Sequence[Explanation]]] = defaultdict(dict)
    rounds = {id(this): this for this in recording.rounds}

    def watch(this: Round, done: bool, scene: Scene, step: Step) -> None:
        spoke = isinstance(step.action, Score | Ask)
        proposal = step.action.proposal if isinstance(step.action, Score | Ask) else step.memory.proposal
        lies_there = this.rest_s - EARLY_S < scene.time_s < this.handled_s
        if (spoke or scene.calm) and (done or lies_there) and len(proposal.explanations) > 1:
            moments[id(this), done][id(proposal.explanations)] = proposal.explanations

    replay(recording, costs, watch)
    found = []
    for (key, done), each in moments.items():
        for weighed in each.values():
            true = np.array([not one.thrown if done else _is_true(one, rounds[key]) for one in weighed])
            if true.any():  # Otherwise a die was misread or hidden, which no cost can mend.
                found.append(Example(np.array([_row(one) for one in weighed]), true, 1 / len(each)))
    return found


def strike_examples(strikes: Sequence[Struck], costs: Costs) -> Iterator[Example]:
    """These only tell which dice were the struck ones, so no other kind of explanation takes part."""
    for strike in strikes:
        weighed = [
            one
            for one in explanations(strike.tracks, strike.expected, costs)
            if not one.laid
            and len(one.thrown) == len(strike.values)
            and all(link.source for link in one.links)
        ]
        true = np.array([one.result.faces == sorted(strike.values) for one in weighed])
        if true.any():
            yield Example(np.array([_row(one) for one in weighed]), true, 1)


def _is_true(explanation: Explanation, this: Round) -> bool:
    faces, laid = explanation.result
    return faces == sorted(this.values) and laid == this.laid


def _row(explanation: Explanation) -> list[float]:
    terms = explanation.all_terms()
    return [terms.get(term, 0) for term in Term]


def minimise(found: Iterable[Example]) -> Array:
    """Newton's method in half steps, with the covariance of the terms for a Hessian that stays positive."""
    found, weights = list(found), _PRIOR.copy()
    for _ in range(60):
        slope, curvature = (weights - _PRIOR) / _DEVIATIONS**2, np.diag(_DEVIATIONS**-2)
        for example in found:
            costs = example.terms @ weights
            chances, true_chances = _chances(costs), _chances(np.where(example.true, costs, np.inf))
            centred = example.terms - chances @ example.terms
            slope += example.weight * true_chances @ centred
            curvature += example.weight * (centred.T * chances) @ centred
        step = np.linalg.solve(curvature, slope)
        weights -= step / 2
        if np.abs(step).max() < 0.005:
            break
    return weights


def _chances(costs: Array) -> Array:
    likelihoods = np.exp(costs.min() - costs)
    return np.asarray(likelihoods / likelihoods.sum())


def results_of(recordings: Sequence[Recording], costs: Costs) -> list[RoundResult]:
    return [result for recording in recordings for result in replay(recording, costs)]


def curve(recordings: Sequence[Recording], strikes: Sequence[Struck], costs: Costs) -> list[CurvePoint]:
    """The questions and the failures that each margin gives."""
    points, leads = [], [_lead(strike, costs) for strike in strikes]
    for margin in MARGINS:
        results = results_of(recordings, replace(costs, margin=margin))
        honest = [result for result in results if result.round.want is Want.ROLL]
        marks = Counter(result.mark for result in results)
        asked = sum(result.asked_first for result in honest)
        handling = sum(result.asked_after and result.round.want.counts for result in results)
        false_or_lost = marks[Mark.FALSE] + marks[Mark.MISSED]
        in_play = len(honest), asked, handling, marks[Mark.WRONG], false_or_lost
        scored = [right for lead, right in leads if lead >= margin]
        points.append(CurvePoint(margin, *in_play, len(leads), len(leads) - len(scored), scored.count(False)))
    return points


def _lead(strike: Struck, costs: Costs) -> tuple[float, bool]:
    """By how much the best explanation beats any with other faces, and whether it is the true one."""
    best, *others = explanations(strike.tracks, strike.expected, costs)
    rival = next((other.cost for other in others if other.result.faces != best.result.faces), np.inf)
    return rival - best.cost, best.result.faces == sorted(strike.values)


def choose_margin(points: Sequence[CurvePoint]) -> float:
    """The margin whose questions and failures together do the least harm."""

    def harm(point: CurvePoint) -> int:
        failures = point.wrong + point.false_or_lost + point.strikes_wrong
        return point.asked + point.asked_about_handling + point.strikes_asked + QUESTIONS_A_FAILURE * failures

    return min(points, key=harm).margin
