"""Each code that calibration reports has words."""

import ast
from pathlib import Path

import calibration
from calibration.change import Change
from calibration.errors import Note, note
from pi.language.calibration import _WORDS, worded, worded_all

REPORTERS = ("note", "CalibrationError", "DamagedFileError")
CAUSE = note("no_dice")
EXAMPLES = {
    "cause": CAUSE,
    "prompt": CAUSE,
    "change": Change.MOVED,
    "faces": [1, 6],
    "checks": [CAUSE],
    "shape": "round",
}


def reported():
    for path in Path(calibration.__file__).parent.glob("*.py"):
        for call in ast.walk(ast.parse(path.read_text())):
            if isinstance(call, ast.Call) and getattr(call.func, "id", "") in REPORTERS:
                details = {each.arg: EXAMPLES.get(each.arg, 2) for each in call.keywords}
                codes = (part.value for part in ast.walk(call.args[0]) if isinstance(part, ast.Constant))
                yield from (Note(code, details) for code in codes)


def test_every_code_has_words_that_take_its_details_and_no_words_are_left_over():
    notes = list(reported())
    assert {each.code for each in notes} == set(_WORDS)
    for each in notes:
        if each.code != "camera":  # Its details are the camera's settings, as in the command's tests.
            assert worded(each).endswith(".") and worded(each).code == each.code


def test_a_status_is_worded_throughout():
    status = worded_all({"message": note("calibrated"), "advice": [note("dim")], "area": [[1, 2]]})
    assert status == {
        "message": "The tray is learned.",
        "advice": ["The tray is dim: add light."],
        "area": [[1, 2]],
    }
