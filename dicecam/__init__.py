"""Read dice, follow throws and keep the score from Python. docs/python.md is the reference."""

from importlib import import_module
from typing import TYPE_CHECKING

from dicecam.errors import DicecamError

if TYPE_CHECKING:
    from dicecam._games import new_game
    from dicecam._photos import read
    from dicecam._throws import throws
    from scoring import Act, BadSetup, Game, IllegalMove, Keep, Roll, Stop
    from vision.reading import Die, Reading
    from vision.tracking import Question, Throw

__all__ = [
    "Act",
    "BadSetup",
    "DicecamError",
    "Die",
    "Game",
    "IllegalMove",
    "Keep",
    "Question",
    "Reading",
    "Roll",
    "Stop",
    "Throw",
    "new_game",
    "read",
    "throws",
]

# Each name loads at its first use: a game needs no OpenCV, and the other packages import `errors` from here.
_NAMES_IN = {
    "dicecam._games": ("new_game",),
    "dicecam._photos": ("read",),
    "dicecam._throws": ("throws",),
    "scoring": ("Act", "BadSetup", "Game", "IllegalMove", "Keep", "Roll", "Stop"),
    "vision.reading": ("Die", "Reading"),
    "vision.tracking": ("Question", "Throw"),
}

if not TYPE_CHECKING:  # A type checker that saw `__getattr__` would let every misspelt name pass.

    def __getattr__(name: str) -> object:
        for module, names in _NAMES_IN.items():
            if name in names:
                import_module("dicecam._shadowing").refuse_shadowed_packages()
                return globals().setdefault(name, getattr(import_module(module), name))
        raise AttributeError(f"module 'dicecam' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
