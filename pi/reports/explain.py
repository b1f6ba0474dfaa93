"""Says why the tracker decided as it did: the best two explanations of each decision, with their costs."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from pi.reports.file import Json
from vision.tracking.decision import Ask, Memory, Score, Step
from vision.tracking.explanation import Explanation, Link
from vision.tracking.proposal import Proposal
from vision.tracking.terms import Costs
from vision.tracking.tracker import decisions
from vision.tracking.tracks import Track


@contextmanager
def explaining() -> Iterator[list[Json]]:
    """Collect an account of each decision that any tracker makes meanwhile."""
    collector, level, propagate = _Collector(), decisions.level, decisions.propagate
    decisions.addHandler(collector)
    decisions.setLevel(logging.DEBUG)
    decisions.propagate = False
    try:
        yield collector.accounts
    finally:
        decisions.removeHandler(collector)
        decisions.setLevel(level)
        decisions.propagate = propagate


class _Collector(logging.Handler):
    def __init__(self) -> None:
        super().__init__()
        self.accounts: list[Json] = []

    def emit(self, record: logging.LogRecord) -> None:
        told = vars(record)
        if account := account_of(told["time_s"], told["before"], told["step"]):
            self.accounts.append(account)


def account_of(time_s: float, before: Memory, step: Step) -> Json | None:
    """None for a step that only waits. Passing over handled dice in silence is a decision too."""
    if isinstance(step.action, Score | Ask):
        proposal = step.action.proposal
        outcome = f"question {proposal.cause.name.lower()}" if proposal.cause else "roll"
    elif step.memory.expected.handled - before.expected.handled:
        proposal, outcome = step.memory.proposal, "handling"
    else:
        return None
    return {
        "event": "decision",
        "time_s": round(time_s, 2),
        "outcome": outcome,
        "values": [track.die.value for track in proposal.dice],
        "margin": before.costs.margin,
        "explanations": [_explanation(one, before.costs) for one in _best_two(proposal)],
    }


def _best_two(proposal: Proposal) -> list[Explanation]:
    """The cheapest, and the cheapest that has another result."""
    rivals = [other for other in proposal.explanations if other.result != proposal.explanations[0].result]
    return [*proposal.explanations[:1], *rivals[:1]]


def _explanation(explanation: Explanation, costs: Costs) -> Json:
    return {
        "cost": round(explanation.cost, 2),
        "laid" if explanation.laid else "thrown": [_die(track) for track in explanation.thrown],
        "others": [_link(link) for link in explanation.links],
        "terms": [
            {"term": term.name.lower(), "says": term.value, "times": round(times, 2), "cost": round(cost, 2)}
            for term, times in explanation.all_terms().items()
            if (cost := costs.each[term] * times)
        ],
    }


def _link(link: Link) -> str:
    was = f", and was the {_die(link.source)}" if link.source else ""
    return f"{_die(link.die)}: {link.how.value}{was}"


def _die(track: Track) -> str:
    return f"{track.die.value} at ({track.die.x:.0f}, {track.die.y:.0f})"


def in_words(account: Json) -> Iterator[str]:
    yield " ".join([f"At {account['time_s']:.2f} s:", account["outcome"], *map(str, account["values"])])
    for rank, explanation in zip(("Best", "Next"), account["explanations"], strict=False):
        how = "laid" if "laid" in explanation else "thrown"
        dice = ", ".join(explanation[how]) or "none"
        yield f"  {rank}, at a cost of {explanation['cost']:.2f}: {how} {dice}"
        yield from (f"    {other}" for other in explanation["others"])
        for term in explanation["terms"]:
            times = "" if term["times"] == 1 else f" (times {term['times']:g})"
            yield f"    {term['cost']:+7.2f}  {term['says']}{times}"
