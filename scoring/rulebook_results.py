"""Checks what each hook of a rulebook returns, and gives it back in plain Python types.

Nothing after this point checks again: the database, the export and the screens all rely on it.
"""

import contextlib
import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any, NoReturn, TypeVar

from scoring.display import Box, Offer, Table, TurnDetails
from scoring.errors import BadRoll
from scoring.moves import FACES, Act, read_move
from scoring.odds import Advice, Odds
from scoring.state import Effect, State

T = TypeVar("T")

# A browser can't hold a larger whole number exactly.
LARGEST = 2**53 - 1


class BadResult(Exception):
    """A hook has returned something that dicecam can't use. The text says what."""


def _refuse(what: str, value: object, wanted: str) -> NoReturn:
    shown = "a huge number" if isinstance(value, int) and abs(value) > 10**30 else f"{value!r:.40}"
    raise BadResult(f"{what} must be {wanted}, not {shown}")


def _whole(what: str, value: Any, least: int = -LARGEST, most: int = LARGEST) -> int:
    """A whole number of any type, such as 5.0 or one of NumPy's, becomes an int."""
    try:
        whole = int(value)
    except (TypeError, ValueError, OverflowError):
        whole = None
    if whole is None or whole != value:
        _refuse(what, value, "a whole number")
    if not least <= whole <= most:
        _refuse(what, whole, f"from {least:,} to {most:,}")
    return whole


def _wholes(what: str, values: object, least: int = -LARGEST, most: int = LARGEST) -> tuple[int, ...]:
    return tuple(_whole(f"each of {what}", value, least, most) for value in _several(what, values))


def _finite(what: str, value: Any) -> float:
    if not (hasattr(value, "__float__") and math.isfinite(value)):
        _refuse(what, value, "a number")
    return float(value)


def _text(what: str, value: object) -> str:
    if value is not None and not isinstance(value, str):
        _refuse(what, value, "text")
    return value or ""


def _several(what: str, values: object) -> tuple[Any, ...]:
    if isinstance(values, str) or not isinstance(values, Iterable):
        _refuse(what, values, "a tuple or a list")
    return tuple(values)


def _a(kind: type[T], what: str, value: object) -> T:
    if not isinstance(value, kind):
        _refuse(what, value, f"a scoring.{kind.__name__}")
    return value


def _seats(what: str, values: object, seats: int) -> tuple[int, ...]:
    listed = _several(what, values)
    if any(isinstance(value, str) for value in listed):
        _refuse(what, values, "seats, which count from 0")
    return tuple(sorted(set(_wholes(what, listed, 0, seats - 1))))


def _state(result: object, _rules: object, before: State) -> State:
    state, seats = _a(State, "the result", result), len(before.scores)
    checked = State(
        _wholes("scores", state.scores),
        _wholes("hands", state.hands, 0),
        _whole("starter", state.starter, 0, seats - 1),
        _whole("seat", state.seat, 0, seats - 1),
        _whole("dice", state.dice, 0),
        _whole("turn_total", state.turn_total),
        _whole("rolls", state.rolls, 0),
        _whole("turn", state.turn, 0),
        _whole("round", state.round, 0),
        _seats("winners", state.winners, seats),
        frozenset(_seats("left", state.left, seats)),
        state.turn_data,
        state.game_data,
        _several("players_data", state.players_data),
    )
    for what, values in (("scores", checked.scores), ("hands", checked.hands)):
        if len(values) != seats:
            _refuse(what, values, f"{seats} numbers, one for each seat")
    if len(checked.left) == seats:
        _refuse("left", state.left, "fewer than all the seats")
    return checked


def _move_made(result: Any, rules: object, before: State, *_move: object) -> tuple[State, Effect]:
    match result:
        case (State() as state, Effect() as effect):
            return _state(state, rules, before), Effect(
                _whole("the Effect's points", effect.points),
                tuple(map(bool, _several("the Effect's dead", effect.dead))),
                _text("the Effect's kind", effect.kind),
                _text("the Effect's words", effect.words),
            )
    raise BadResult("it must return a State and an Effect")


def _roll_made(result: object, rules: object, before: State, values: tuple[int, ...]) -> tuple[State, Effect]:
    state, effect = _move_made(result, rules, before)
    if len(effect.dead) not in (0, len(values)):
        _refuse("the Effect's dead", effect.dead, "one flag for each die")
    return state, effect


def _set_up(_result: object, rules: Any, *_: object) -> None:
    for name in ("has_stop", "has_turn_total", "dice_die"):
        if not isinstance(value := getattr(rules, name), int | None):
            _refuse(name, value, "True or False")
    rules.dice = _whole("self.dice", rules.dice, 0)
    for name in ("target", "rounds", "roll_limit"):
        if (value := getattr(rules, name)) is not None and type(value) is not int:
            setattr(rules, name, _whole(f"self.{name}", value))


def _counts(result: object, *_: object) -> tuple[int, ...] | None:
    return None if result is None else _wholes("the counts", result, 0)


def _act(result: object) -> Act:
    """A move is stored as text, so it must not read back as one of dicecam's own."""
    given = _a(Act, "an Offer's move", result)
    move = Act(_text("an Act's verb", given.verb), _text("an Act's what", given.what))
    with contextlib.suppress(BadRoll, ValueError):
        if isinstance(read_move(str(move)), Act):
            return move
    _refuse("an Act's verb", move.verb, "a word that is no move of dicecam's own")


def _offers(result: object, *_: object) -> tuple[Offer, ...]:
    def checked(offer: Offer) -> Offer:
        label, points = _text("an Offer's label", offer.label), _whole("an Offer's points", offer.points)
        return Offer(_act(offer.move), label, points)

    return tuple(checked(_a(Offer, "each move", offer)) for offer in _several("the result", result))


def _table(result: object, *_: object) -> Table:
    table = _a(Table, "the result", result)
    showing = _wholes("the dice showing", table.showing, FACES[0], FACES[-1])
    return Table(showing, _wholes("the dice kept", table.kept, FACES[0], FACES[-1]), bool(table.may_keep))


def _sheet(result: object, *_: object) -> tuple[Box, ...]:
    def checked(box: Box) -> Box:
        points = None if box.points is None else _whole("a Box's points", box.points)
        return Box(
            _text("a Box's key", box.key), _text("a Box's label", box.label), points, bool(box.derived)
        )

    return tuple(checked(_a(Box, "each line", box)) for box in _several("the result", result))


def _advice(result: object, *_: object) -> Advice | None:
    if result is None:
        return None
    advice = _a(Advice, "the result", result)
    _text("best", advice.best)
    return replace(
        advice,
        text=_text("the text", advice.text),
        roll_worth=_finite("roll_worth", advice.roll_worth),
        lose_chance=None if advice.lose_chance is None else _finite("lose_chance", advice.lose_chance),
        keep=_wholes("the dice to keep", advice.keep, FACES[0], FACES[-1]),
    )


# Each check takes the hook's result, the rulebook, and then the hook's own arguments.
CHECKS: Mapping[str, Callable[..., Any]] = {
    "__init__": _set_up,
    "set_up": _set_up,
    "roll": _roll_made,
    "make_move": _move_made,
    "on_stop": _move_made,
    "end_turn": _state,
    "allowed_counts": _counts,
    "legal_moves": _offers,
    "dice_on_table": _table,
    "score_sheet": _sheet,
    "turn_details": lambda result, *_: _a(TurnDetails, "the result", result),
    "points_table": lambda result, *_: tuple((str(label), str(points)) for label, points in result),
    "turn_prompt": lambda result, *_: _text("the result", result),
    "name_of_roll": lambda result, *_: _text("the result", result),
    "luck": lambda result, *_: _finite("the result", result),
    "advice": _advice,
    "advice_toward": _advice,
    "odds": lambda result, *_: _a(Odds, "the result", result),
}
