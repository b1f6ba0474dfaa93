"""A double tap counts once, quick taps that are meant all count, and the buttons stay put."""

import threading
from dataclasses import replace
from pathlib import Path

import pytest

from pi.loop.snapshot import QuestionView
from tests.support.browser import PHONE, SIDEWAYS, SMALL_PHONE, TABLET
from tests.support.scoreboard import PATIENCE_S
from vision.reading import Die, Doubt
from vision.simulator import Rig, SimTable

expect = pytest.importorskip("playwright.sync_api", reason="needs Playwright").expect

SIZES = pytest.mark.parametrize("size", [PHONE, SIDEWAYS, TABLET], ids=["phone", "sideways", "tablet"])

PROBE = Path(__file__).with_name("tap_probe.js").read_text()


def about_to_win(table):
    table.start(target=35, bust="lose")
    table.play("13466", "66625")


def won(table):
    table.start("fifty", target=25)
    table.play("66")


def mid_turn(table):
    table.start()
    table.play("13466", "11111", "66625", "346")


def asked(table):
    table.start("fifty")
    dice = tuple(Die(value, 100 * value, 100, 40, 0.5, Doubt.GLARE) for value in (1, 2))
    table.board.show(replace(table.loop.snapshot, question=QuestionView("unclear", "Glare.", True, dice)), ())


def holding(table):
    table.start("yatzy")
    table.play("33416")


def asked_what_was_held(table):
    holding(table)
    asking = QuestionView("which_kept", "Did you keep 3?", True, keeps=((3,), (4,)))
    table.board.show(replace(table.loop.snapshot, question=asking), ())


def past_game(table):
    about_to_win(table)
    past = table.loop.snapshot.game_id
    won(table)
    return f"#game/{past}"


def setting_up(step):
    def prepare(table):
        calibrator = table.calibrator
        table.loop.run_soon(lambda: (calibrator.reset(), step and getattr(calibrator, step)())).result()
        table.start()

    return prepare


MEND, FACE = "Mend this die: ", ""
# How the game stands, the address, and the controls that lead to the screen.
SCREENS = [
    (about_to_win, "#play", []),
    (won, "#play", []),
    (asked, "#play", []),
    (asked, "#play", ["Correct this die: ?, in doubt"]),
    (about_to_win, "#play", ["New game"]),
    (about_to_win, "#play", ["New game", "Start"]),
    (about_to_win, "#play", ["Enter a roll by hand"]),
    (mid_turn, "#play", ["More"]),
    (mid_turn, "#play", ["More", "A roll was the next player's…"]),
    (mid_turn, "#play", [MEND]),
    (won, "#play", [MEND, FACE]),
    (won, "#games", []),
    (past_game, None, []),
    (past_game, None, ["Delete this game"]),
    (won, "#records", []),
    (won, "#records", ["Delete Ben"]),
    (holding, "#play", []),
    (asked_what_was_held, "#play", []),
    (setting_up(None), "#setup", []),
    (setting_up(None), "#setup", ["Change the playing area"]),
    (setting_up(None), "#setup", ["Forget the calibration"]),
    (setting_up("recalibrate"), "#setup", []),
    (setting_up("start_teaching"), "#setup", []),
    (setting_up(None), "#setup", ["Remove"]),  # last, since it unpairs this phone
]
FOR_STRANGERS = [(won, "#play", []), (won, "#play", ["Pair to play along"])]


def stopped_page(visit, table, size, paired):
    """Its clock is stopped, so that "0.2 s later" holds on any machine."""
    page = visit(table, paired=paired, size=size, hurried=True, has_touch=True)
    expect(page.locator(".controls button").first).to_be_visible()
    page.evaluate(PROBE)
    page.clock.install(time=0)
    page.clock.pause_at(60)
    page.on("filechooser", lambda _chooser: None)
    return page


def double_tap(page, kind):
    """Returns whether the first tap wrote to dicecam or left the screen."""
    place, before = page.evaluate("async (kind) => [await probe.middleOf(kind), await probe.settled()]", kind)
    page.touchscreen.tap(*place)
    once = page.evaluate("probe.settled()")
    assert once["taps"] > before["taps"], kind
    page.clock.run_for(200)
    page.touchscreen.tap(*place)
    assert page.evaluate("probe.settled()") == once, kind
    return once | {"taps": before["taps"]} != before


def double_tap_each_control(page, table, screens):
    """Yields each kind of control. One that several screens share is tapped on the first of them."""
    tapped = set()
    for prepare, where, path in screens:
        kinds, changed = None, True
        while kinds != []:
            if changed or not page.evaluate("(kind) => probe.kinds().includes(kind)", kinds[0]):
                given = [prepare(table) or where, table.loop.snapshot.revision, path]
                offered, in_sheet = page.evaluate("(given) => probe.open(...given)", given)
            scope = tuple(path) if in_sheet else None
            if kinds := [kind for kind in kinds or offered if (scope, kind) not in tapped]:
                page.clock.run_for(1000)
                changed = double_tap(page, kinds[0])
                tapped.add((scope, kinds[0]))
                yield kinds.pop(0)


def test_a_double_tap_on_any_control_has_one_effect(camera_table, visit):
    tray = SimTable(Rig(width=320, height=240, fps=10))
    tray.wait(0.3)
    camera_table.camera.film(tray.frames())
    tapped = set()
    for paired, screens in ((True, SCREENS), (False, FOR_STRANGERS)):
        page = stopped_page(visit, camera_table, PHONE, paired)
        tapped |= set(double_tap_each_control(page, camera_table, screens))
        page.close()
    risky = {"Stop", "Rematch", "Undo", "Mend anyway", "Delete", "Remove it", "Give this roll to Ben", "Pair"}
    assert risky | {"Hold this die: ", "We kept: ", "Fill Chance with ", "Mend a die"} <= tapped


def test_drumming_on_the_winning_stop_leaves_the_win_and_a_later_tap_counts(table, visit):
    about_to_win(table)
    page = stopped_page(visit, table, PHONE, paired=True)
    expect(page.locator(".turn p")).to_have_text("Stop to win!")
    page.touchscreen.tap(*(place := page.evaluate("probe.middleOf('Stop')")))
    expect(page.locator(".turn h2")).to_have_text("Ann wins!")
    for _ in range(6):
        page.clock.run_for(300)
        page.touchscreen.tap(*place)
    assert page.evaluate("probe.settled()")["writes"] == 1
    page.clock.run_for(600)
    page.touchscreen.tap(*page.evaluate("probe.middleOf('Undo')"))
    expect(page.locator(".turn h2")).to_have_text("Ann's turn")


def tap_in_turn(page, controls, apart_ms):
    for control in controls:
        box = control.bounding_box()
        page.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        page.clock.run_for(apart_ms)


def test_quick_taps_on_one_key_enter_a_die_each(table, visit):
    table.start(dice=4)
    page = stopped_page(visit, table, SMALL_PHONE, paired=True)
    page.get_by_role("button", name="by hand").press("Enter")
    keys = [page.get_by_role("button", name=name, exact=True) for name in ("4", "4", "4", "2", "Score it")]
    tap_in_turn(page, keys, apart_ms=230)
    expect(page.locator(".sum")).to_have_text("4 + 4 + 4 = 12")


def test_neighbouring_dice_are_all_held_though_no_answer_has_come(table, visit):
    holding(table)
    page = stopped_page(visit, table, SMALL_PHONE, paired=True)
    release = threading.Event()
    table.loop.run_soon(lambda: release.wait(PATIENCE_S))
    tap_in_turn(page, page.locator(".in-hand").all()[:4], apart_ms=150)
    expect(page.locator(".kept")).to_have_count(4)
    release.set()
    expect(page.locator(".turn p")).to_contain_text("Roll 1 die")
    assert table.state()["table"]["kept"] == [1, 3, 3, 4]


@SIZES
def test_the_buttons_keep_their_places_through_a_game(table, visit, size):
    table.start(target=35)
    page = visit(table, size=size)

    def places(words):
        expect(page.locator("body")).to_contain_text(words)
        return page.eval_on_selector_all(
            ".controls button:not([hidden]), #nav > *",
            "(all) => all.map((each) => Object.values(each.getBoundingClientRect().toJSON()))",
        )

    first = places("Roll 5 dice")
    table.play("13466", "66625")
    assert places("Stop to win!") == first
    table.loop.report_fault("camera", "The camera is unplugged.")
    assert places("unplugged") == first
    table.play("stop")
    assert places("Ann wins!") == first
