"""Whether a move can be made now, and the words for why not."""

from collections import Counter

from scoring import words
from scoring.display import box_label
from scoring.errors import IllegalMove, WrongCount
from scoring.message import joined, msg
from scoring.moves import Act, Keep, Move, Pass, Rename, Roll, Stop, verb_of
from scoring.position import Position


def legal_move(game: Position, move: Move) -> Move:
    """Return the move as the rulebook spells it, or raise IllegalMove."""
    if not isinstance(move, Move):
        raise IllegalMove(f"{move!r:.40} is no move. Give one such as Roll((3, 4, 6)) or Stop().")
    if game.over and not isinstance(move, Rename):
        winners = words.listed(game.winners)
        raise IllegalMove(
            msg("The game is over: {winners} won. Undo, or play again.", code="game_over", winners=winners)
        )
    if isinstance(move, Roll):
        if not game.allows_count(len(move.values)):
            raise WrongCount(_wrong_count(game, len(move.values)))
    elif not game.rules.has_players:
        raise IllegalMove(
            msg("{game} has no players and no score. Just roll.", code="no_players", game=game.rules.title)
        )
    elif isinstance(move, Stop | Pass):
        _check_stop(game, move)
    elif isinstance(move, Keep):
        _check_keep(game, move)
    elif isinstance(move, Act):
        return _offered(game, move)
    return move


def dice_due(game: Position) -> str:
    """Give "5 dice", or "3, 4 or 5 dice"."""
    *most, last = game.counts or (game.dice,)
    return words.listed([*most, words.dice(last)], "or")


def _wrong_count(game: Position, count: int) -> str:
    got, due, code = words.dice(count), dice_due(game), "wrong_count"
    if game.rolling_off:
        return msg("Got {got}, but the roll-off takes 1 die. Roll again with 1.", code=code, got=got)
    if not game.counts:
        return joined([msg("{name} has no roll left.", code="no_roll_left", name=game.player), game.prompt])
    template = {"got": got, "name": game.player, "due": due, "count": words.listed(game.counts, "or")}
    if game.player is None:
        return msg("Got {got}, but a roll has {due}. Roll again with {count}.", code=code, **template)
    return msg("Got {got}, but {name} has {due}. Roll again with {count}.", code=code, **template)


def _check_stop(game: Position, move: Stop | Pass) -> None:
    name = game.player
    if isinstance(move, Stop) and not game.rules.has_stop:
        raise IllegalMove(
            msg(
                "{game} has no stop. {name} rolls {due}.",
                code="no_stop",
                game=game.rules.title,
                name=name,
                due=dice_due(game),
            )
        )
    if game.state.rolls == 0:
        raise IllegalMove(
            msg(
                "{name} has not rolled yet, so there is nothing to bank. Roll first.",
                code="not_rolled",
                name=name,
            )
        )


def _check_keep(game: Position, move: Keep) -> None:
    table = game.table
    if not (table.may_keep and (move.values or table.kept)):
        raise _not_now(game, move)
    if len(move.values) >= len(table.showing) or not Counter(move.values) <= Counter(table.showing):
        showing = " ".join(map(str, table.showing))
        raise IllegalMove(
            msg(
                "The dice show {showing}. Keep some of those, and leave at least one to roll.",
                code="bad_keep",
                showing=showing,
            )
        )


def _offered(game: Position, move: Act) -> Act:
    offered = [offer.move for offer in game.offers]
    if found := next(filter(move.means, offered), None):
        return found
    if not offered:
        raise _not_now(game, move)
    sheet = game.sheet(game.state.seat)
    choices = words.listed((box_label(sheet, other) or other.what or other.verb for other in offered), "or")
    raise IllegalMove(
        msg(
            "{move} is not open to {name}. Choose {choices}.",
            code="not_offered",
            move=box_label(sheet, move) or words.quoted(str(move)),
            name=game.player,
            choices=choices,
        )
    )


def _not_now(game: Position, move: Move) -> IllegalMove:
    refusal = msg("{move} is no move just now.", code="not_now", move=words.quoted(verb_of(move)))
    return IllegalMove(
        joined([refusal, game.prompt or msg("{name} rolls {due}.", name=game.player, due=dice_due(game))])
    )
