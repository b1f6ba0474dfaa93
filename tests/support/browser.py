"""Debian's Chromium under Playwright, kept from the network."""

import shutil

# The headless shell is the same engine with no windows or toolbars, and opens a page in a third of the time.
_PROGRAMS = ("chromium-headless-shell", "chromium", "chromium-browser")
CHROMIUM = next(filter(None, map(shutil.which, _PROGRAMS)), None)
SMALL_PHONE = {"width": 320, "height": 568}
SMALL_SIDEWAYS = {"width": 568, "height": 320}
PHONE = {"width": 390, "height": 844}
SIDEWAYS = {"width": 932, "height": 380}
TABLET = {"width": 1024, "height": 768}
TV = {"width": 1920, "height": 1080}

# The page drops a second tap that comes too soon. To spare tests the wait, its clock gains a second a tap.
UNHURRIED = """{
    const now = performance.now.bind(performance);
    let gained = 0;
    addEventListener("pointerdown", () => (gained += 1000), true);
    performance.now = () => now() + gained;
}"""

_FLAGS = ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]


def launch(playwright):
    return playwright.chromium.launch(executable_path=CHROMIUM, args=_FLAGS)
