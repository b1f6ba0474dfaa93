"""The forms in which a game reports its odds and its advice."""

from dataclasses import asdict, dataclass
from fractions import Fraction
from typing import Any, Literal


@dataclass(frozen=True)
class Figure:
    key: str  # Its name in JSON.
    label: str
    value: Fraction | float | int
    is_chance: bool = False


@dataclass(frozen=True)
class Bar:
    """The chance of a result from `low` to `high`, both included. No `high` means "or more"."""

    low: int
    high: int | None
    chance: float


@dataclass(frozen=True)
class Odds:
    figures: tuple[Figure, ...]
    chart_title: str = ""
    chart: tuple[Bar, ...] = ()
    notes: tuple[str, ...] = ()
    players: int | None = None  # It is set only if the figures depend on how many play.

    def __getitem__(self, key: str) -> Fraction | float | int:
        return {figure.key: figure.value for figure in self.figures}[key]

    def as_json(self) -> dict[str, Any]:
        figures = {figure.key: _json_number(figure.value) for figure in self.figures}
        chart = [
            {"low": _json_number(bar.low), "high": bar.high and _json_number(bar.high), "chance": bar.chance}
            for bar in self.chart
        ]
        return {**figures, "players": self.players, "chart": chart}


@dataclass(frozen=True)
class Advice:
    """The odds of the next roll."""

    text: str
    roll_worth: float  # The points that it is expected to add, less those it is expected to lose.
    # The chance of losing at least one die or, where dice don't die, the turn's points.
    lose_chance: float | None = None
    best: Literal["roll", "stop"] | None = None  # It is None unless Stop is a real choice.
    keep: tuple[int, ...] = ()  # The dice that it is best to hold.

    def as_json(self) -> dict[str, Any]:
        return asdict(self)


def round_width(span: float, bars: int = 12) -> int:
    """A width of 1, 2 or 5 times a power of ten that covers `span` in at most `bars` bars."""
    power = 1
    while True:
        for width in (power, 2 * power, 5 * power):
            if width * bars >= span:
                return width
        power *= 10


def _json_number(value: Fraction | float | int) -> float | int:
    """Integers past 2**53 become floats: JSON readers lose their last digits, and those are not exact."""
    return value if isinstance(value, int) and value < 2**53 else float(value)
