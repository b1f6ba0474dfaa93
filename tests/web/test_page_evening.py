"""A family's evening in a real browser: people come and go, and the page speaks their language."""

import re
from dataclasses import replace
from types import SimpleNamespace

import pytest

from pi.language.catalogue import language
from pi.language.questions import worded
from pi.loop import commands
from pi.loop.snapshot import QuestionView
from scoring import Finish, HeadStart, Join, Skip
from tests.support.browser import TV
from tests.support.scoreboard import served
from vision.reading import Die

expect = pytest.importorskip("playwright.sync_api", reason="needs Playwright").expect

EVERY_WORD = """() => [...document.querySelectorAll("body *:not(noscript)")].flatMap((element) => [
    ...[...element.childNodes].filter((node) => node.nodeType === Node.TEXT_NODE).map((node) => node.data),
    ...["aria-label", "alt", "placeholder"].map((name) => element.getAttribute(name) ?? ""),
]).join(" ")"""


def press(page, name):
    """By keyboard, which the guard against double taps never holds up."""
    page.get_by_role("button", name=name, exact=True).last.press("Enter")


def from_more(page, name, role="button"):
    page.locator(".controls button").last.press("Enter")
    page.get_by_role("dialog").get_by_role(role, name=name, exact=True).press("Enter")


def test_a_guest_joins_a_child_leaves_and_the_game_ends_early_with_undo_and_restarts(visit, tmp_path):
    with served(tmp_path) as table:
        page, port = visit(table), table.port
        lanes, heading = page.locator(".lanes .name"), page.locator(".turn h2")
        table.play("33346", "stop", "66663")
        from_more(page, "Players")
        page.get_by_label("A new player's name").fill("奶奶")
        press(page, "Joins")
        expect(lanes).to_have_text(["Ann", "Ben", "奶奶"])
        press(page, "Ben: Leaves")
        expect(heading).to_have_text("奶奶's turn")
        press(page, "Skip 奶奶")
        expect(heading).to_have_text("Ann's turn")
        from_more(page, "Players")
        press(page, "Finish the game now")
        expect(heading).to_have_text("Ann wins!")  # Ben has more, but has left

    with served(tmp_path, port=port) as table:
        state = table.state()
        assert (state["scores"], state["left"]) == ({"Ann": 19, "Ben": 27, "奶奶": 0}, ["Ben"])
        page.reload()
        expect(heading).to_have_text("Ann wins!")
        expect(page.locator(".lanes .badge").nth(1)).to_have_text("has left")
        for turn in ("Ann's turn", "奶奶's turn", "Ben's turn"):
            press(page, "Undo")
            expect(heading).to_have_text(turn)
        press(page, "Undo")
        expect(lanes).to_have_text(["Ann", "Ben"])

    with served(tmp_path) as table:
        state = table.state()
        assert (state["players"], state["left"], state["turn_total"]) == (["Ann", "Ben"], [], 27)


def test_a_player_is_renamed_respelt_and_given_a_head_start(table, visit):
    table.start(target=5000)
    page = visit(table)
    from_more(page, "Players")
    press(page, "Ben: Edit")
    page.get_by_label("Name", exact=True).fill("Siobhán")
    page.get_by_label("Say it as").fill("Shivawn")
    page.get_by_label("Head start").fill("9.000")
    press(page, "Save")
    expect(page.locator("dialog .toast").last).to_contain_text("must be from 1 to 4999")
    page.get_by_label("Head start").fill("1 000")
    press(page, "Save")
    expect(page.locator("dialog")).to_have_count(1)
    assert table.state()["scores"] == {"Ann": 0, "Siobhán": 1000}
    assert table.loop.settings.now.say == {"Siobhán": "Shivawn"}


def test_two_names_join_together_and_no_animal_is_doubled_or_taken(table, visit):
    page = visit(table)
    from_more(page, "Players")
    page.get_by_label("A new player's name").fill("C, D")
    press(page, "Joins")
    expect(page.locator(".lanes .name")).to_have_text(["Ann", "Ben", "C", "D"])
    animals = page.locator(".lanes li").evaluate_all("(all) => all.map((lane) => lane.dataset.animal)")
    assert animals[:2] == ["fox", "whale"] and len(set(animals)) == 4


def test_a_scorecards_rows_add_up(table, visit):
    table.do(commands.Play(HeadStart("Ann", 7)))
    table.play("66666", "stop")
    for move in (Skip(), Join("Cy")):
        table.do(commands.Play(move))
    table.play("11111")
    table.do(commands.Play(Finish()))
    page = visit(table, f"#game/{table.loop.snapshot.game_id}", paired=False)
    rows = [
        "Ann.*5 → 42.*finished early",
        "Cy.*0 → 0.*joins",
        "Ben.*0 → 0.*skipped",
        "Ann.*30 → 37",
        "Ann.*7 → 7.*head start",
    ]
    expect(page.locator(".turns li")).to_have_text([re.compile(row) for row in rows])


def test_players_figures_are_kept_apart_by_game_and_shown_only_once_paired(table, visit):
    table.play("66666", "stop")
    table.start("farkle")
    table.play("123456", "stop")
    page = visit(table, "#players", paired=False)
    press(page, "Pair this device")
    page.get_by_role("textbox").fill(table.code())
    press(page, "Pair")
    for game, best_turn in (("Drop Dead", "30"), ("Farkle", "1500")):
        row = page.get_by_role("group", name=game).locator("tr", has_text="Ann")
        expect(row.locator("td").nth(2)).to_have_text(best_turn)


def test_a_whole_game_in_german_shows_no_word_that_is_not_in_its_catalogue(table, visit):
    table.start(players=("Player 1", "Jörg"), target=40, bust="lose")
    phone, tv = visit(table, locale="de-DE"), visit(table, "#tv", paired=False, size=TV, locale="de-DE")
    seen = set()

    def look(at, text):
        expect(phone.locator(at).last).to_contain_text(text)
        for page in (phone, tv):
            seen.update(letters(page.evaluate(EVERY_WORD)))

    def letters(text):
        return re.findall(r"[^\W\d_]{2,}", re.sub(r"{.*?}", " ", text).lower())

    look(".turn h2", "Spieler 1 ist dran")
    press(phone, "Stopp")
    look("#toast", "Spieler 1 hat noch nicht gewürfelt")
    from_more(phone, "Chancen")
    table.play("35421")
    look(".odds", "Risiko")
    press(phone, "Neues Spiel")
    look("dialog", "Mausetot")
    press(phone, "Los")
    look("dialog", "Das laufende Spiel verlassen?")
    phone.reload()
    from_more(phone, "Spieler")
    press(phone, "Jörg: Ändern")
    look("dialog", "Aussprache")
    phone.reload()
    look(".tally", "noch 3")
    reason = worded(SimpleNamespace(code="too_few", values=(3,), counts=(3,), reason=""))
    asked = QuestionView("too_few", reason, False, (Die(3, 0, 0, 1, 1),))
    table.board.show(replace(table.loop.snapshot, question=asked, faults={"camera": "It is busy."}), ())
    look(".reason", "Ein Würfel ist gefallen")
    table.play("225", "66666")
    look(".turn h2", "Jörg ist dran")
    press(phone, "Zurück")
    look("#toast", "Zurückgenommen")
    table.play("66666", "66666", "stop")
    look(".turn h2", "Jörg gewinnt!")
    from_more(phone, "Zettel", "link")
    look("main", "Jeder Zug")
    for where, text in [
        ("games", "Mausetot"),
        ("players", "Siege"),
        ("fairness", "zu wenige"),
        ("records", "Jörg"),
        ("setup", "Lautstärke"),
    ]:
        phone.goto(f"{table.url}#{where}")
        look("main", text)

    german = set(letters(" ".join(form for forms in language("de").texts.values() for form in forms)))
    names = {"jörg", "ann", "ben", "program", "json", "english", "deutsch", "español", "français"}
    assert len(seen) > 200
    assert seen - german - names == set()
    assert phone.locator("html").get_attribute("lang") == "de"


def test_the_score_keeps_the_screen_awake_and_other_pages_do_not(table, visit):
    page = visit(table, "#games")
    page.evaluate("""() => {
        window.held = 0;
        navigator.wakeLock.request = async () => (held++, { release: () => held-- });
    }""")
    page.get_by_role("link", name="TV").press("Enter")
    expect(page.locator(".turn h2")).to_be_visible()
    assert page.evaluate("held") == 1
    page.get_by_role("link", name="Look back").press("Enter")
    expect(page.locator(".sections")).to_be_visible()
    assert page.evaluate("held") == 0
