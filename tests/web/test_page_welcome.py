"""The first visit, the network and updates, in a real browser on a small phone."""

import cv2
import numpy as np
import pytest

from pi.connecting.scanner import Scanner
from pi.settings import Settings, load_settings
from tests.support.admin import fake_root
from tests.support.scoreboard import served
from tests.support.waiting import wait_until
from vision.simulator import Rig, SimTable, habits

expect = pytest.importorskip("playwright.sync_api", reason="needs Playwright").expect

SMALL_PHONE = {"width": 320, "height": 568}


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def tap(page, name):
    """By the keyboard, which the guard against double taps lets through at any speed."""
    button(page, name).press("Enter")


class Lens:
    """Lays the browser's own screen in a picture of the tray, at the size of a real phone."""

    def __init__(self):
        self.picture = None
        self.scanner = Scanner(lambda: self.picture)

    def show(self, page, tray):
        expect(page.get_by_role("img", name="The code for the camera")).to_be_in_viewport(ratio=1)
        screen = cv2.imdecode(np.frombuffer(page.screenshot(), np.uint8), cv2.IMREAD_COLOR)
        self.picture = tray.picture()
        self.picture[90:410, 230:410] = cv2.resize(screen, (180, 320), interpolation=cv2.INTER_AREA)
        wait_until(lambda: self.scanner.look() or self.scanner.phone_in_view)


@pytest.fixture
def lens():
    return Lens()


@pytest.fixture
def new_box(tmp_path, lens):
    with served(tmp_path, camera=True, lends={"scanner": lens.scanner}) as box:
        box.start(players=Settings().players)
        yield box


@pytest.fixture
def installed(tmp_path, monkeypatch):
    with fake_root(monkeypatch) as root, served(tmp_path) as box:
        yield box, root


def test_a_first_visit_leads_from_a_language_to_a_game(new_box, lens, visit):
    tray = SimTable(Rig(fps=15), seed=3)
    tray.wait(0.5)
    new_box.camera.film(tray.frames())
    page = visit(new_box, paired=False, size=SMALL_PHONE)
    tap(page, "English")
    lens.show(page, tray)
    tap(page, "Next")
    expect(page.get_by_role("img", name="The tray")).to_be_visible()
    tap(page, "Next")
    expect(page.get_by_text("Throw a few dice")).to_be_visible()
    habits.throw(tray, [2, 5, 6])
    tray.wait(1.5)
    new_box.camera.film(tray.frames())
    expect(page.locator(".read-dice .die")).to_have_count(3)
    assert sorted(die.get_attribute("aria-label") for die in page.locator(".read-dice .die").all()) == list(
        "256"
    )
    tap(page, "That's right")
    tap(page, "Next")
    expect(page.locator("#toast")).to_contain_text("Add a player")
    page.get_by_role("textbox").fill("Ann, Ben")
    tap(page, "Next")
    with page.expect_response(lambda response: response.request.method == "DELETE"):
        page.get_by_role("button", name="Fifty").press("Enter")
    expect(page.locator(".turn h2")).to_contain_text("Ann")
    assert (new_box.state()["game"], new_box.state()["scores"]) == ("fifty", {"Ann": 0, "Ben": 0})
    assert "free" not in [game["game"] for game in new_box.loop.store.history.games()]
    expect(visit(new_box, paired=False).locator(".turn h2")).to_contain_text("Ann")


def test_the_language_is_the_pages_and_the_trays_and_skipping_leaves_no_test_game(new_box, visit):
    page = visit(new_box, "#welcome", size=SMALL_PHONE)
    tap(page, "Deutsch")
    expect(page.locator("html")).to_have_attribute("lang", "de")
    page.wait_for_url("**/#welcome/aim")
    assert load_settings(new_box.data).language == "de"
    page.locator(".quiet-link").press("Enter")
    page.wait_for_url("**/#play")
    assert (new_box.state()["game"], new_box.state()["players"]) == ("drop-dead", ["Player 1", "Player 2"])


def test_the_page_behind_a_code_shows_the_camera_no_dice(new_box, lens, visit):
    new_box.play("66666")
    page = visit(new_box, "#play", paired=False, size=SMALL_PHONE)
    tap(page, "Pair to play along")
    lens.show(page, SimTable())
    expect(page.get_by_text("Take the phone out")).to_be_visible()
    backdrop = page.get_by_role("dialog").evaluate("it => getComputedStyle(it, '::backdrop').backgroundColor")
    assert backdrop.startswith("rgb(")  # It is opaque.
    tap(page, "Next")
    expect(button(page, "Stop")).to_be_visible()


def test_the_wifi_is_changed_and_a_wrong_password_is_told(installed, visit):
    box, root = installed
    page = visit(box, "#setup", size=SMALL_PHONE)
    tap(page, "Change the Wi-Fi")
    tap(page, "Next door")
    page.get_by_label("Password").fill("short")
    tap(page, "Join this network")
    expect(page.locator("dialog .toast")).to_contain_text("8 to 63")
    page.get_by_label("Password").fill(" two words ")
    tap(page, "Join this network")
    tap(page, "Got it")
    assert root.asked[-1] == {
        "action": "join",
        "name": "Next door",
        "password": " two words ",
        "hidden": False,
    }
    root.network(join_count=1, join_name="<b>Next door", join_result="wrong_password")
    expect(page.locator(".network")).to_contain_text("The password for <b>Next door is wrong.")


def test_the_hotspots_password_is_shown_before_the_phone_loses_the_box(installed, visit):
    box, root = installed
    page = visit(box, "#setup", size=SMALL_PHONE)
    switch = page.get_by_label("hotspot")
    switch.press("Space")
    expect(page.get_by_role("dialog")).to_contain_text("tumble-dice-42")
    assert root.asked == []
    tap(page, "Start it")
    wait_until(lambda: root.asked == [{"action": "hotspot", "on": True}])
    expect(switch).not_to_be_checked()
    root.network(link="hotspot", hotspot=True)
    expect(switch).to_be_checked()
    expect(page.locator(".network")).to_contain_text("tumble-dice-42")


def test_an_update_shows_its_progress_through_a_restart_and_how_it_ended(tmp_path, monkeypatch, visit):
    with fake_root(monkeypatch) as root:
        with served(tmp_path) as box:
            page = visit(box, "#setup", size=SMALL_PHONE)
            tap(page, "Update")
            tap(page, "Update now")
            wait_until(lambda: root.asked == [{"action": "update"}])
            root.update(status="failed", step="check")
            expect(page.get_by_text("The update failed")).to_be_visible()
            root.update(status="running", step="switch")
            expect(page.get_by_text("Starting the new version")).to_be_visible()
        expect(page.locator("#notices")).to_contain_text("Lost touch")
        expect(page.get_by_role("progressbar", name="update")).to_be_visible()
        root.update(status="updated", version="2026-06-01 abcdef0")
        with served(tmp_path, port=box.port):
            expect(page.get_by_text("The update is done.")).to_be_visible()
            expect(page.get_by_text("abcdef0")).to_be_visible()


def test_with_no_camera_calibrate_and_teach_say_so_and_a_laptop_has_no_network_card(camera_table, visit):
    page = visit(camera_table, "#setup")
    expect(page.get_by_text("This needs the camera")).to_have_count(2)
    expect(button(page, "Start teaching")).to_have_count(0)
    expect(page.get_by_text("Version ")).to_be_visible()
    expect(page.get_by_role("heading", name="Network")).to_be_hidden()
