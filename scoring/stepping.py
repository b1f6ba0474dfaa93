"""Works out the Step that one legal move makes."""

from dataclasses import replace

from scoring.errors import IllegalMove
from scoring.moves import Act, Finish, Join, Keep, Leave, Move, Pass, PlayerMove, Roll, Skip, Stop
from scoring.position import Position
from scoring.roll_off import RollOff
from scoring.rules import Rules
from scoring.seating import reseat
from scoring.state import Effect, State, with_item
from scoring.step import Step, Tally


def step_for(game: Position, move: Move) -> Step:
    rules, before, players = game.rules, game.state, game.players
    state = before
    if isinstance(move, PlayerMove):
        move, players, state = reseat(rules, players, state, move)
    tallies = game.tallies + (Tally(),) * (len(state.scores) - len(before.scores))
    number, previous = game.length + 1, game.last
    if contest := game.contest:
        contest, after = _in_roll_off(rules, players, state, move, contest)
        return Step(number, move, before, after, Effect(), 0, 0, tallies, contest, previous, players)
    after, effect = _in_play(rules, state, move)
    tally, points = tallies[before.seat], after.scores[before.seat] - state.score
    if previous and before.rolls:
        points += previous.turn_points
    if isinstance(move, Roll):
        tally = replace(tally, luck=tally.luck + rules.luck(before, move.values))
    if after.turn != before.turn and (before.rolls or isinstance(move, Roll)):
        tally = Tally(tally.turns + 1, max(tally.best_turn, points), tally.luck)
    dead = rules.dice - before.dice + sum(effect.dead)
    tallies = with_item(tallies, before.seat, tally)
    return Step(number, move, before, after, effect, dead, points, tallies, None, previous, players)


def skipped(rules: Rules, state: State) -> tuple[State, Effect]:
    """End the turn as a Stop would. Where the rules would refuse that Stop, end it with nothing banked."""
    if not (rules.has_stop and state.rolls):
        return rules.end_turn(state), Effect()
    try:
        return rules.on_stop(state)
    except IllegalMove:
        return rules.end_turn(replace(state, turn_total=0)), Effect()


def _in_play(rules: Rules, state: State, move: Move) -> tuple[State, Effect]:
    match move:
        case Roll(values):
            return rules.roll(replace(state, rolls=state.rolls + 1), values)
        case Stop():
            return rules.on_stop(state)
        case Keep() | Act():
            return rules.make_move(state, move)
        case Pass() | Skip():
            return skipped(rules, state)
        case Leave() if state.seat in state.left:
            return skipped(rules, state)
        case Finish():
            banked, effect = skipped(rules, state)
            return replace(
                banked, seat=state.seat, round=state.round, turn=state.turn
            ).won_by_highest(), effect
    return state, Effect()


def _in_roll_off(
    rules: Rules, players: tuple[str, ...], state: State, move: Move, contest: RollOff
) -> tuple[RollOff, State]:
    match move:
        case Roll(values):
            contest = contest.after(values[0])
        case Skip():
            contest = contest.without(contest.seat)
        case Finish():
            return RollOff((contest.seat,)), state.won_by_highest()
        case Join(name):
            contest = contest.joined_by(players.index(name))
        case Leave():
            for seat in state.left:
                contest = contest.without(seat)
    seat = contest.seat
    return contest, replace(state, starter=seat, seat=seat, dice=rules.dice if contest.decided else 1)
