"""What differs between two versions of one game, in a player's words."""

from scoring import words
from scoring.game import Game


def changes(before: Game, after: Game) -> str:
    """Every score that differs, and a win that is lost."""
    was = before.scores
    said = [
        f"{name} goes from {was[name]} to {score}."
        for name, score in after.scores.items()
        if was.get(name, score) != score
    ]
    same_turn = before.state.turn == after.state.turn and before.seat == after.seat
    if same_turn and before.turn_total != after.turn_total:
        said.append(f"{after.player}'s turn goes from {before.turn_total} to {after.turn_total}.")
    if losers := lost_wins(before, after):
        said.append(f"The win is taken from {words.listed(losers)}.")
    return " ".join(said)


def lost_wins(before: Game, after: Game) -> list[str]:
    return [name for name in before.winners if name not in after.winners]
