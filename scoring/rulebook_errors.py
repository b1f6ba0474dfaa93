"""Turns a failure in a rulebook's code into one line that says where it is."""

import functools
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any

from scoring.errors import RulebookError, ScoringError
from scoring.state import Effect, State


def describe_failure(error: BaseException, file: str) -> str:
    """Give "line 12: NameError: ...", for the last line of `file` that ran."""
    if isinstance(error, SyntaxError) and error.filename == file:
        return f"line {error.lineno}: {type(error).__name__}: {error.msg}"
    lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == file]
    where = f"line {lines[-1]}: " if lines else ""
    return f"{where}{type(error).__name__}: {error}".rstrip(". :")


def reporting_errors(method: Callable[..., Any]) -> Callable[..., Any]:
    """Wrap a rulebook's method so that any bug in it raises RulebookError."""
    file = method.__code__.co_filename

    @functools.wraps(method)
    def call(*arguments: Any, **keywords: Any) -> Any:
        try:
            result = method(*arguments, **keywords)
            _check_result(method.__name__, result)
        except ScoringError:
            raise
        except Exception as error:
            failure = describe_failure(error, file)
            raise RulebookError(
                f"The rulebook {Path(file).name} failed: {failure}. Mend that file."
            ) from error
        return result

    return call


def _check_result(method: str, result: object) -> None:
    match method, result:
        case ("roll" | "make_move" | "on_stop", (State(), Effect())) | ("end_turn", State()):
            pass
        case "roll" | "make_move" | "on_stop", _:
            raise TypeError(f"{method} must return a State and an Effect")
        case "end_turn", _:
            raise TypeError("end_turn must return a State")
        case "legal_moves" | "score_sheet" | "dice_on_table", None:
            raise TypeError(f"{method} returns nothing")
        case "luck", None:
            raise TypeError("luck must return a number")
