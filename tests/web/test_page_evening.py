"""A family's evening in a real browser: people come and go, and the page speaks their language."""

import re
from dataclasses import replace
from types import SimpleNamespace

import pytest

from pi.language.catalogue import language
from pi.language.questions import worded
from pi.loop.snapshot import QuestionView
from tests.support.browser import TV
from tests.support.scoreboard import served
from vision.reading import Die
from vision.tracking.decision import Cause
from vision.tracking.questions import words

expect = pytest.importorskip("playwright.sync_api", reason="needs Playwright").expect

EVERY_WORD = """() => [...document.querySelectorAll("body *:not(noscript)")].flatMap((element) => [
    ...[...element.childNodes].filter((node) => node.nodeType === Node.TEXT_NODE).map((node) => node.data),
    ...["aria-label", "alt", "placeholder"].map((name) => element.getAttribute(name) ?? ""),
]).join(" ")"""


def press(page, name):
    """By keyboard, which the guard against double taps never holds up."""
    page.get_by_role("button", name=name, exact=True).last.press("Enter")


def test_a_guest_joins_a_child_leaves_and_the_game_ends_early_with_undo_and_restarts(visit, tmp_path):
    with served(tmp_path) as table:
        page, port = visit(table), table.port
        lanes, heading = page.locator(".lanes .name"), page.locator(".turn h2")
        table.play("33346", "stop", "66663")
        press(page, "Players")
        page.get_by_label("A new player's name").fill("奶奶")
        press(page, "Joins")
        expect(lanes).to_have_text(["Ann", "Ben", "奶奶"])
        press(page, "Ben: Leaves")
        expect(heading).to_have_text("奶奶's turn")
        press(page, "Skip 奶奶")
        expect(heading).to_have_text("Ann's turn")
        press(page, "Players")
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
    page = visit(table)
    press(page, "Players")
    press(page, "Ben: Edit")
    page.get_by_label("Name", exact=True).fill("Siobhán")
    page.get_by_label("Say it as").fill("Shivawn")
    page.get_by_label("Head start").fill("900")
    press(page, "Save")
    expect(page.locator("dialog .toast").last).to_contain_text("must be from 1 to 499")
    page.get_by_label("Head start").fill("100")
    press(page, "Save")
    expect(page.locator("dialog")).to_have_count(1)
    assert table.state()["scores"] == {"Ann": 0, "Siobhán": 100}
    assert table.loop.settings.now.say == {"Siobhán": "Shivawn"}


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
    press(phone, "Chancen")
    table.play("35421")
    look(".odds", "Risiko")
    press(phone, "Neues Spiel")
    look("dialog", "Mausetot")
    press(phone, "Los")
    look("dialog", "Das laufende Spiel verlassen?")
    phone.reload()
    press(phone, "Spieler")
    press(phone, "Jörg: Ändern")
    look("dialog", "Aussprache")
    phone.reload()
    look(".tally", "noch 3")
    reason = worded(SimpleNamespace(code="too_few", reason=words(Cause.TOO_FEW, [3], [3])))
    asked = QuestionView("too_few", reason, False, (Die(3, 0, 0, 1, 1),))
    table.board.show(replace(table.loop.snapshot, question=asked, faults={"camera": "It is busy."}), ())
    look(".reason", "Ein Würfel ist gefallen")
    table.play("225", "66666")
    look(".turn h2", "Jörg ist dran")
    press(phone, "Zurück")
    look("#toast", "Zurückgenommen")
    table.play("66666", "66666", "stop")
    look(".turn h2", "Jörg gewinnt!")
    phone.get_by_role("link", name="Zettel").press("Enter")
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
    page = visit(table, "#games", paired=False)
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
