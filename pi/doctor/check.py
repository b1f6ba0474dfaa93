"""The result of one check. Those that the Set up page shows are worded by `msg`, for translation."""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from typing import Literal, ParamSpec

from scoring.message import Message, joined, msg

Status = Literal["ok", "warn", "fail", "skip"]
P = ParamSpec("P")

REINSTALL = msg("Run dicecam's installer again.")


@dataclass(frozen=True)
class Finding:
    status: Status
    found: str
    fix: str | None = None  # Every warning and failure has one.


@dataclass(frozen=True)
class Check:
    """A finding, under the name of what was looked at."""

    name: str
    status: Status
    found: str
    fix: str | None

    def as_json(self) -> dict[str, str | None]:
        return asdict(self)


def ok(found: str) -> Finding:
    return Finding("ok", found)


def warn(found: str, fix: str) -> Finding:
    return Finding("warn", found, fix)


def fail(found: str, fix: str) -> Finding:
    return Finding("fail", found, fix)


def skip(found: str) -> Finding:
    return Finding("skip", found)


def failure_from(error: Exception, fix: str, status: Status = "fail") -> Finding:
    """Our errors are a sentence of cause and then the cure. `fix` is for those that name none."""
    if isinstance(words := str(error), Message):  # Cut in two, it could no longer be translated.
        return Finding(status, words, fix)
    cause, stop, cure = str(error).partition(". ")
    return Finding(status, cause + stop.strip(), cure or fix)


def named(name: str, finding: Finding) -> Check:
    return Check(name, finding.status, finding.found, finding.fix)


def run(name: str, look: Callable[P, Finding], *arguments: P.args, **keywords: P.kwargs) -> Check:
    """Run one check. The doctor is for broken machines, so a check that breaks is a finding too."""
    try:
        return named(name, look(*arguments, **keywords))
    except Exception as error:
        return named(name, broken(error))


def broken(error: Exception) -> Finding:
    found = msg("The check itself failed: {error}.", error=repr(error))
    return fail(found, joined([REINSTALL, msg("If that doesn't help, report a bug.")]))
