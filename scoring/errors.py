"""The errors that scoring raises. Each message names the cause and the cure."""

from dicecam.errors import DicecamError


class ScoringError(DicecamError):
    """Something asked of a game can't be done."""


class BadSetup(ScoringError):
    """A game can't start with this name, these rules or these players."""


class IllegalMove(ScoringError):
    """A move is refused, and the game is unchanged."""


class BadRoll(IllegalMove):
    """The values are not faces of a die."""


class WrongCount(IllegalMove):
    """A roll has more or fewer dice than are due."""


class RulebookError(ScoringError):
    """A rulebook's own code has failed."""


class OddsOutOfReach(ScoringError):
    """The odds of these rules can't be computed within the limits."""
