"""Debian's Chromium under Playwright, kept from the network."""

import shutil

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
PHONE = {"width": 390, "height": 844}
SIDEWAYS = {"width": 932, "height": 380}
TABLET = {"width": 1024, "height": 768}
TV = {"width": 1920, "height": 1080}

_FLAGS = ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]


def launch(playwright):
    return playwright.chromium.launch(executable_path=CHROMIUM, args=_FLAGS)
