"""Sentences that the advice of several games has in common."""

from typing import Literal

from scoring.message import msg

Best = Literal["roll", "stop"] | None


def worth_of_roll(worth: float, another: bool) -> str:
    if another and worth >= 0:
        return msg("Another roll is worth {points:.1f} points on average.", points=worth)
    if another:
        return msg("Another roll loses {points:.1f} points on average.", points=-worth)
    if worth >= 0:
        return msg("This roll is worth {points:.1f} points on average.", points=worth)
    return msg("This roll loses {points:.1f} points on average.", points=-worth)


def better_move(edge: float) -> tuple[Best, str]:
    """`edge` is by how many points rolling on beats stopping."""
    if abs(edge) < 1e-9:
        return None, msg("Rolling on and stopping expect the same.")
    if edge > 0:
        return "roll", msg("Rolling on expects more points.")
    return "stop", msg("Stopping expects more points.")


def stop_ends_game(seat: int, winners: tuple[int, ...]) -> tuple[Best, str] | None:
    """The advice for the player at `seat`, if their Stop would end the game with these `winners`."""
    if not winners:
        return None
    if seat not in winners:
        return "roll", msg("Stopping now loses.")
    return "stop", msg("Stop now to win.") if len(winners) == 1 else msg("Stop now to share the win.")
