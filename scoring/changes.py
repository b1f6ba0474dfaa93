"""What differs between two versions of one game, in a player's words."""

from scoring import words
from scoring.game import Game
from scoring.message import joined, msg


def changes(before: Game, after: Game) -> str:
    """Every score that differs, and a win that is lost."""
    was = before.scores
    said = [
        msg("{name} goes from {was} to {score}.", name=name, was=was[name], score=score)
        for name, score in after.scores.items()
        if was.get(name, score) != score
    ]
    same_turn = before.state.turn == after.state.turn and before.seat == after.seat
    if same_turn and before.turn_total != after.turn_total:
        said.append(
            msg(
                "{name}'s turn goes from {was} to {total}.",
                name=after.player,
                was=before.turn_total,
                total=after.turn_total,
            )
        )
    if losers := lost_wins(before, after):
        said.append(msg("The win is taken from {names}.", names=words.listed(losers)))
    return joined(said)


def lost_wins(before: Game, after: Game) -> list[str]:
    renamed = before.state.winners == after.state.winners and before.lineup == after.lineup
    return [] if renamed else [name for name in before.winners if name not in after.winners]
