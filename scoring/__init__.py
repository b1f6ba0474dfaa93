"""Rules, undo and exact odds, as immutable values."""

from scoring.display import Box, Offer, Table
from scoring.errors import BadRoll, BadSetup, IllegalMove, ScoringError, WrongCount
from scoring.game import FIRST_CHOICES, Game, new_game
from scoring.mending import Mend, hand_over, mend
from scoring.moves import (
    Act,
    Finish,
    HeadStart,
    Join,
    Keep,
    Leave,
    Move,
    Pass,
    Rename,
    Roll,
    Skip,
    Stop,
    parse_roll,
)
from scoring.odds import Advice, Odds
from scoring.options import Choice, Option
from scoring.players import MAX_NAME_CHARS, MAX_PLAYERS, parse_players
from scoring.registry import games, rules_for
from scoring.replaying import Impossible
from scoring.rules import Rules
from scoring.state import Effect, State
from scoring.step import Step

__all__ = [
    "FIRST_CHOICES",
    "MAX_NAME_CHARS",
    "MAX_PLAYERS",
    "Act",
    "Advice",
    "BadRoll",
    "BadSetup",
    "Box",
    "Choice",
    "Effect",
    "Finish",
    "Game",
    "HeadStart",
    "IllegalMove",
    "Impossible",
    "Join",
    "Keep",
    "Leave",
    "Mend",
    "Move",
    "Odds",
    "Offer",
    "Option",
    "Pass",
    "Rename",
    "Roll",
    "Rules",
    "ScoringError",
    "Skip",
    "State",
    "Step",
    "Stop",
    "Table",
    "WrongCount",
    "games",
    "hand_over",
    "mend",
    "new_game",
    "parse_players",
    "parse_roll",
    "rules_for",
]
