"""Setting up, looking after the games, and the demo, in a real browser."""

import re
import subprocess
import sys

import pytest

from tests.support.browser import TV
from tests.support.scoreboard import Client
from tests.support.waiting import wait_until
from vision.simulator import Rig, Table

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
    lay(camera_table, Table(Rig(fps=10)), [3, 4])
    page = visit(camera_table, "#setup")
    view = page.get_by_role("img", name="The tray")
    expect(view).to_be_visible()
    button(page, "Change the playing area").click()
    page.keyboard.press("ArrowRight")
    box = view.bounding_box()
    page.get_by_role("button", name="Corner 5").hover()
    page.mouse.down()
    page.mouse.move(box["x"] + 0.75 * box["width"], box["y"] + 0.75 * box["height"])
    page.mouse.up()
    button(page, "Keep this area").click()
    expect(button(page, "Find it by itself")).to_be_visible()
    area = camera_table.call("GET", "/ui/calibration", token=camera_table.pair()).json["area"]
    assert pytest.approx([0.06 * 640, 0.05 * 480], abs=3) in area
    assert pytest.approx([0.75 * 640, 0.75 * 480], abs=3) in area


def test_teaching_steps_through_the_faces_and_every_screen_knows(camera_table, visit):
    lay(camera_table, Table(Rig(fps=10)), [1, 1, 1])
    page = visit(camera_table, "#setup")
    button(page, "Start teaching").click()
    expect(page.locator("#notices")).to_contain_text("Nothing is scored")
    button(page, "These are all ones").click()
    expect(button(page, "These are all twos")).to_be_visible()
    button(page, "Cancel teaching").click()
    expect(page.locator("#notices")).to_be_empty()


def test_a_failed_camera_shows_as_a_fault_and_not_as_its_last_picture(camera_table, visit):
    lay(camera_table, Table(Rig(fps=10)), [3, 4])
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


def test_a_player_is_deleted_only_after_a_yes(table, visit):
    page = visit(table, "#records")
    button(page, "Delete Ben").click()
    button(page, "Leave it").click()
    button(page, "Delete Ann").click()
    button(page, "Delete").click()
    expect(button(page, "Delete Ann")).to_have_count(0)
    assert table.state()["players"] == ["Former player", "Ben"]


def test_the_demo_is_paired_and_played_on_its_own_tray(visit):
    command = [sys.executable, "-m", "pi", "demo", "--web", "--no-open", "--port", "0", "--seed", "3"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as process:
        try:
            port = next(found[1] for line in process.stderr if (found := re.search(r"127.0.0.1:(\d+)", line)))
            demo = Client(int(port), None)
            page = visit(demo, paired=False, size=TV)
            expect(page.get_by_role("img", name="The tray")).to_be_visible()
            button(page, "Throw").click()
            expect(page.get_by_label("Play by itself")).not_to_be_checked()
            wait_until(lambda: demo.state()["revision"] > 0, timeout_s=120)
            expect(page.locator(".thrown").first).to_be_visible()
            wait_until(lambda: page.locator(".leds .lit").count() == 5 - demo.state()["dice"])
            button(page, "Stop button of the tray").click()
            wait_until(lambda: demo.state()["scores"]["Ann"] > 0, timeout_s=120)
        finally:
            process.terminate()
    assert process.returncode == 0
