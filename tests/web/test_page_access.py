"""Every page and dialog can be read and used by anyone, on a phone and on a TV."""

from dataclasses import replace

import pytest

from pi.loop.snapshot import QuestionView
from tests.support.browser import PHONE, SMALL_PHONE, SMALL_SIDEWAYS, TV
from tests.support.scenes import scenes, show
from vision.simulator import still

expect = pytest.importorskip("playwright.sync_api", reason="needs Playwright").expect
axe = pytest.importorskip("axe_playwright_python.sync_playwright", reason="needs axe-playwright-python")

LONG_NAMES = ["W" * 40, "Great-Grandmother Wilhelmina", "Zoë", "مريم", "__proto__", "7", "Ben", "Ann"]
RUN_AXE = """async () => {
    const { passes, violations } = await axe.run({ resultTypes: ["violations"] });
    return [passes.length, violations.map(({ id, nodes }) => [id, nodes.map(({ target }) => target)])];
}"""


def check(page):
    if page.evaluate("window.axe === undefined"):  # Loading axe takes as long as a run of it.
        page.evaluate(axe.Axe().axe_script)
    passed, flaws = page.evaluate(RUN_AXE)
    assert passed
    assert flaws == []
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_axe_finds_nothing_on_any_page(table, visit):
    table.start(players=LONG_NAMES, target=40)
    table.play("35421", "346", "stop", "66421")
    page = visit(table)
    landmarks = {
        "play": ".thrown",
        "games": ".game",
        f"game/{table.loop.snapshot.game_id}": ".turns",
        "players": "table",
        "fairness": ".bar",
        "records": ".list",
        "setup": ".invitation",
    }
    for where, landmark in landmarks.items():
        page.goto(f"{table.url}#{where}")
        page.wait_for_selector(landmark, state="attached")
        check(page)


def test_axe_finds_nothing_in_any_game(table, visit):
    page, games = visit(table), scenes()
    for name in ("last turn", "yatzy", "free roll"):
        show(table, page, **games[name])
        check(page)
    page.set_viewport_size(TV)
    show(table, page, **games["yahtzee"])
    check(page)


def test_axe_finds_nothing_in_any_dialog(table, visit):
    table.play("35421")
    page, stranger = visit(table), visit(table, paired=False)
    for where, opener in [
        (page, "New game"),
        (page, "by hand"),
        (page, "Mend"),
        (page, "More"),
        (page, "More, Players"),
        (stranger, "Pair to play"),
    ]:
        for name in opener.split(", "):
            where.get_by_role("button", name=name).first.click()
        expect(where.locator("dialog")).to_have_count(1)
        where.evaluate("document.querySelector('details')?.toggleAttribute('open')")
        check(where)
        where.keyboard.press("Escape")
        expect(where.get_by_role("dialog")).to_have_count(0)


@pytest.mark.parametrize("players", [2, 8, 32])
def test_the_tv_shows_everyone_with_no_scrolling(table, visit, players):
    names = [*LONG_NAMES, *(f"Player {number}" for number in range(24))][:players]
    table.start(players=names, target=20)
    table.play("35421")
    page = visit(table, "#tv", paired=False, size=TV)
    expect(page.locator(".lanes .name")).to_have_text(names)
    spilling = page.evaluate("""() => [...document.querySelectorAll(".name, .score, .turn h2, .total, img")]
        .filter((part) => {
            const inner = part.getBoundingClientRect();
            const outer = (part.closest("li, .stage") ?? document.body).getBoundingClientRect();
            return inner.bottom > Math.min(outer.bottom, innerHeight) + 1 || inner.right > outer.right + 1;
        }).map((part) => part.outerHTML)""")
    assert spilling == []
    check(page)


@pytest.mark.parametrize("size", [SMALL_PHONE, SMALL_SIDEWAYS])
def test_a_small_phone_shows_a_questions_picture_and_eight_lanes(table, visit, size):
    table.start(players=LONG_NAMES)
    page = visit(table, size=size)

    def check_in_sight(selector, count):
        expect(page.locator(selector)).to_have_count(count)
        for part in page.locator(selector).all():
            expect(part).to_be_in_viewport(ratio=0.99)
            assert part.bounding_box()["height"] >= 14

    check_in_sight(".lanes li", 8)
    image, dice = still([1, 3, 4])
    table.loop.snapshot = replace(
        table.loop.snapshot, question=QuestionView("unclear", "Hm.", True, dice, image)
    )
    table.board.show(table.loop.snapshot, ())
    check_in_sight(".question :is(.photo svg, .thrown, .primary)", 5)
    check(page)


@pytest.mark.parametrize("text_px", [20, 32])
def test_large_text_neither_overlaps_nor_spills(table, visit, text_px):
    table.play("35421")
    page = visit(table)
    page.context.new_cdp_session(page).send("Page.setFontSizes", {"fontSizes": {"standard": text_px}})
    expect(page.locator("html")).to_have_css("font-size", f"{text_px}px")
    expect(page.locator("h1")).to_contain_text("Drop Dead")
    title, tabs = page.locator("h1").bounding_box(), page.locator("#nav").bounding_box()
    assert title["x"] + title["width"] <= tabs["x"] or title["y"] + title["height"] <= tabs["y"]
    assert page.locator("h1").evaluate("(title) => title.scrollWidth <= title.clientWidth")
    for where, landmark in {"play": ".thrown", "games": ".game", "records": ".list li"}.items():
        page.goto(f"{table.url}#{where}")
        page.wait_for_selector(landmark)
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_whose_turn_it_is_shows_without_colour(table, visit):
    page = visit(table, paired=False, forced_colors="active")
    playing = page.locator('.lanes [aria-current="true"]')
    expect(playing).to_contain_text("Ann")
    expect(playing.locator(".badge svg")).to_be_visible()
    expect(page.locator(".lanes .badge svg")).to_have_count(1)


@pytest.mark.parametrize(("preference", "moves"), [("reduce", False), ("no-preference", True)])
def test_the_celebration_keeps_still_on_request(table, visit, preference, moves):
    table.start("fifty", target=25)
    table.play("66")
    page = visit(table, paired=False, size=PHONE, reduced_motion=preference)
    expect(page.locator(".turn h2")).to_have_text("Ann wins!")
    animated = "[...document.querySelectorAll('*')].some((e) => getComputedStyle(e).animationName != 'none')"
    assert page.evaluate(animated) == moves
