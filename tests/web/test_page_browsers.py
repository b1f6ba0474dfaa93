"""The page in Firefox and WebKit, and in the old browsers of TVs."""

import json
import os
import re
import shutil
import subprocess
import time
from contextlib import contextmanager

import pytest

from pi.web.routes.page import STATIC
from tests.support.scenes import FLAWS, essentials, scenes, show
from tests.support.scoreboard import PATIENCE_S
from tests.support.waiting import wait_until

LOOKING_S = 0.55  # A tap on something new counts only after the page's pause for double taps.
# The scenes that are hardest to fit, each with words that tell when it is on show.
CROWDED = {"last turn": "to beat", "yatzy": "Roll 2 of 3", "thirty dice": "Sums of 30", "in doubt": "Wait!"}

# The tempting things that Chromium 94 lacks. The JavaScript language itself is held to ES2022 by tsc.
TOO_NEW = re.compile(
    r":has\(|\d([dsl]v[hw]|cq[whib]|cqm|lh)\b|@(container|layer|scope)|container-type|subgrid|text-wrap"
    r"|(color-mix|oklch|light-dark)\(|^\s*(rotate|translate|scale):|^\s*&|@media[^{]*[<>]|\binert\b[:=]"
    r"|structuredClone|checkVisibility|AbortSignal\.(timeout|any)|[Pp]opover|randomUUID",
    re.MULTILINE,
)


def program(name):
    return shutil.which(name) or pytest.skip(f"needs {name} on PATH")


@contextmanager
def firefox(folder):
    marionette = pytest.importorskip("marionette_driver.marionette", reason="needs marionette-driver")
    driver = marionette.Marionette(
        bin=program("firefox-esr"), port=0, headless=True, workspace=str(folder), gecko_log=str(folder)
    )
    try:
        driver.start_session()
        yield driver, driver.navigate
    finally:
        driver.cleanup()


@contextmanager
def webkit(folder):
    webdriver = pytest.importorskip("selenium.webdriver", reason="needs selenium")
    path, command = program("WebKitWebDriver"), [program("Xvfb"), "-displayfd", "1", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as screen:
        try:
            own = {"DISPLAY": f":{screen.stdout.readline().strip()}", "HOME": str(folder), "LANGUAGE": "en"}
            plain = {"WEBKIT_DISABLE_COMPOSITING_MODE": "1", "NO_AT_BRIDGE": "1"}
            service = webdriver.WebKitGTKService(path, env=os.environ | own | plain)
            with webdriver.WebKitGTK(options=webdriver.WebKitGTKOptions(), service=service) as driver:
                yield driver, driver.get
        finally:
            screen.terminate()


class Player:
    """Uses a page through the calls that Marionette and Selenium share."""

    def __init__(self, driver):
        self.driver = driver

    def sees(self, selector, text):
        read = f"return document.querySelector({selector!r})?.textContent ?? ''"
        wait_until(lambda: text in self.driver.execute_script(read), timeout_s=PATIENCE_S)

    def finds(self, selector):
        wait_until(lambda: self.driver.find_elements("css selector", selector), timeout_s=PATIENCE_S)
        return self.driver.find_element("css selector", selector)

    def taps(self, selector, at_once=False):
        self.finds(selector)
        time.sleep(0 if at_once else LOOKING_S)
        self.finds(selector).click()

    def flaws(self, **fields):
        moving = "return document.getAnimations().some(({ playState }) => playState === 'running')"
        wait_until(lambda: not self.driver.execute_script(moving), timeout_s=PATIENCE_S)
        return self.driver.execute_script(f"return ({FLAWS})({json.dumps(essentials(**fields))})")

    def rolls(self, faces):
        self.taps('[data-key="By hand"]')
        for index, face in enumerate(faces):
            self.taps(f'[data-key="face {face}"]', at_once=index > 0)
        self.taps('[data-key="Score it"]', at_once=True)
        wait_until(lambda: not self.driver.find_elements("css selector", "dialog"), timeout_s=PATIENCE_S)


@pytest.mark.parametrize("browser_in", [firefox, webkit])
def test_a_phone_pairs_plays_two_games_and_fits_the_crowded_ones(table, tmp_path_factory, browser_in):
    table.start(target=30)
    with browser_in(tmp_path_factory.mktemp("browser")) as (driver, go_to):
        driver.set_window_rect(width=500, height=700)  # Firefox's window can be no narrower.
        go_to(f"{table.url}#play")
        player = Player(driver)
        player.taps('[data-key="Pair to play along"]')
        player.finds("#code").send_keys(table.code())
        player.taps("dialog form button")
        player.rolls("35421")
        player.sees(".sum", "3 + 4 + 1 = 8")
        player.rolls("666")
        player.sees(".total", "26")
        player.taps(".thrown")
        player.taps('[data-key="face 4"]')
        player.sees(".total", "24")
        table.play("666")
        player.sees(".turn p", "Stop to win!")
        player.taps('[data-key="Stop"]')
        player.sees(".turn h2", "Ann wins!")

        table.start("yahtzee")
        table.play("33416")
        player.sees(".rolls", "Roll 1 of 3")
        player.taps('[data-key="die 1"]')
        player.taps('[data-key="die 2"]', at_once=True)
        player.sees(".turn p", "Roll 3 dice")
        player.rolls("555")
        player.sees('[data-key="full-house"]', "25")
        player.taps('[data-key="full-house"]')
        player.sees(".outcome", "Ann scores 25")

        crowded = scenes()
        for name, text in CROWDED.items():
            show(table, **crowded[name])
            player.sees(".board", text)
            assert player.flaws(**crowded[name]) == [], name


def test_the_page_uses_nothing_that_chromium_94_lacks():
    assert all(map(TOO_NEW.search, ["height: 100dvh", 'closest("label:has(input)")', "  rotate: 8deg;"]))
    files = [path for path in STATIC.rglob("*") if path.suffix in (".css", ".js")]
    assert len(files) > 30
    assert {path.name: found[0] for path in files if (found := TOO_NEW.search(path.read_text()))} == {}


def test_an_older_browser_is_told_so(table, browser):
    with browser.new_context() as context:
        context.add_init_script("delete Object.hasOwn")
        page = context.new_page()
        page.goto(f"{table.url}tv", wait_until="commit")
        page.wait_for_url("**/old-browser", timeout=PATIENCE_S * 1000)
        assert "too old" in page.locator("h1").inner_text()
