"""The live scoreboard in a terminal."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from rich.columns import Columns
from rich.console import Console, ConsoleOptions, Group, RenderableType, RenderResult
from rich.live import Live
from rich.panel import Panel as Box
from rich.progress_bar import ProgressBar
from rich.table import Table
from rich.text import Text

from hardware.panel import Panel
from hardware.patterns import LED_COUNT, first
from pi.loop import calls
from pi.loop.events import Event
from pi.loop.snapshot import Snapshot
from pi.outputs.lights import lights_for
from pi.outputs.summary import summary_lines
from pi.terminal.faces import HEIGHT, draw_dice
from scoring import Game, Roll, words

WIDEST = 78
ROWS_BESIDE_SCORES = 18
REDRAWS_PER_S = 8
STATUS_COLOURS = {"question": "yellow", "fault": "red", "confirm": "yellow", "menu": "cyan"}


class TerminalBoard:
    """`show` only takes note. Rich draws from a thread of its own, so a slow terminal delays no roll."""

    def __init__(self, snapshot: Snapshot, panel: Panel, typed: Callable[[], str] | None = None) -> None:
        self._snapshot = snapshot
        self._panel = panel
        self._typed = typed
        self._call = Text()
        self._ended = False

    def show(self, snapshot: Snapshot, events: Sequence[Event]) -> None:
        self._snapshot = snapshot
        self._ended = any(event.kind == "end" for event in events)
        told = [
            event for event in events if event.call and event.kind not in ("turn", "win", "question", "fault")
        ]
        if told:
            style = "bold red" if told[-1].kind == "refused" else ""
            self._call = Text(" ".join(event.call for event in told), style)

    @contextmanager
    def drawing(self, console: Console) -> Iterator[None]:
        with Live(self, console=console, refresh_per_second=REDRAWS_PER_S):
            yield

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        snapshot, plain = self._snapshot, options.ascii_only
        game, can_type = snapshot.game, self._typed is not None and not self._ended
        parts: list[RenderableType] = [
            _scores(game, most_rows=max(2, console.height - ROWS_BESIDE_SCORES)),
            Text(),
            *_sheet(snapshot),
            *(Text(line, no_wrap=True, overflow="crop") for line in summary_lines(game, plain)),
            _dice(snapshot, plain),
            *_turn_notes(game),
            self._call,
            _headline(snapshot, self._ended),
            *([Text("Or type the values.", "dim")] if can_type and snapshot.question else []),
            *(Text(reason, "bold red") for reason in snapshot.faults.values()),
            Text(),
            self._lights(snapshot, plain),
        ]
        width = min(WIDEST, options.max_width)
        yield Box(Group(*parts), title=Text(_title(game), "bold"), width=width, padding=(0, 2))
        if self._typed and can_type:
            yield _keys(game)
            yield Text.assemble(" > ", self._typed(), (" ", "reverse"))

    def _lights(self, snapshot: Snapshot, plain: bool) -> Text:
        on, off = ("(*)", "( )") if plain else ("●", "○")
        lights = lights_for(snapshot)
        # The last drawing stays on the screen, so it must not catch the LEDs in mid-blink.
        mask = first(lights.leds) if self._ended else self._panel.value("leds")
        status_lit = self._ended or self._panel.value("status")
        colour = "bold red" if snapshot.game.rules.dice_die else "bold green"
        line = Text(f"{_leds_label(snapshot):11}")
        for led in range(LED_COUNT):
            line.append(*((on + " ", colour) if mask >> led & 1 else (off + " ", "dim")))
        line.append("    Status  ")
        line.append(
            f"{on if status_lit else off} {lights.status}", STATUS_COLOURS.get(lights.status, "green")
        )
        return line


def _leds_label(snapshot: Snapshot) -> str:
    if snapshot.menu:
        return "Choice"
    if snapshot.game.over:
        return "Winner"
    return "Dead dice" if snapshot.game.rules.dice_die else "Progress"


def _title(game: Game) -> str:
    rules, table = game.rules, game.rules.table_in_use()
    title = f"{rules.title} ({table.label})" if table else rules.title
    if rules.rounds:
        return f"{title}: round {game.round} of {rules.rounds}"
    return f"{title}: first to {rules.target}" if rules.target else title


def _scores(game: Game, most_rows: int) -> Table:
    """Everyone's score or, where they don't fit, a window on whoever is to roll."""
    table = Table.grid(padding=(0, 1), expand=True)
    table.add_column(width=1)
    table.add_column(no_wrap=True, max_width=24)
    table.add_column(ratio=1)
    table.add_column(justify="right", min_width=4, no_wrap=True)
    table.add_column(min_width=6, no_wrap=True)
    state = game.state
    focus = state.winners[0] if game.over else state.seat
    start = max(0, min(focus - most_rows // 2, len(game.players) - most_rows))
    for seat, name in list(enumerate(game.players))[start : start + most_rows]:
        won, up = seat in state.winners, seat == game.seat
        colour = "yellow" if won else "cyan"
        bar = ProgressBar(1.0, game.progress(seat), complete_style=colour, finished_style=colour)
        row = (
            Text(">" if up else ""),
            Text(name),
            bar,
            Text(str(state.scores[seat])),
            Text(_aside(game, seat)),
        )
        table.add_row(*row, style=f"bold {colour}" if won or up else "")
    return table


def _aside(game: Game, seat: int) -> str:
    if seat in game.state.winners:
        return "wins!"
    if rolled := game.roll_off.get(game.players[seat]):
        return f"has {rolled}"
    if seat == game.seat and game.turn_total:
        return f"+{game.turn_total}"
    if seat in game.state.left:
        return "left"
    if game.state.hands[seat] or game.over:
        return ""
    return "out" if game.rules.knocks_out else "done"


def _turn_notes(game: Game) -> list[Text]:
    """The roll's number, the dice set aside and the score to beat, in the games that have them."""
    if not game.in_play:
        return []
    rolls, limit = game.state.rolls, game.rules.roll_limit
    aside = " + ".join(" ".join(map(str, dice)) for dice in game.rules.turn_details(game.state).set_aside)
    notes = [
        f"Roll {rolls} of {limit}." if rolls and limit else "",
        f"Set aside: {aside}." if aside else "",
        calls.last_turn(game),
    ]
    return [Text(" ".join(filter(None, notes)), "dim")] if any(notes) else []


def _sheet(snapshot: Snapshot) -> list[RenderableType]:
    """The sheet of the player whose turn it is, with what each open box would score in brackets."""
    game = snapshot.game
    would = {offer.move.what: f"({offer.points})" for offer in game.offers}
    chosen = snapshot.offer.move.what if snapshot.offer else None
    cells = [
        Text(
            f"{box.label:15} {would.get(box.key, '-') if box.points is None else box.points:>4}",
            "reverse" if box.key == chosen else "dim" if box.points is None else "bold",
        )
        for box in game.sheet(game.state.winners[0] if game.over else game.state.seat)
    ]
    return [Columns(cells, padding=(0, 3), column_first=True)] if cells else []


def _dice(snapshot: Snapshot, plain: bool) -> Text:
    if snapshot.question and snapshot.question.dice:
        dice = snapshot.question.dice
        return draw_dice([die.value for die in dice], ["?" if die.doubt else "" for die in dice], plain)
    if (table := snapshot.game.table).showing:
        kept, marks = Counter(table.kept), []
        for value in table.showing:
            marks.append(("kept" if table.may_keep else "best") if kept[value] > 0 else "")
            kept[value] -= 1
        return draw_dice(table.showing, marks, plain)
    step = snapshot.game.last_roll  # After a stop, its dice still lie there.
    if step is None or not isinstance(step.move, Roll):
        return Text("\n" * (HEIGHT - 1))
    dead = step.effect.dead or (False,) * len(step.move.values)
    return draw_dice(step.move.values, ["dead" if died else "" for died in dead], plain)


def _headline(snapshot: Snapshot, ended: bool) -> Text:
    game = snapshot.game
    if snapshot.menu:
        return Text(f"Menu: {snapshot.menu.label}? Stop steps, Continue picks.", "bold cyan")
    if snapshot.question:
        return Text(calls.question(snapshot.question), "bold yellow")
    if game.over:
        won = f"{words.listed(game.winners)} {'wins' if len(game.winners) == 1 else 'share the win'}!"
        return Text(won if ended else f"{won} Continue starts a rematch.", "bold yellow")
    if snapshot.stop_waiting:
        return Text(f"{game.player} stops after this roll.", "bold cyan")
    if snapshot.offer:
        return Text(
            f"{snapshot.offer.label} for {snapshot.offer.points}? Stop takes it, Continue steps on.",
            "bold cyan",
        )
    return Text(_next_move(game, snapshot.needs_continue), "bold cyan")


def _next_move(game: Game, needs_continue: bool) -> str:
    if game.prompt or not game.players:
        return calls.next_up(game)
    arm = "press Continue and " if needs_continue else ""
    line = f"{game.player}: {arm}roll {words.dice(game.dice)}"
    if game.rolling_off:
        line += " to see who starts"
    elif game.can_stop:
        line += f", or stop and bank {game.turn_total}"
    return line + "."


def _keys(game: Game) -> Text:
    if game.over:
        return Text(" Enter: rematch    or type: undo, quit", "dim")
    stop = "Space: Stop    " if game.rules.has_stop else ""
    examples = [" ".join(("34616" * 2)[: 2 if game.counts is None else game.dice])]
    if game.offers:
        examples = [f"keep {game.table.showing[-1]}" if game.table.may_keep else "", str(game.offers[0].move)]
    example = ", ".join(filter(None, examples))
    return Text(f" {stop}Enter: Continue    or type: {example}, undo, quit", "dim")
