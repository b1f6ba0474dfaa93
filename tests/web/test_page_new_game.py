"""Starting a game in a real browser: its players, their animals, and the house rules."""

import pytest

from pi.loop import commands
from scoring import Leave

expect = pytest.importorskip("playwright.sync_api", reason="needs Playwright").expect


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def score(page, seat):
    return page.locator(".lanes .score strong").nth(seat)


def animals(page, selector):
    return page.locator(selector).evaluate_all("(all) => all.map((each) => each.dataset.animal)")


def test_a_new_game_takes_three_taps(table, visit):
    page = visit(table)
    button(page, "New game").click()
    page.get_by_role("radio", name="Fifty").click()
    button(page, "Start").click()
    expect(page.locator("h1")).to_contain_text("Fifty")
    assert table.state()["players"] == ["Ann", "Ben"]


def test_players_animals_and_house_rules_are_chosen_and_names_stay_text(table, visit):
    name = "<img src=x><b>Zoë</b>"
    page = visit(table)
    button(page, "New game").click()
    button(page, "Leave Ben out").click()
    page.get_by_label("A new player's name").fill(name)
    button(page, "Add").click()
    button(page, "Ann: Fox. Change").click()
    chosen = animals(page, ".seats li")
    page.get_by_text("House rules").click()
    page.get_by_role("combobox", name="Points to win").select_option(label="Something else…")
    page.get_by_role("textbox", name="Points to win").fill("lots")
    button(page, "Start").click()
    expect(page.locator("dialog .toast")).to_contain_text("“Points to win” must be a whole number")
    page.get_by_role("textbox", name="Points to win").fill("15.000")
    button(page, "Start").click()
    expect(page.locator(".lanes .name")).to_have_text(["Ann", name])
    expect(page.locator(".lanes li").first).to_have_attribute("data-animal", chosen[0])
    assert len({*chosen, "fox", "whale"}) == 4  # Ben keeps his whale while he sits out.
    expect(page.locator(".goal h2")).to_have_text(["First to 15000"])


def test_a_name_that_is_taken_stays_in_the_box_and_a_list_of_names_is_split(table, visit):
    page = visit(table)
    button(page, "New game").click()
    page.get_by_label("A new player's name").fill("李明\N{FULLWIDTH COMMA}王芳, ann\u200f")
    button(page, "Start").click()
    expect(page.get_by_text("Ann is already playing")).to_be_visible()
    expect(page.get_by_label("A new player's name")).to_have_value("ann\u200f")
    expect(page.locator(".seats bdi")).to_have_text(["Ann", "Ben", "李明", "王芳"])
    assert table.state()["players"] == ["Ann", "Ben"]


def test_a_game_in_play_is_left_only_after_a_yes_and_can_be_taken_up_again(table, visit):
    table.start(bust="lose")
    table.play("66666", "stop")
    page = visit(table)
    button(page, "New game").click()
    expect(page.locator(".sticky")).to_contain_text("lose the turn's points")
    button(page, "Use the usual rules").click()
    button(page, "Start").click()
    expect(button(page, "Keep playing")).to_be_visible()
    assert table.state()["scores"]["Ann"] == 30
    button(page, "Start the new game").click()
    expect(score(page, 0)).to_have_text("0")
    assert table.state()["rules"] == {}
    page.get_by_role("link", name="Look back").click()
    page.get_by_role("link", name="Ann 30").click()
    button(page, "Take up this game again").click()
    expect(score(page, 0)).to_have_text("30")


def test_a_refused_start_says_why(table, visit):
    page = visit(table)
    button(page, "New game").click()
    page.get_by_text("House rules").click()
    page.get_by_role("combobox", name="Dice die on").select_option(label="Something else…")
    page.get_by_role("textbox", name="Dice die on").fill("1,2,3,4,5,6")
    button(page, "Start").click()
    expect(page.locator("dialog .toast")).to_contain_text("No one could win")


def test_the_players_those_who_left_and_each_games_rules_outlast_free_roll(table, visit):
    table.start("pig", target=50)
    table.play("4")
    table.start("fifty", ["Ann", "Ben", "Cy"], target=100)
    table.play("44")
    table.do(commands.Play(Leave("Cy")))
    table.start("free", ())
    table.play("34")
    page = visit(table)
    button(page, "New game").click()
    page.get_by_role("radio", name="Fifty").click()
    expect(page.locator(".sticky")).to_contain_text("100")
    page.get_by_role("radio", name="Pig").click()
    expect(page.locator(".seats bdi")).to_have_text(["Ann", "Ben"])
    expect(button(page, "Add Cy")).to_be_visible()
    button(page, "Start").click()
    expect(page.locator(".goal h2")).to_have_text(["First to 50"])


def test_a_farkle_table_is_chosen_by_name_and_stays_on_show(table, visit):
    page = visit(table)
    button(page, "New game").click()
    page.get_by_role("radio", name="Farkle", exact=True).click()
    three_ones = page.locator(".points div", has_text="Three 1s").locator("dd")
    expect(three_ones).to_have_text("300")
    page.get_by_role("radio", name="10,000").click()
    expect(three_ones).to_have_text("1000")
    button(page, "Start").click()
    expect(page.locator(".goal p")).to_contain_text("10,000")
    assert table.state()["rules"] == {"ones": "1000", "alike": "double", "triplets": "0", "opening": "500"}
    button(page, "More").click()
    expect(three_ones).to_have_text("1000")
