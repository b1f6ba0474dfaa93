"""The build guide and the settings page say what the code does."""

from pathlib import Path

from gpiozero.pins.mock import MockFactory

from hardware.header import HEADER, header_position
from hardware.panel import Pins
from lab.drawings.build_guide import drawings
from pi.settings.schema import KEYS

DOCS = Path(__file__).parents[2] / "docs"


def test_our_header_is_gpiozeros():
    pins = MockFactory(revision="c03114").board_info.headers["J8"].pins
    names = [f"GPIO{what}" if isinstance(what, int) else what for what in HEADER]
    ours = [{"3.3 V": "3V3", "5 V": "5V"}.get(name, name) for name in names]
    assert ours == [pins[position].name for position in range(1, 41)]


def test_the_pictures_are_drawn_from_todays_pins():
    for name, drawing in drawings().items():
        assert (DOCS / "images" / name).read_text("utf-8") == drawing, (
            "run python -m lab.drawings.build_guide"
        )


def test_the_wiring_table_has_todays_pins():
    guide = (DOCS / "build.md").read_text("utf-8").lower()
    for part, gpio in Pins().parts().items():
        assert f"| {part.lower()} | {header_position(gpio)} | {gpio} |" in guide


def test_every_setting_is_documented():
    page = (DOCS / "settings.md").read_text("utf-8")
    for section, keys in KEYS.items():
        table = page.partition(f"## `[{section}]`")[2].partition("\n## ")[0]
        assert [key for key in keys if f"| `{key}` |" not in table] == []
