"""Whose turn it is, what to do, the last roll and every score can be read at once, with no scrolling."""

import pytest

from tests.support.browser import PHONE, SIDEWAYS, SMALL_PHONE, SMALL_SIDEWAYS, TV
from tests.support.scenes import FLAWS, FOUR, TEN, essentials, scenes, show, yatzy_for_ten

expect = pytest.importorskip("playwright.sync_api", reason="needs Playwright").expect

SPLIT_WORDS = """() => {
    const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), split = [];
    while (texts.nextNode()) {
        if (texts.currentNode.parentElement.closest(".unseen, #nav, .badge, footer")) continue;
        for (const { 0: word, index } of texts.currentNode.data.matchAll(/[\\p{L}\\d]+/gu)) {
            const range = new Range();
            range.setStart(texts.currentNode, index);
            range.setEnd(texts.currentNode, index + word.length);
            if (new Set([...range.getClientRects()].map(({ top }) => top)).size > 1) split.push(word);
        }
    }
    return split;
}"""


@pytest.fixture(scope="module")
def hard_games():
    return scenes()


@pytest.mark.parametrize(
    ("locale", "sizes"),
    [
        ("en-GB", [SMALL_PHONE, SMALL_SIDEWAYS, PHONE]),
        ("de-DE", [SMALL_PHONE, SMALL_SIDEWAYS]),
        ("fr-FR", [SMALL_PHONE, SIDEWAYS]),
        ("es-ES", [SMALL_PHONE]),
    ],
)
def test_a_phone_shows_every_game_at_a_glance(table, visit, hard_games, locale, sizes):
    page, flaws = visit(table, locale=locale), {}
    for size in sizes:
        page.set_viewport_size(size)
        for name, fields in hard_games.items():
            show(table, page, **fields)
            if found := page.evaluate(FLAWS, essentials(**fields)):
                flaws[name, size["width"]] = found
    assert flaws == {}


def test_the_tv_shows_a_whole_sheet_for_ten(table, visit):
    page, game = visit(table, "#tv", paired=False, size=TV, locale="de-DE"), yatzy_for_ten()
    show(table, page, game=game)
    parts = {
        ".score-sheet thead bdi": 10,
        ".score-sheet .box": 170,
        ".score-sheet tfoot strong": 10,
        ".die": 5,
    }
    assert page.evaluate(FLAWS, parts) == []
    expect(page.locator(".score-sheet tfoot strong")).to_have_text([str(game.scores[name]) for name in TEN])


def test_each_game_tells_where_its_turn_stands(table, visit, hard_games):
    page = visit(table, size=SMALL_PHONE)
    show(table, page, **hard_games["yatzy"])
    expect(page.locator(".rolls")).to_have_text("Roll 2 of 3")

    show(table, page, **hard_games["last turn"])
    expect(page.locator(".last-turn")).to_have_text("Last turn! 22050 to beat")
    expect(page.locator(".lanes .badge").first).to_have_text("finished")
    expect(page.locator(".ways")).to_contain_text("decides what is set aside")
    expect(page.locator(".ways li")).to_have_text(["Throw 1: 400", "Throw 2: 350", "Throw 3: 250"])
    set_aside = page.locator(".aside .die").evaluate_all("(dice) => dice.map((die) => die.ariaLabel)")
    assert set_aside == ["1", "5"]


def test_a_roll_that_may_be_the_next_players_takes_no_room(table, visit):
    table.play("13466")
    page = visit(table, size=SMALL_PHONE)
    expect(page.locator(".total")).to_contain_text("20")
    stage = page.locator(".stage").bounding_box()
    table.play("66625")
    expect(page.locator(".total")).to_contain_text("38")
    assert page.locator(".stage").bounding_box() == stage
    page.get_by_role("button", name="More").click()
    expect(page.get_by_role("button", name="A roll was the next player's…")).to_be_visible()


def test_a_small_phone_splits_no_number_or_name_over_two_lines(table, visit):
    table.start("farkle", FOUR)
    table.play("123456", "stop")
    page = visit(table, "#players", size=SMALL_PHONE, locale="de-DE")
    expect(page.locator("tbody tr")).to_have_count(4)
    assert page.evaluate(SPLIT_WORDS) == []
    page.locator('#nav [data-key="play"]').press("Enter")
    page.locator(".controls button").last.press("Enter")
    expect(page.locator(".points")).to_contain_text("1500")
    assert page.evaluate(SPLIT_WORDS) == []
