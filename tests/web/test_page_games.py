"""The games with choices, each played to its end in a real browser."""

import pytest

from tests.support.browser import TV

expect = pytest.importorskip("playwright.sync_api", reason="needs Playwright").expect


def press(page, name):
    """By the keyboard, which the guard against double taps does not hold up."""
    page.get_by_role("button", name=name).first.press("Enter")


def from_more(page, name, role="button"):
    press(page, "More")
    page.get_by_role(role, name=name).press("Enter")


def by_hand(page, faces):
    press(page, "Enter a roll by hand")
    page.keyboard.type(faces)
    page.keyboard.press("Enter")
    expect(page.locator("dialog")).to_have_count(0)


def test_yatzy_is_held_aimed_filled_mended_and_won(table, visit):
    table.start("yatzy", players=["Ann"])
    page, tv = visit(table), visit(table, "#tv", paired=False, size=TV)
    table.play("33416")
    from_more(page, "Odds")
    page.get_by_label("Aim for…").select_option(label="Sixes")
    expect(page.locator(".odds")).to_contain_text("For Sixes, keep 6")
    for place, held in ((2, 1), (1, 2)):
        page.locator(".in-hand").nth(place).press("Enter")
        expect(page.locator(".in-hand").nth(place)).to_have_attribute("aria-pressed", "true")
        expect(tv.locator(".kept")).to_have_count(held)
    by_hand(page, "554")
    press(page, "Mend a die")
    page.locator("dialog .as-read button").nth(2).press("Enter")
    page.locator("dialog .faces button").nth(4).press("Enter")
    expect(page.locator("dialog")).to_have_count(0)
    press(page, "Continue")
    expect(tv.locator(".offered")).to_contain_text("21")
    press(page, "Fill Full house with 21")
    expect(tv.locator(".words")).to_have_text("Full house: 21.")
    while not table.state()["winners"]:
        table.play("66666", "stop")
    expect(tv.locator(".turn h2")).to_have_text("Ann wins!")
    from_more(page, "Scorecard", "link")
    expect(page.locator(".turns li")).to_have_count(15)
    expect(page.locator(".score-sheet tr", has_text="Full house")).to_contain_text("21")


@pytest.mark.parametrize(
    ("game", "target", "rolls", "advice"),
    [("pig", 10, ["4", "6"], "chance to lose the turn"), ("farkle", 400, ["152344", "2221"], "of a farkle")],
)
def test_a_game_of_nerve_is_advised_and_won(table, visit, game, target, rolls, advice):
    table.start(game, players=["Ann"], target=target)
    page = visit(table)
    from_more(page, "Odds")
    by_hand(page, rolls[0])
    expect(page.locator(".odds")).to_contain_text(advice)
    by_hand(page, rolls[1])
    expect(page.locator(".turn p")).to_have_text("Stop to win!")
    press(page, "Stop")
    expect(page.locator(".turn h2")).to_have_text("Ann wins!")


def test_free_roll_has_no_players_and_no_winner(table, visit):
    page = visit(table)
    press(page, "New game")
    page.get_by_role("radio", name="Free roll").press("Space")
    press(page, "Start")
    expect(page.locator(".turn h2")).to_have_text("Free roll")
    by_hand(page, "3461234")
    expect(page.locator(".sum strong")).to_have_text("23")
    from_more(page, "Scorecard", "link")
    expect(page.locator(".turns .result")).to_have_text("23")


def test_free_roll_sums_up_its_throws(table, visit):
    table.start("free", ())
    table.play("34", "61", "11")
    page = visit(table, paired=False)
    expect(page.locator(".last-throws b")).to_have_text(["2", "7", "7"])
    expect(page.locator(".face-counts b")).to_have_text(["3", "0", "1", "1", "0", "1"])
    expect(page.locator(".histogram > div")).to_have_count(11)
    expect(page.get_by_role("img", name="7: 2, expected 0.5")).to_be_visible()


def test_yahtzee_offers_a_joker_only_where_it_may_go(table, visit):
    table.start("yahtzee", players=["Ann"])
    page = visit(table)
    table.play("44444")
    press(page, "Fill Yahtzee with 50")
    expect(page.locator(".outcome")).to_have_text("Ann scores 50")
    table.play("44444")
    expect(page.locator(".own-sheet button")).to_have_count(1)
    press(page, "Fill Fours with 20")
    expect(page.locator(".outcome")).to_have_text("Ann: 50 + 120 = 170")


def test_a_tie_is_not_called_a_win(table, visit):
    table.start("farkle", target=1500)
    table.play("123456", "stop", "123456")
    expect(visit(table).locator(".turn p")).to_have_text("Stop to share the win, or roll on.")


def test_a_program_holds_dice_and_fills_a_box(table):
    table.start("yatzy")
    token = table.pair()

    def send(move, **fields):
        return table.call("POST", "/api/moves", {"move": move, **fields}, token)

    send("roll", values=[3, 3, 4, 1, 6])
    assert send("keep", values=[5]).status == 409
    assert send("keep", values=[3, 3]).json["table"]["kept"] == [3, 3]
    assert send("roll", values=[5, 5, 5]).json["offers"][0]["points"] == 21
    assert [send("score", what="chess").status, send("scor", what="chance").status] == [409, 400]
    state = send("score", what="Full House").json
    assert {box["key"]: box["points"] for box in state["sheets"]["Ann"]}["full-house"] == 21
