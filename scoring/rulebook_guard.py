"""Stands between dicecam and a rulebook's code, so that any slip becomes one line with the file and cause."""

import functools
import traceback
from collections.abc import Callable, Iterable
from contextvars import ContextVar
from inspect import getattr_static, isfunction
from typing import Any

from scoring import hangs
from scoring.errors import RulebookError, ScoringError
from scoring.rulebook_results import CHECKS, BadResult

HOOKS = tuple(name for name in CHECKS if name != "__init__")  # The methods that a rulebook is meant to write.

_inside_rulebook = ContextVar("inside_rulebook", default=False)


def guard_hooks(rules: type, names: Iterable[str] = HOOKS) -> None:
    """Wrap those of these methods of a Rules class that are not wrapped yet, including any from a mixin."""
    for name in names:
        method = getattr_static(rules, name)
        if isinstance(method, staticmethod | classmethod):
            method = _as_instance_method(getattr(rules, name))
        if isfunction(method) and not hasattr(method, "is_guarded"):
            setattr(rules, name, _guarded(name, method))


def describe_failure(error: BaseException, file: str) -> str:
    """Give "line 12: NameError: ...", for the last line of `file` that ran."""
    if isinstance(error, SyntaxError) and error.filename == file:
        return f"line {error.lineno}: {type(error).__name__}: {error.msg}"
    lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == file]
    where = f"line {lines[-1]}: " if lines else ""
    if isinstance(error, SystemExit):
        return f"{where}it calls sys.exit(), which would end dicecam"
    return f"{where}{type(error).__name__}: {error}".rstrip(". :")


def _as_instance_method(function: Callable[..., Any]) -> Callable[..., Any]:
    return lambda _rules, *arguments: function(*arguments)


def _guarded(name: str, method: Callable[..., Any]) -> Callable[..., Any]:
    check = CHECKS[name]

    @functools.wraps(method)
    def call(rules: Any, *arguments: Any, **keywords: Any) -> Any:
        if _inside_rulebook.get():  # One hook calls another. Only what finally comes out is checked.
            return method(rules, *arguments, **keywords)
        file, outside = rules.source_file, _inside_rulebook.set(True)
        try:
            with hangs.running(file, name):
                return check(method(rules, *arguments, **keywords), rules, *arguments, *keywords.values())
        except ScoringError:
            raise
        except (Exception, SystemExit) as error:
            why = (
                f"in {name}, {error}" if isinstance(error, BadResult) else describe_failure(error, str(file))
            )
            raise RulebookError(f"The rulebook {file.name} failed: {why}. Mend that file.") from error
        finally:
            _inside_rulebook.reset(outside)

    vars(call)["is_guarded"] = True
    return call
