"""The catalogues are whole, and messages come out of them rightly."""

import ast
import copy
import json
import pickle

import pytest

from lab.translations import extract
from pi.language.catalogue import FOLDER, best_for, codes, forms_of, language, placeholders, read
from scoring import IllegalMove, words
from scoring.message import code_of, joined, msg, plural

TRANSLATED = codes()[1:]


@pytest.fixture(scope="module")
def wanted():
    return {forms_of(entry.id)[0]: forms_of(entry.id) for entry in extract.template() if entry.id}


def test_messages_are_found_in_the_python_and_the_page(wanted):
    assert {"de", "es", "fr"} <= set(TRANSLATED)
    assert wanted["{n} die"] == ("{n} die", "{n} dice")
    assert {"Pair to play along", "Press Continue for a rematch."} <= wanted.keys()


@pytest.mark.parametrize("code", TRANSLATED)
def test_no_entry_is_missing_or_left_over(code, wanted):
    """To mend this, run `python -m lab.translations` and translate the empty entries."""
    texts = language(code).texts
    assert sorted(wanted.keys() - texts.keys()) == []
    assert sorted(texts.keys() - wanted.keys()) == []


@pytest.mark.parametrize("code", TRANSLATED)
def test_no_translation_leaves_out_an_argument(code, wanted):
    for key, forms in language(code).texts.items():
        needed = placeholders(wanted.get(key, forms)[-1]) - {("n", "")}
        assert all(needed <= placeholders(form) for form in forms), key


def test_every_template_is_a_literal_that_gets_its_arguments():
    for path in (path for package in ("pi", "scoring") for path in (extract.ROOT / package).rglob("*.py")):
        for call in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(call, ast.Call) and (name := getattr(call.func, "id", "")) in ("msg", "plural"):
                where, given = f"{path}:{call.lineno}", {keyword.arg for keyword in call.keywords}
                for template in call.args[: 1 if name == "msg" else 2]:
                    assert isinstance(template, ast.Constant), where
                    asked = {field for field, _ in placeholders(template.value)}
                    assert None in given or asked <= given | ({"n"} if name == "plural" else set()), where


def test_a_message_is_its_english_wherever_it_goes():
    reason = joined([msg("Got {dice}.", code="wrong_count", dice=words.dice(1)), "", "Oh."])
    for kept in (reason, str(IllegalMove(reason)), copy.deepcopy(reason), pickle.loads(pickle.dumps(reason))):
        assert (json.dumps(kept), code_of(kept)) == ('"Got 1 die. Oh."', "wrong_count")
    assert code_of("From someone's own rulebook.") == "other"


def test_plurals_and_numbers_follow_the_language():
    assert [language("fr").translate(words.dice(n)) for n in (0, 1, 2)] == ["0 dé", "1 dé", "2 dés"]
    assert [language("es").translate(words.dice(n)) for n in (0, 1, 2)] == ["0 dados", "1 dado", "2 dados"]
    assert language("de").translate(words.percent(0.125)) == "12,5\xa0%"


def test_names_and_plain_strings_are_never_translated_or_read_as_templates():
    german = language("de")
    assert german.translate(words.listed(["Stop", "{last}", "Player 2"])) == "Stop, {last} und Spieler 2"
    assert german.translate_all({"Stop": ["Stop", msg("Stop")]}) == {"Stop": ["Stop", "Stopp"]}


def test_a_new_language_is_one_file_with_its_own_plural_rule(tmp_path):
    path, source = tmp_path / "pl.po", extract.Catalog()
    source.add(("{n} die", "{n} dice"))
    source.add("Round {round}")
    assert extract.update(path, source) == 2
    text = path.read_text()
    for form, word in enumerate(["kostka", "kostki", "kostek"]):
        text = text.replace(f'msgstr[{form}] ""', f'msgstr[{form}] "{{n}} {word}"')
    path.write_text(text.replace('{round}"\nmsgstr ""', '{round}"\nmsgstr "Runda {runda}"'))
    polish = read(path)
    said = [polish.translate(plural("{n} die", "{n} dice", n)) for n in (1, 2, 5, 22)]
    assert (polish.name, said) == ("Polski", ["1 kostka", "2 kostki", "5 kostek", "22 kostki"])
    assert polish.translate(msg("Round {round}", round=3)) == "Round 3"  # a slip must not stop the game


@pytest.mark.parametrize(
    ("header", "code"),
    [
        ("de-AT,de;q=0.9,en;q=0.8", "de"),
        ("zz,en;q=0.8,de;q=0.5", "en"),
        ("ja", "es"),
        ("", "es"),
        ("../x", "es"),
    ],
)
def test_a_browser_gets_its_first_language_that_there_is(header, code):
    assert best_for(header, otherwise="es").code == code


@pytest.mark.parametrize("code", ["de", "es", "fr"])
def test_the_shipped_translations_say_how_they_were_made(code):
    assert "Model-translated" in (FOLDER / f"{code}.po").read_text(encoding="utf-8").splitlines()[0]
