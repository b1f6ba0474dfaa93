"""A served table for each test, and one browser for them all."""

import pytest

from tests.support import browser as chromium
from tests.support.scoreboard import PATIENCE_S, served


@pytest.fixture
def table(tmp_path):
    with served(tmp_path) as running:
        yield running


@pytest.fixture
def camera_table(tmp_path):
    with served(tmp_path, camera=True) as running:
        yield running


@pytest.fixture
def strict_table(tmp_path):
    """It asks about dice that were not seen to roll."""
    with served(tmp_path, camera=True, accept_placed=False) as running:
        yield running


@pytest.fixture(scope="session")
def browser():
    sync_api = pytest.importorskip("playwright.sync_api", reason="needs Playwright")
    if chromium.CHROMIUM is None:
        pytest.skip("needs chromium on PATH")
    sync_api.expect.set_options(timeout=PATIENCE_S * 1000)
    with sync_api.sync_playwright() as playwright:
        launched = chromium.launch(playwright)
        yield launched
        launched.close()


@pytest.fixture
def visit(browser):
    """Opens pages. The test fails if one throws, breaks the security policy or asks another host."""
    contexts, troubles = [], []

    def open_page(server, where="", paired=True, size=chromium.PHONE, hurried=False, **options):
        context = browser.new_context(viewport=size, **{"reduced_motion": "reduce", **options})
        contexts.append(context)
        context.set_default_timeout(PATIENCE_S * 1000)
        if not hurried:
            context.add_init_script(chromium.UNHURRIED)
        if paired:
            context.add_cookies([{"name": "dicecam", "value": server.pair(), "url": server.url}])
        page = context.new_page()
        ours = (server.url, f"blob:{server.url}")
        page.on("request", lambda request: request.url.startswith(ours) or troubles.append(request.url))
        page.on("pageerror", troubles.append)
        page.on("console", lambda line: "Content Security" in line.text and troubles.append(line.text))
        page.goto(server.url + where)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not troubles
