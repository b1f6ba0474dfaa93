"""Playing in a real browser."""

import re
import socket
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import replace
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from hardware.sources import open_source
from lab.simulator import more_habits
from pi.language.questions import worded
from pi.loop.snapshot import QuestionView
from tests.support.browser import TV
from tests.support.scenes import show, too_few
from tests.support.scoreboard import Client
from tests.support.waiting import wait_until
from vision.reading import Die, Doubt
from vision.simulator import Rig, SimTable, habits

expect = pytest.importorskip("playwright.sync_api", reason="needs Playwright").expect


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def from_more(page, name, role="button"):
    button(page, "More").click()
    page.get_by_role(role, name=name).click()


def heading(page):
    return page.locator(".turn h2")


def score(page, seat):
    return page.locator(".lanes .score strong").nth(seat)


def film_clip(table, path):
    with open_source(str(path)) as clip:
        table.camera.film((frame.image, frame.time_s) for frame in clip.frames())


def throw(tray, values):
    habits.pick_up(tray)
    tray.wait(0.5)
    habits.throw(tray, values)
    tray.wait(1.0)
    return tray.frames()


def test_a_whole_game_from_a_clip_then_a_correction_and_an_undo(camera_table, visit, tmp_path):
    tray, clip = SimTable(Rig(fps=15), seed=1), tmp_path / "game.avi"
    writer = cv2.VideoWriter(str(clip), cv2.VideoWriter.fourcc(*"MJPG"), 15, (640, 480))
    for values in ([4, 4], [1, 6], [3, 3], [2, 2], [6, 6]):
        for image, _ in throw(tray, values):
            writer.write(image)
    writer.release()
    camera_table.start("fifty", target=25)
    page = visit(camera_table)

    film_clip(camera_table, clip)
    expect(heading(page)).to_have_text("Ann wins!")
    expect(page.locator(".lanes .score strong")).to_have_text(["25", "5"])

    button(page, "Mend this die: 6").first.click()
    expect(page.get_by_role("img", name="The picture of this roll")).to_be_visible()
    button(page, "4").click()
    expect(page.locator(".lost")).to_contain_text("Ann would no longer have won")
    button(page, "Mend anyway").click()
    expect(heading(page)).to_have_text("Ben's turn")
    expect(score(page, 0)).to_have_text("0")

    camera_table.play("66")
    expect(heading(page)).to_have_text("Ben wins!")
    button(page, "Undo").click()
    expect(heading(page)).to_have_text("Ben's turn")
    expect(score(page, 1)).to_have_text("5")
    from_more(page, "Redo")
    button(page, "Rematch").click()
    expect(page.locator(".lanes .score strong")).to_have_text(["0", "0"])


def test_real_dice_win_a_game_on_the_tv(camera_table, visit, shared):
    camera_table.start(target=29)
    page = visit(camera_table, "#tv", paired=False, size=TV)
    film_clip(camera_table, shared / "clips" / "staged" / "dead-taken-out.mp4")
    expect(heading(page)).to_have_text("Ann wins!")
    expect(score(page, 0)).to_have_text("29")


def test_a_question_shows_its_dice_and_a_tap_on_one_answers_it(strict_table, visit):
    strict_table.start("fifty")
    page, tray = visit(strict_table), SimTable(Rig(fps=15), seed=2)
    tray.wait(1.0)
    more_habits.set_down(tray, [6, 4])
    tray.wait(4.0)
    strict_table.camera.film(tray.frames())
    expect(page.get_by_role("img", name="The roll in question")).to_be_visible()
    expect(button(page, "That's right, score it")).to_be_visible()
    page.get_by_role("button", name="Correct this die: 4").click()
    button(page, "6").click()
    expect(score(page, 0)).to_have_text("25")
    expect(page.get_by_role("dialog")).to_have_count(0)


def test_every_doubtful_die_is_marked_and_asked_about(table, visit):
    table.start("fifty")
    page = visit(table)
    expect(heading(page)).to_be_visible()
    dice = tuple(Die(value, 100 * value, 100, 40, 0.5, Doubt.GLARE) for value in (1, 2))
    table.board.show(replace(table.loop.snapshot, question=QuestionView("unclear", "Glare.", True, dice)), ())
    expect(page.get_by_role("img", name="in doubt")).to_have_count(2)
    page.get_by_role("button", name="Correct this die: 2").click()
    button(page, "6").click()
    expect(page.get_by_text("And this one was read as 1.")).to_be_visible()
    button(page, "6").click()
    expect(score(page, 0)).to_have_text("25")


def test_the_sum_is_spelled_out_and_dead_dice_are_named(table, visit):
    page = visit(table, "#tv", paired=False, size=TV)
    table.play("35421")
    expect(page.locator(".sum")).to_have_text("3 + 4 + 1 = 8")
    expect(page.get_by_role("img", name="dead")).to_have_count(2)
    table.play("346")
    expect(page.locator(".total")).to_have_text("This turn 8 + 13 = 21")
    table.play("stop")
    expect(page.locator(".outcome")).to_have_text("Ann banks 21")
    table.start("fifty", ["Ann"])
    table.play("66", "33")
    expect(page.locator(".sum")).to_have_text("Crash!")


def test_a_mend_that_kills_a_die_asks_first(table, visit):
    table.play("35421", "346", "stop")
    page = visit(table)
    from_more(page, "Scorecard", "link")
    button(page, "Mend this die: 1").click()
    button(page, "2").click()
    expect(page.locator(".lost")).to_contain_text("Ann's roll of 3 4 6")
    expect(page.locator(".changed li")).to_have_text(re.compile("Ann 21 .* 7"))
    assert table.state()["scores"]["Ann"] == 21
    button(page, "Mend anyway").click()
    expect(page.locator(".result strong")).to_have_text("7")


def test_a_forgotten_stop_is_made_up_for_a_roll_late_and_undo_says_what_it_changed(table, visit):
    table.play("13466", "66625", "346")
    page = visit(table)
    from_more(page, "next player's")
    expect(page.locator(".offer").get_by_role("img")).to_have_count(5)
    expect(page.locator(".offer .changed li")).to_have_text(re.compile("Ann 0 .* 20"))
    button(page, "Give this roll to Ben").click()
    expect(heading(page)).to_have_text("Ben's turn")
    assert (table.state()["scores"]["Ann"], table.state()["turn_total"]) == (20, 31)
    button(page, "Undo").click()
    expect(heading(page)).to_have_text("Ann's turn")
    expect(page.locator("#toast")).to_contain_text("Ann")


def test_a_waiting_stop_stays_on_show_and_advice_names_the_page(table, visit):
    table.play("13466")
    page = visit(table)
    expect(heading(page)).to_be_visible()
    reason = worded(
        SimpleNamespace(code="unknown_face", values=(), counts=(5,), reason=Doubt.UNKNOWN_FACE.value)
    )
    question = QuestionView("unclear", reason, False, ())
    table.board.show(replace(table.loop.snapshot, question=question, stop_waiting=True), ())
    expect(page.locator(".turn p")).to_contain_text("Stop is waiting")
    expect(page.locator(".reason")).to_contain_text("on the Set up page.")


def test_a_question_about_too_few_dice_opens_the_keypad_filled_in(table, visit):
    page = visit(table)
    expect(heading(page)).to_be_visible()
    table.board.show(replace(table.loop.snapshot, question=too_few()), ())
    button(page, "Enter the dice").click()
    expect(page.get_by_role("button", name="Take out this die")).to_have_count(4)
    button(page, "1").click()
    button(page, "Score it").click()
    expect(page.locator(".sum")).to_have_text("3 + 4 + 6 + 6 + 1 = 20")


def test_every_throw_that_waits_is_shown_and_offered_to_the_next_player(table, visit):
    table.play("35421")
    page = visit(table)
    throws = ((6, 6, 6, 2, 5), (3, 4, 6))
    asking = QuestionView("several_throws", "Whose?", True, next_players=throws[0], waiting=throws)
    show(table, page, question=asking)
    expect(page.locator(".question").get_by_role("img")).to_have_count(8)
    expect(page.locator(".answers button")).to_have_text(["Give these rolls to Ben", "The last is Ann's"])


def test_a_turn_can_be_played_by_keyboard_alone(table, visit):
    page = visit(table)

    def tab_to(name):
        expect(button(page, name)).to_be_visible()
        for _ in range(30):
            page.keyboard.press("Tab")
            if button(page, name).evaluate("button => button === document.activeElement"):
                return page.keyboard.press("Enter")
        pytest.fail(f"Tab never reaches {name}")

    tab_to("Enter a roll by hand")
    page.keyboard.type("35421\n")
    expect(page.locator(".sum")).to_have_text("3 + 4 + 1 = 8")
    tab_to("Stop")
    expect(score(page, 0)).to_have_text("8")
    expect(button(page, "Stop")).to_be_focused()
    tab_to("Mend this die: 1")
    tab_to("6")
    expect(score(page, 0)).to_have_text("13")


def test_odds_are_shown_on_request(table, visit):
    page = visit(table, paired=False)
    from_more(page, "Odds")
    expect(page.locator(".odds")).to_contain_text("86.8%")
    table.play("35421")
    expect(page.locator(".odds")).to_contain_text("70.4%")


def test_calls_are_spoken_after_one_tap_and_each_cuts_off_the_last(table, visit):
    page = visit(table, paired=False)
    page.evaluate("""() => {
        window.heard = [];
        speechSynthesis.speak = ({text}) => heard.push(text);
        speechSynthesis.cancel = () => heard.push("(hush)");
    }""")
    expect(heading(page)).to_be_visible()
    table.play("35421")
    expect(page.locator("#calls")).to_contain_text("Ann")
    assert page.evaluate("heard") == []
    button(page, "Sound").click()
    table.play("346")
    expect(page.locator("#calls")).to_contain_text("Ann: 13")
    assert page.evaluate("heard")[-2:] == ["(hush)", "21."]


def test_an_iphone_sounds_on_silent_and_speaks_with_an_ordinary_voice(table, visit):
    page = visit(table, paired=False, locale="en-US")
    page.evaluate("""() => {
        const voice = (lang, voiceURI) => ({ lang, voiceURI, default: true, localService: true });
        navigator.audioSession = { type: "auto" };
        window.SpeechSynthesisUtterance = class {};
        speechSynthesis.speak = ({ voice }) => (window.spokenBy = voice.voiceURI);
        speechSynthesis.getVoices = () => [
            voice("de-DE", "com.apple.voice.compact.de-DE.Anna"),
            voice("en-US", "com.apple.speech.synthesis.voice.Albert"),
            voice("en-US", "com.apple.eloquence.en-US.Eddy"),
            voice("en-AU", "com.apple.voice.compact.en-AU.Karen"),
            voice("en-US", "com.apple.voice.compact.en-US.Samantha"),
        ];
    }""")
    button(page, "Sound").click()
    assert page.evaluate("navigator.audioSession.type") == "playback"
    assert page.evaluate("spokenBy").endswith("Samantha")


def test_a_watcher_pairs_by_code_and_loses_the_controls_when_removed(table, visit):
    page = visit(table, paired=False)
    button(page, "Pair to play along").click()
    page.get_by_role("textbox").fill("1234")
    button(page, "Pair").click()
    expect(page.locator("dialog .toast")).to_contain_text("not the code")
    page.get_by_role("textbox").fill(table.code())
    button(page, "Pair").click()
    expect(button(page, "Stop")).to_be_visible()

    token = table.pair()
    phone = table.call("GET", "/ui/devices", token=token).json["devices"][0]
    table.call("DELETE", f"/ui/devices/{phone['id']}", token=token)
    expect(button(page, "Pair to play along")).to_be_visible()


def test_every_screen_shows_that_a_phone_asks_to_pair(table, visit):
    phone, tv = visit(table, paired=False), visit(table, "#tv", paired=False)
    button(phone, "Pair to play along").click()
    button(phone, "Pair with the Stop button").click()
    expect(tv.locator("#notices")).to_contain_text("asking to pair")
    table.board.show(replace(table.loop.snapshot, pairing_countdown=3), ())
    expect(tv.locator("#notices")).to_have_text("Keep holding Stop to pair: 3…")
    table.board.show(table.loop.snapshot, ())
    assert table.board.pairing.approve()
    expect(button(phone, "Stop")).to_be_visible()
    expect(tv.locator("#notices")).to_be_empty()


@contextmanager
def serving(frames, data, port):
    """`dicecam serve`, ended as by a pulled plug."""
    options = ["--source", frames, "--data", data, "--host", "127.0.0.1", "--port", str(port)]
    with subprocess.Popen([sys.executable, "-m", "dicecam", "serve", *options]) as process:
        try:
            wait_until(lambda: _listening(port) or process.poll() is not None, timeout_s=120)
            yield Client(port, data)
        finally:
            process.kill()


def _listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def test_the_page_recovers_by_itself_after_a_restart(visit, tmp_path):
    (frames := tmp_path / "frames").mkdir()
    cv2.imwrite(str(frames / "1.png"), np.full((120, 160, 3), 128, np.uint8))
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    with serving(frames, tmp_path / "data", port) as server:
        wait_until((server.data / "pairing-code").exists)
        page = visit(server)
        server.call("POST", "/api/moves", {"move": "roll", "values": [6, 6, 6, 6, 6]}, server.pair())
        expect(page.locator(".total strong")).to_have_text("30")
    expect(page.locator("#notices")).to_have_text(re.compile("Lost touch"))
    with serving(frames, tmp_path / "data", port):
        expect(page.locator("#notices")).to_be_empty()
        button(page, "Stop").click()
        expect(score(page, 0)).to_have_text("30")
