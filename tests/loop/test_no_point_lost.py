"""Whatever a family does, no scored roll vanishes or changes player unless named, and Undo takes it back.

The model knows no rules. It keeps what was on the screen before each change, for each game.
"""

import shutil
import tempfile
from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path

from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

import scoring
from pi.loop.commands import (
    MendRoll,
    NewGame,
    NextPlayersRoll,
    PressContinue,
    PressStop,
    Redo,
    Rematch,
    TakeUp,
    TypedRoll,
    Undo,
)
from tests.support.games import as_seen
from tests.support.stepped import SteppedTable

GAMES = st.sampled_from(
    [
        ("drop-dead", {}),
        ("drop-dead", {"target": "30"}),
        ("drop-dead", {"target": "45", "bust": "lose"}),
        ("drop-dead", {"reset": "never", "rolls": "3"}),
        ("fifty", {"target": "30", "again": "on"}),
    ]
)
# Two in seven are dead, and doubles are common.
FACES = st.lists(st.sampled_from([6, 6, 6, 1, 3, 2, 5]), min_size=6, max_size=6)
PICK = st.integers(0, 20)
TWICE = st.booleans()
AFTER_UNDO = st.sampled_from(["go on", "redo", "restart and redo"])
PLAYERS = ("Ann", "Ben", "Cat")


@dataclass(frozen=True)
class Move:
    player: str
    values: tuple  # empty for a Stop
    picture: str | None


@dataclass(frozen=True)
class Screen:
    game_id: str
    moves: tuple
    question: tuple | None  # its dice

    @property
    def rolls(self):
        return [move for move in self.moves if move.values]


def moves_of(game):
    return tuple(
        Move(game.players[step.seat], getattr(step.move, "values", ()), getattr(step.move, "picture", None))
        for step in game.steps()
    )


def is_among(few, many):
    rest = iter(many)
    return all(item in rest for item in few)


class Family(RuleBasedStateMachine):
    table = None

    @initialize(game=GAMES, confirm=st.sampled_from([False, False, True]))
    def sit_down(self, game, confirm):
        self.folder = Path(tempfile.mkdtemp())
        self.table = SteppedTable(self.folder, game[0], PLAYERS, game[1], confirm=confirm)
        self.past = defaultdict(list)  # by game: what each Undo must bring back
        self.left = None  # the game that Undo goes back to
        self.put_away = {}  # the moves of the games that are not in hand

    def teardown(self):
        if self.table:
            self.table.switch_off()
            shutil.rmtree(self.folder)

    @property
    def screen(self):
        snapshot = self.table.snapshot
        question = snapshot.question and tuple(die.value for die in snapshot.question.dice)
        return Screen(snapshot.game_id, moves_of(snapshot.game), question)

    @rule(
        faces=FACES, count=st.sampled_from(["due"] * 4 + ["all", "all", "short"]), leaning=st.integers(0, 3)
    )
    def throw(self, faces, count, leaning):
        game = self.table.game
        dice = {"due": game.dice or 1, "all": game.rules.dice, "short": game.rules.dice - 1}[count]
        self.play(lambda: self.table.throw(faces[:dice], leaning == 3), by_command=False)

    @rule(faces=st.lists(FACES, min_size=1, max_size=4))
    def throw_on(self, faces):
        for values in faces:
            self.throw(values, "due", 0)

    @rule(faces=FACES, leaning=st.integers(2, 3))
    def forget_stop_and_tap_it_twice(self, faces, leaning):
        self.throw([2, *faces], "due", 0)
        self.throw(faces, "all", leaning)
        self.phone(PressStop(), twice=True)

    @precondition(lambda self: not self.table.game.over)
    @rule(faces=FACES, twice=TWICE)
    def stop_while_dice_tumble(self, faces, twice):
        self.table.tray.settling = True
        self.phone(PressStop(), twice)
        self.throw(faces, "due", faces[-1])

    @precondition(lambda self: self.screen.question)
    @rule()
    def take_the_dice_out(self):
        self.play(lambda: self.table.throw(()), by_command=False)

    @rule(command=st.sampled_from([PressStop(), PressContinue()]), twice=TWICE)
    def phone(self, command, twice):
        named = replace(command, revision=self.table.snapshot.revision)
        self.play(lambda: self.table.send(named))
        if twice:
            self.has_no_effect(
                lambda: self.table.send(command if command == PressStop() else named, after_s=0.3)
            )

    @rule(button=st.sampled_from(["stop", "continue"]), twice=TWICE)
    def button(self, button, twice):
        self.play(lambda: self.table.press(button))
        if twice and button == "stop":
            self.has_no_effect(lambda: self.table.press(button, after_s=0.2))
            self.has_no_effect(lambda: self.table.send(PressStop(), after_s=0.3))

    @rule(faces=FACES)
    def by_hand(self, faces):
        self.play(lambda: self.table.send(TypedRoll(tuple(faces[: self.table.game.dice or 1]))))

    @rule(
        command=st.sampled_from([PressStop, PressContinue, Undo, Redo, NextPlayersRoll, Rematch]),
        faces=FACES,
        leaning=st.integers(2, 3),
    )
    def tap_as_dice_land(self, command, faces, leaning):
        revision, seen = self.table.snapshot.revision, self.screen
        self.throw(faces, "due", leaning)
        if self.screen != seen:
            self.has_no_effect(lambda: self.table.send(command(revision=revision)))

    @precondition(lambda self: self.screen.rolls)
    @rule(pick=PICK, faces=FACES, agreed=st.booleans())
    def mend(self, pick, faces, agreed):
        before, game = self.screen, self.table.game
        numbers = [number for number, move in enumerate(before.moves, 1) if move.values]
        number = numbers[-1 - pick % len(numbers)]
        misread = before.moves[number - 1]
        values = (faces[0], *misread.values[1:])
        if values == misread.values:
            return
        warned = scoring.mend(game, number, values, passed_on=bool(before.question))
        if self.change(lambda: self.table.send(MendRoll(number, values, agreed))):
            assert warned.warnings() and not agreed
            return
        dropped = {lost.step.number for lost in warned.impossible}
        assert agreed or not (dropped or set(game.winners) - set(self.table.game.winners))
        kept = [
            replace(move, values=values) if at == number else move
            for at, move in enumerate(before.moves, 1)
            if move.values and at not in dropped
        ]
        self.has_rolls(kept, before)
        self.remember(before)

    @precondition(lambda self: self.table.page["hand_overs"])
    @rule(pick=PICK, twice=TWICE)
    def hand_over_as_offered(self, pick, twice):
        before, page = self.screen, self.table.page
        offer = page["hand_overs"][pick % len(page["hand_overs"])]
        command = NextPlayersRoll(offer["number"], bool(offer["warnings"]), revision=page["revision"])
        assert self.change(lambda: self.table.send(command)) is None
        self.remember(before)
        after, values = self.screen, tuple(offer["values"])
        untouched = before.moves if offer["number"] is None else before.moves[: offer["number"] - 1]
        assert after.moves[: len(untouched) + 1] == (*untouched, Move(offer["from"], (), None))
        moved = after.moves[len(untouched) + 1 :]
        if moved:
            assert (moved[0].player, moved[0].values) == (offer["to"], values)
        elif offer["to"]:
            assert (self.table.game.player, after.question) == (offer["to"], values)
        if not offer["warnings"]:
            assert is_among(
                [(m.values, m.picture) for m in before.rolls], [(m.values, m.picture) for m in after.rolls]
            )
        if twice:
            self.has_no_effect(lambda: self.table.send(command, after_s=0.3))

    @precondition(lambda self: self.screen.question)
    @rule()
    def hand_over_what_is_in_question(self):
        before = self.screen
        offered = any(offer["number"] is None for offer in self.table.page["hand_overs"])
        assert offered == (self.change(lambda: self.table.send(NextPlayersRoll())) is None)
        if offered:
            self.has_rolls(before.rolls, before)
            self.remember(before)

    @rule(by_buttons=st.booleans(), then=AFTER_UNDO)
    def undo(self, by_buttons, then):
        before, table = self.screen, self.table
        past, waiting, offered = (
            self.past[before.game_id],
            table.snapshot.stop_waiting,
            table.snapshot.can_undo,
        )
        goes_back = self.left and (table.game.played or not past)
        from_played = table.game.played
        self.change(lambda: table.press("stop", "continue", hold_s=2.1) if by_buttons else table.send(Undo()))
        assert offered == bool(waiting or goes_back or past)
        if waiting or not offered:
            assert self.screen == before
        elif goes_back:
            self.go_back(before, from_played)
        else:
            self.shows(past.pop())
            if table.game.played:
                self.left = None
            if then == "restart and redo":
                self.restart()
            if then != "go on":
                self.redo()
                assert self.screen.moves == before.moves
                assert not before.question or self.screen.question == before.question

    @rule(data=st.data(), restart=st.booleans())
    def slip_and_undo(self, data, restart):
        """Left to chance, Undo would seldom come straight after the rarer changes."""
        self.throw(data.draw(FACES), "due", 0)
        self.throw(
            data.draw(FACES),
            data.draw(st.sampled_from(["due", "all", "short"])),
            data.draw(st.integers(2, 3)),
        )
        slip = data.draw(st.sampled_from([PressStop(), PressContinue(), "hand over", "mend", "new game"]))
        if slip == "hand over" and self.table.page["hand_overs"]:
            self.hand_over_as_offered(data.draw(PICK), twice=False)
        elif slip == "mend" and self.screen.rolls:
            self.mend(data.draw(PICK), data.draw(FACES), agreed=True)
        elif slip == "new game":
            self.new_game(data.draw(GAMES), rematch=False)
        elif not isinstance(slip, str):
            self.phone(slip, data.draw(TWICE))
        if restart:
            self.restart()
        self.undo(by_buttons=False, then=data.draw(AFTER_UNDO))

    @rule()
    def redo(self):
        before = self.screen
        if self.change(lambda: self.table.send(Redo())) is None:
            self.remember(replace(before, question=None))

    @rule(game=GAMES, rematch=st.booleans())
    def new_game(self, game, rematch):
        self.play(lambda: self.table.send(Rematch() if rematch else NewGame(game[0], PLAYERS, game[1])))

    @precondition(lambda self: self.put_away)
    @rule(pick=PICK)
    def take_up(self, pick):
        game_id = list(self.put_away)[pick % len(self.put_away)]
        moves, over = self.put_away[game_id].moves, self.table.store.history.game(game_id).over
        self.play(lambda: self.table.send(TakeUp(game_id)))
        assert over or (self.screen.game_id, self.screen.moves) == (game_id, moves)

    @precondition(lambda self: self.left)
    @rule()
    def delete_the_last_game(self):
        self.table.store.delete_game(self.left)
        del self.put_away[self.left]
        self.left = None
        self.restart()

    @rule()
    def restart(self):
        if self.table.snapshot.stop_waiting and self.table.game.can_stop:
            self.play(self.table.restart)  # the Stop is made on the way out
        before, game_id = as_seen(self.table.game), self.screen.game_id
        self.table.restart()
        assert (as_seen(self.table.game), self.screen.game_id) == (before, game_id)

    @invariant()
    def the_disk_holds_every_game_as_it_was_last_shown(self):
        history = self.table.store.history
        assert as_seen(history.game(self.screen.game_id)) == as_seen(self.table.game)
        for game_id, screen in self.put_away.items():
            assert moves_of(history.game(game_id)) == screen.moves

    def change(self, deed):
        """Do it, and check that a refusal changed nothing and that each changed score was told."""
        table = self.table
        before, scores, told = self.screen, table.game.scores, len(table.log.events)
        if refusal := deed():
            assert self.screen == before
        elif self.screen.game_id == before.game_id:
            events = table.log.events[told:]
            for name, score in table.game.scores.items():
                said = [event.call for event in events if name in event.call and str(score) in event.call]
                assert score == scores[name] or said, events
        return refusal

    def play(self, deed, by_command=True):
        """A deed that names no roll may only add moves, or leave the game for another."""
        before, played, told = self.screen, self.table.game.played, len(self.table.log.events)
        self.change(deed)
        after = self.screen
        if after.game_id != before.game_id:
            self.leave(before, played)
            return
        assert after.moves[: len(before.moves)] == before.moves
        added = after.moves[len(before.moves) :]
        if any(event.kind == "question" for event in self.table.log.events[told:]) and not by_command:
            before = replace(before, question=after.question)
        if added and added[0].values:  # a roll, and perhaps the Stop that waited for it
            for length in range(len(before.moves), len(after.moves)):
                self.remember(Screen(before.game_id, after.moves[:length], None))
        elif by_command and (added or (before.question and not after.question)):
            self.remember(before)
        elif added:  # a Stop that waited has found the throw gone, or to be the next player's
            self.remember(replace(before, question=None))

    def has_no_effect(self, deed):
        before = self.screen
        deed()
        assert self.screen == before

    def has_rolls(self, rolls, before):
        """These and no others, but for the throw that was in question."""
        now = self.screen.rolls
        assert now[: len(rolls)] == rolls
        assert [roll.values for roll in now[len(rolls) :]] in ([], [before.question])

    def remember(self, before):
        ended = before.question and (before.question != self.screen.question)
        self.past[before.game_id].append(before if ended else replace(before, question=None))
        if self.table.game.played:
            self.left = None

    def shows(self, expected):
        assert (self.screen.game_id, self.screen.moves) == (expected.game_id, expected.moves)
        assert not expected.question or self.screen.question == expected.question

    def leave(self, before, played):
        self.put_away.pop(self.screen.game_id, None)
        if played:
            self.put_away[before.game_id], self.left = before, before.game_id
        elif self.left == self.screen.game_id:
            self.left = None

    def go_back(self, before, from_played):
        expected, self.left = self.put_away.pop(self.left), None
        if from_played:
            self.put_away[before.game_id] = before
        elif self.table.log.of("undo")[-1].call.startswith("Back to the last game"):
            assert self.table.game.redo().over  # from a rematch, Undo also takes back the win
            expected = self.past[expected.game_id].pop()
        self.shows(expected)


TestFamily = Family.TestCase
# Shrinking a failure takes minutes, and its steps are short enough to read as they are.
TestFamily.settings = settings(max_examples=50, stateful_step_count=40, phases=[Phase.generate])
