"""The rules known as Yahtzee, or Kniffel in German: thirteen boxes, with jokers."""

from dataclasses import replace
from functools import partial

from scoring.analysis.rolls import Dice
from scoring.display import Box
from scoring.message import joined, msg
from scoring.options import one_of
from scoring.sheet_game import UPPER_BOXES, Category, Sheet, SheetGame, five_alike, is_full_house
from scoring.state import Effect, State

EXTRA_POINTS = 100
FIXED_POINTS = {"full-house": 25, "small-straight": 30, "large-straight": 40}  # A joker earns these too.

JOKERS = one_of(
    "jokers",
    msg("Five alike, once their box is filled"),
    forced=msg("are a joker, with 100 more if the box has 50"),
    none=msg("are an ordinary roll"),
)


def _sum_if_alike(size: int, hand: Dice) -> int:
    return sum(hand) if max(map(hand.count, hand)) >= size else 0


def _full_house(hand: Dice) -> int:
    return FIXED_POINTS["full-house"] if is_full_house(hand) else 0


def _straight(key: str, length: int, hand: Dice) -> int:
    faces = set(hand)
    return FIXED_POINTS[key] if any(faces.issuperset(range(low, low + length)) for low in faces) else 0


YAHTZEE = Category("yahtzee", msg("Yahtzee"), five_alike)


class Yahtzee(SheetGame):
    name = "yahtzee"
    other_names = ("kniffel", "yams")  # The German and French screens call it so.
    title = msg("Yahtzee")
    summary = msg("Roll five dice up to three times, holding those you like, and fill one of thirteen boxes.")
    options = (JOKERS,)
    bonus = 35
    boxes = (
        *UPPER_BOXES,
        Category("three-of-a-kind", msg("Three of a kind"), partial(_sum_if_alike, 3)),
        Category("four-of-a-kind", msg("Four of a kind"), partial(_sum_if_alike, 4)),
        Category("full-house", msg("Full house"), _full_house),
        Category("small-straight", msg("Small straight"), partial(_straight, "small-straight", 4)),
        Category("large-straight", msg("Large straight"), partial(_straight, "large-straight", 5)),
        YAHTZEE,
        Category("chance", msg("Chance"), sum),
    )

    def set_up(self) -> None:
        self.has_jokers = self.value(JOKERS) == "forced"

    def allowed_boxes(self, sheet: Sheet, hand: Dice) -> dict[int, int]:
        """A joker goes in the upper box of its face, or else in a lower box, or else in any upper box."""
        usual = super().allowed_boxes(sheet, hand)
        if not self._is_joker(sheet, hand):
            return usual
        own_box = hand[0] - 1
        if own_box in usual:
            return {own_box: usual[own_box]}
        lower = [place for place in usual if place >= len(UPPER_BOXES)]
        return {place: FIXED_POINTS.get(self.boxes[place].key, usual[place]) for place in lower} or usual

    def extra_points(self, sheet: Sheet, hand: Dice) -> int:
        return EXTRA_POINTS if self._is_joker(sheet, hand) and self._yahtzee_box(sheet) else 0

    def highest_score(self) -> int:
        return super().highest_score() + (EXTRA_POINTS * (len(self.boxes) - 1) if self.has_jokers else 0)

    def score_sheet(self, state: State, seat: int) -> tuple[Box, ...]:
        lines, extra = super().score_sheet(state, seat), self.sheet_of(state, seat).extra
        return (*lines, Box("extra", msg("Yahtzee bonus"), extra, derived=True)) if self.has_jokers else lines

    def roll(self, state: State, values: tuple[int, ...]) -> tuple[State, Effect]:
        after, effect = super().roll(state, values)
        return after, replace(effect, words=joined([effect.words, self._joker_words(after)]))

    def turn_prompt(self, state: State) -> str:
        return joined([self._joker_words(state), super().turn_prompt(state)])

    def _joker_words(self, state: State) -> str:
        table = self.dice_on_table(state)
        joker = state.rolls and self._is_joker(self.sheet_of(state, state.seat), table.showing)
        return msg("A joker!") if joker and not table.kept else ""

    def _is_joker(self, sheet: Sheet, hand: Dice) -> bool:
        return self.has_jokers and five_alike(hand) > 0 and self._yahtzee_box(sheet) is not None

    def _yahtzee_box(self, sheet: Sheet) -> int | None:
        return sheet.points[self.boxes.index(YAHTZEE)]
