"""Setting up, looking after the games, and the demo, in a real browser."""

import re
import subprocess
import sys

import pytest

from pi.loop import commands
from pi.settings import Settings, load_settings
from tests.support.browser import TV
from tests.support.scoreboard import Client
from tests.support.waiting import wait_until
from vision.simulator import Rig, SimTable

expect = pytest.importorskip("playwright.sync_api", reason="needs Playwright").expect


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def lay(table, tray, values):
    tray.vanish()
    tray.lay(values)
    tray.wait(1.0)
    table.camera.film(tray.frames())
    table.loop.run_soon(lambda: None).result()


def test_the_playing_area_is_dragged_by_finger_or_by_keyboard(camera_table, visit):
    lay(camera_table, SimTable(Rig(fps=10)), [3, 4])
    page = visit(camera_table, "#setup")
    view = page.get_by_role("img", name="The tray")
    expect(view).to_be_visible()
    button(page, "Change the playing area").click()
    page.keyboard.press("ArrowRight")
    page.get_by_role("button", name="Corner 5").hover()
    box = view.bounding_box()
    page.mouse.down()
    page.mouse.move(box["x"] + 0.5 * box["width"], box["y"] + 0.5 * box["height"])
    expect(page.get_by_text("can't bend inwards")).to_be_visible()
    page.mouse.move(box["x"] + 0.75 * box["width"], box["y"] + 0.75 * box["height"])
    page.mouse.up()
    expect(page.get_by_text("can't bend inwards")).to_have_count(0)
    button(page, "Keep this area").click()
    expect(button(page, "Find it by itself")).to_be_visible()
    area = camera_table.call("GET", "/ui/calibration", token=camera_table.pair()).json["area"]
    assert pytest.approx([0.06 * 640, 0.05 * 480], abs=3) in area
    assert pytest.approx([0.75 * 640, 0.75 * 480], abs=3) in area


def test_teaching_steps_through_the_faces_and_every_screen_knows(camera_table, visit):
    lay(camera_table, SimTable(Rig(fps=10)), [1, 1, 1])
    page = visit(camera_table, "#setup")
    button(page, "Start teaching").click()
    expect(page.locator("#notices")).to_contain_text("Nothing is scored")
    expect(page.get_by_role("progressbar", name="Faces shown")).to_be_visible()
    button(page, "These are all ones").click()
    expect(button(page, "These are all twos")).to_be_visible()
    button(page, "Cancel teaching").click()
    expect(page.locator("#notices")).to_be_empty()


def test_calibrating_on_request_shows_its_progress_pauses_the_game_and_can_be_cancelled(camera_table, visit):
    lay(camera_table, SimTable(Rig(fps=10)), [])
    page = visit(camera_table, "#setup")
    button(page, "Calibrate").click()
    expect(page.get_by_role("progressbar", name="Throws seen")).to_be_visible()
    expect(page.locator("#notices")).to_contain_text("Nothing is scored")
    button(page, "Cancel calibrating").click()
    expect(page.locator("#notices")).to_be_empty()


def test_open_lists_follow_what_other_devices_do(table, visit):
    table.play("66666", "stop")
    old = table.loop.snapshot.game_id
    games, players, setup, card = (
        visit(table, at) for at in ("#games", "#players", "#setup", f"#game/{old}")
    )
    expect(games.locator(".game")).to_have_count(1)
    expect(players.locator("tbody tr")).to_have_count(2)
    expect(button(setup, "Remove")).to_have_count(4)
    expect(card.locator(".turns")).to_be_visible()
    table.start(players=["Cy"])
    table.play("66666", "stop")
    expect(games.locator(".game")).to_have_count(2)
    expect(players.locator("tbody tr")).to_have_count(3)
    token = table.pair()
    expect(button(setup, "Remove")).to_have_count(5)
    table.call("DELETE", f"/ui/games/{old}", token=token)
    expect(games.locator(".game")).to_have_count(1)
    expect(card.get_by_text("This game is gone")).to_be_visible()


def test_back_closes_a_sheet_and_finds_the_place_in_a_long_list(table, visit):
    for _ in range(30):
        table.start()
        table.play("66666")
    page = visit(table, "#games")
    button(page, "Older games").click()
    page.locator(".game").nth(27).scroll_into_view_if_needed()
    top = page.evaluate("scrollY")
    page.locator(".game").nth(27).press("Enter")
    button(page, "Delete this game").press("Enter")
    expect(page.get_by_role("dialog")).to_be_visible()
    page.go_back()
    expect(page.locator(".game").nth(27)).to_be_in_viewport()
    expect(page.get_by_role("dialog")).to_have_count(0)
    assert page.evaluate("scrollY") == top > 0


def test_the_fairness_verdict_is_that_of_the_span_chosen_last(table, visit):
    table.play(*["66666"] * 15)
    table.start()
    table.play("12346")
    page, held = visit(table, "#fairness"), []
    expect(page.locator(".card h2")).to_have_text("They look unfair")
    page.route("**/fairness?games=20", held.append)
    page.get_by_role("combobox").select_option("20")
    expect(page.locator(".card h2")).to_have_text("Counting…")
    page.get_by_role("combobox").select_option("1")
    expect(page.locator(".card h2")).to_have_text("Too few throws to tell")
    with page.expect_request_finished():
        held[0].continue_()
    assert page.locator(".card h2").text_content() == "Too few throws to tell"


def test_a_setting_is_changed_on_one_phone_and_shows_on_another(table, visit):
    page, other = visit(table, "#setup"), visit(table, "#setup")
    page.get_by_label("Ask about dice that were not seen to roll").check()
    page.get_by_label("The tray's language").select_option(label="Français")
    expect(other.get_by_label("The tray's language")).to_have_value("fr")
    wait_until(lambda: load_settings(table.data) == Settings(language="fr", accept_placed=False))


def test_a_failed_camera_shows_as_a_fault_and_not_as_its_last_picture(camera_table, visit):
    lay(camera_table, SimTable(Rig(fps=10)), [3, 4])
    page = visit(camera_table, "#setup")
    expect(page.get_by_role("img", name="The tray")).to_be_visible()
    camera_table.loop.report_fault("camera", "The camera is unplugged.")
    expect(page.locator("#notices")).to_have_text("The camera is unplugged.")
    expect(page.get_by_role("img", name="The tray")).to_be_hidden()
    button(page, "Run the checks").click()
    expect(page.locator(".findings .fail", has_text="unplugged")).to_be_visible()


def test_a_deleted_game_comes_back_from_a_backup(table, visit):
    table.play("66666", "stop")
    table.start("fifty")
    page = visit(table, "#records")
    with page.expect_download() as backup:
        page.get_by_role("link", name="Save a backup").click()
    saved = backup.value.path()
    page.get_by_role("link", name="Games", exact=True).click()
    page.get_by_role("link", name="Drop Dead").click()
    button(page, "Delete this game").click()
    button(page, "Delete").click()
    expect(page.get_by_text("No games yet")).to_be_visible()
    page.get_by_role("link", name="Your data").click()
    page.locator("input[type=file]").set_input_files(saved)
    expect(page.locator("#toast")).to_have_text("Restored 1 game.")


def test_what_a_restore_has_to_say_stays_on_the_page(table, visit, tmp_path):
    table.play("66666", "stop", "66666", "stop")
    table.loop.store.history.backup(backup := tmp_path / "backup.sqlite")
    for move in (commands.Undo(), commands.Undo(), commands.TypedRoll((1, 1, 1, 1, 1))):
        table.do(move)
    page = visit(table, "#records")
    page.locator("input[type=file]").set_input_files(backup)
    expect(page.locator(".warning").last).to_contain_text("differs")
    expect(page.locator("#toast")).not_to_contain_text("here already")


def test_the_mend_of_a_past_game_says_what_it_changed_and_is_undone(table, visit):
    table.play("13466", "stop")
    past = table.loop.snapshot.game_id
    table.start()
    page = visit(table, f"#game/{past}")
    button(page, "Mend this die: 1").click()
    button(page, "4").click()
    expect(page.locator("#toast")).to_contain_text("Ann goes from 20 to 23")
    button(page, "Undo the last mend").click()
    expect(page.locator(".result strong")).to_have_text("20")


def test_a_player_is_deleted_only_after_a_yes(table, visit):
    table.play("66666", "stop")
    page = visit(table, "#records")
    button(page, "Delete Ben").click()
    button(page, "Leave it").click()
    button(page, "Delete Ann").click()
    button(page, "Delete").click()
    expect(button(page, "Delete Ann")).to_have_count(0)
    assert table.state()["players"] == ["Former player", "Ben"]


def test_the_demo_is_paired_and_played_on_its_own_tray(visit):
    command = [sys.executable, "-m", "dicecam", "demo", "--web", "--no-open", "--port", "0", "--seed", "3"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as process:
        try:
            port = next(found[1] for line in process.stderr if (found := re.search(r"127.0.0.1:(\d+)", line)))
            demo = Client(int(port), None)
            page = visit(demo, paired=False, size=TV)
            expect(page.get_by_role("img", name="The tray")).to_be_visible()
            button(page, "Enter a roll by hand").click()
            button(page, "Close").click()
            expect(page.get_by_label("Play by itself")).not_to_be_checked()
            button(page, "Throw").click()
            wait_until(lambda: demo.state()["revision"] > 0, timeout_s=120)
            expect(page.locator(".thrown").first).to_be_visible()
            wait_until(lambda: page.locator(".leds .lit").count() == 5 - demo.state()["dice"])
            button(page, "Stop button of the tray").click()
            wait_until(lambda: demo.state()["scores"]["Ann"] > 0, timeout_s=120)
        finally:
            process.terminate()
    assert process.returncode == 0
