"""What a game must say about itself. Each file in `scoring/rulebooks` holds one subclass of Rules."""

import sys
from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any, ClassVar, TypeVar

from scoring.display import Box, Offer, Table, TurnDetails
from scoring.errors import BadSetup, IllegalMove, OddsOutOfReach
from scoring.message import joined, msg
from scoring.moves import Act, Keep
from scoring.odds import Advice, Odds
from scoring.options import NamedTable, Option
from scoring.rulebook_guard import guard_hooks
from scoring.state import Effect, State
from scoring.typed import plain
from scoring.words import listed, quoted, suggestion

T = TypeVar("T")


class Rules(ABC):
    """One game under one set of house rules. It holds no state of play."""

    name: ClassVar[str]  # As it is typed and stored.
    other_names: ClassVar[tuple[str, ...]] = ()  # These may be typed for it too.
    title: ClassVar[str]
    summary: ClassVar[str]
    dice: int  # How many start a turn.
    options: ClassVar[tuple[Option[Any], ...]] = ()
    named_tables: ClassVar[tuple[NamedTable, ...]] = ()  # The first is the defaults, and has no rules.
    has_stop: ClassVar[bool] = False
    dice_die: ClassVar[bool] = False  # If so the LEDs show dead dice, and otherwise progress.
    knocks_out: ClassVar[bool] = True  # If not, a player with no dice is not out but has finished.
    has_players: ClassVar[bool] = True
    move_verbs: ClassVar[tuple[str, ...]] = ()  # The words that begin its own moves.
    short_game: ClassVar[Mapping[str, str]] = {}  # The house rules that make a game quick.
    source_file: ClassVar[Path]  # It is filled in for each subclass, so that errors can name the file.

    target: int | None = None
    rounds: int | None = None
    roll_limit: int | None = None  # The most rolls in a turn, for screens to say "roll 2 of 3".

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        cls.source_file = Path(getattr(sys.modules.get(cls.__module__), "__file__", None) or cls.__module__)
        guard_hooks(cls)
        if cls.__init__ is not Rules.__init__:
            guard_hooks(cls, ["__init__"])

    def __init__(self, chosen: Mapping[str, object] | None = None) -> None:
        self.chosen = {plain(name): plain(str(text)) for name, text in (chosen or {}).items()}
        known = {option.name: option for option in self.options}
        for name, text in self.chosen.items():
            if name not in known:
                raise BadSetup(self._no_such_rule(name, known))
            known[name].parse(text)
        self.set_up()

    @property
    def has_turn_total(self) -> bool:
        """Whether points build up over a turn before they are banked. The calls and the page follow it."""
        return self.has_stop

    def value(self, option: Option[T]) -> T:
        """What the players chose for `option`, or its default."""
        return option.parse(self.chosen.get(option.name, option.default))

    def describe(self, but: Collection[str] = ()) -> list[str]:
        """The house rules that differ from the defaults, in plain words."""
        changed = (option for option in self.options if self.value(option) != option.parse(option.default))
        return [option.describe(self.chosen[option.name]) for option in changed if option.name not in but]

    def table_in_use(self) -> NamedTable | None:
        """The named table with the most rules that all hold here. The defaults do not count as one."""
        options = {option.name: option for option in self.options}
        fitting = (
            table
            for table in self.named_tables[1:]
            if all(
                self.value(options[name]) == options[name].parse(text) for name, text in table.rules.items()
            )
        )
        return max(fitting, key=lambda table: len(table.rules), default=None)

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
            # Someone who passed the target as they left, and has come back, may have more.
            return banked.next_turn() if banked.seat in banked.left else banked.won_by_highest()
        passed = banked.next_turn()
        if self.rounds is not None and passed.round > self.rounds:
            return banked.won_by_highest()
        return passed

    def on_stop(self, state: State) -> tuple[State, Effect]:
        """What Stop does after a roll. It may raise IllegalMove."""
        return self.end_turn(state), Effect()

    def allowed_counts(self, state: State) -> Collection[int] | None:
        """How many dice the next roll may have. None is any number."""
        return (state.dice,)

    def legal_moves(self, state: State) -> tuple[Offer, ...]:
        """The rulebook's own moves that can be made now, the best first."""
        return ()

    def make_move(self, state: State, move: Keep | Act) -> tuple[State, Effect]:
        """Make one of the `legal_moves`, or a Keep of some of the `dice_on_table`."""
        raise IllegalMove(f"{self.title} offers a move, but has no make_move. Mend its rulebook.")

    def dice_on_table(self, state: State) -> Table:
        return Table()

    def score_sheet(self, state: State, seat: int) -> tuple[Box, ...]:
        return ()

    def turn_details(self, state: State) -> TurnDetails:
        return TurnDetails()

    def points_table(self) -> tuple[tuple[str, str], ...]:
        """Each combination that scores under these house rules, with its points, for players to look up."""
        return ()

    def turn_prompt(self, state: State) -> str:
        """What the player can do now, where "roll so many dice" would not tell it."""
        return ""

    def name_of_roll(self, values: tuple[int, ...]) -> str:
        """What the voice and the screens call these faces, if they have a name in this game."""
        return ""

    def luck(self, state: State, values: tuple[int, ...]) -> float:
        """By how many points a roll beat its exact expectation. Over all rolls it averages 0."""
        return sum(values) - 3.5 * len(values)

    def advice(self, state: State) -> Advice | None:
        return None

    def advice_toward(self, state: State, aim: Act) -> Advice | None:
        """Advice for a player who means to make the legal move `aim` in the end."""
        return self.advice(state)

    def odds(self, players: int) -> Odds:
        raise OddsOutOfReach(f"{self.title} does not work out its odds. Choose another game.")

    def _no_such_rule(self, name: str, known: Collection[str]) -> str:
        lacks = msg("{game} has no rule {name}.", code="no_such_rule", game=self.title, name=quoted(name))
        offer = msg("Its rules are {rules}.", rules=listed(known)) if known else msg("It has no house rules.")
        return joined([joined([lacks, suggestion(name, known)], ""), offer])


guard_hooks(Rules)
