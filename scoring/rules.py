"""What a game must say about itself. Each file in `scoring/rulebooks` holds one subclass of Rules."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from inspect import isfunction
from typing import Any, ClassVar, TypeVar

from scoring.blame import blamed
from scoring.errors import BadSetup, OddsOutOfReach
from scoring.odds import Advice, Odds
from scoring.options import Option
from scoring.state import Effect, State
from scoring.typed import plain
from scoring.words import listed, quoted, suggestion

T = TypeVar("T")

HOOKS = ("set_up", "roll", "end_turn", "luck", "advice", "odds")  # the methods that a rulebook may write


class Rules(ABC):
    """One game under one set of house rules. It holds no state of play."""

    name: ClassVar[str]  # as typed and stored
    title: ClassVar[str]
    summary: ClassVar[str]
    dice: ClassVar[int]  # at the start of a turn
    options: ClassVar[tuple[Option[Any], ...]] = ()
    has_stop: ClassVar[bool] = False
    dice_die: ClassVar[bool] = False  # the LEDs show dead dice, and otherwise progress

    target: int | None = None
    rounds: int | None = None

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        for name in HOOKS:
            if isfunction(method := vars(cls).get(name)):
                setattr(cls, name, blamed(method))

    def __init__(self, chosen: Mapping[str, object] | None = None) -> None:
        self.chosen = {plain(name): plain(str(text)) for name, text in (chosen or {}).items()}
        known = {option.name: option for option in self.options}
        for name, text in self.chosen.items():
            if name not in known:
                offer = f"Its rules are {listed(known)}." if known else "It has no house rules."
                raise BadSetup(f"{self.title} has no rule {quoted(name)}.{suggestion(name, known)} {offer}")
            known[name].parse(text)
        self.set_up()

    def value(self, option: Option[T]) -> T:
        """What the players chose for `option`, or its default."""
        return option.parse(self.chosen.get(option.name, option.default))

    def describe(self) -> list[str]:
        """The house rules that differ from the defaults, in plain words."""
        changed = (option for option in self.options if self.value(option) != option.parse(option.default))
        return [option.describe(self.chosen[option.name]) for option in changed]

    @abstractmethod
    def set_up(self) -> None:
        """Read the options, and raise BadSetup if no one could win under them."""

    @abstractmethod
    def roll(self, state: State, values: tuple[int, ...]) -> tuple[State, Effect]:
        """Score a roll of the right number of dice. `state.rolls` already counts it."""

    def end_turn(self, state: State) -> State:
        """Bank the turn total, then name the winners or pass the dice on."""
        banked = state.with_score(state.score + state.turn_total)
        if self.target is not None and banked.score >= self.target:
            return banked.won_by(banked.seat)
        passed = banked.next_turn()
        if self.rounds is not None and passed.round > self.rounds:
            return banked.won_by_highest()
        return passed

    def luck(self, state: State, values: tuple[int, ...]) -> float:
        """By how many points a roll beat its exact expectation. Over all rolls it averages 0."""
        return sum(values) - 3.5 * len(values)

    def advice(self, state: State) -> Advice | None:
        return None

    def odds(self, players: int) -> Odds:
        raise OddsOutOfReach(f"{self.title} does not work out its odds. Choose another game.")
