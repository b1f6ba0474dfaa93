"""Finding every `msg` and `plural` in the Python and the page, and bringing a catalogue up to date."""

from pathlib import Path

from babel import Locale
from babel.messages.catalog import Catalog
from babel.messages.extract import extract_from_file
from babel.messages.pofile import read_po, write_po

from pi.language.catalogue import forms_of
from vision.reading import Doubt

ROOT = Path(__file__).parents[2]
_SOURCES = {
    "python": ("pi/**/*.py", "scoring/**/*.py"),
    "javascript": ("pi/web/static/js/**/*.js",),
}
_KEYWORDS = {"msg": (1,), "plural": (1, 2)}
_OPTIONS = {"parse_template_string": True, "jsx": False}


def template() -> Catalog:
    """Every message in the source, with the files that use it."""
    found = Catalog(project="dicecam")
    for method, patterns in _SOURCES.items():
        for path in sorted(path for pattern in patterns for path in ROOT.glob(pattern)):
            for _, text, *_ in extract_from_file(method, path, _KEYWORDS, options=_OPTIONS):
                # With no line numbers, a catalogue changes only when its messages do.
                found.add(text, locations=[(path.relative_to(ROOT).as_posix(), 0)])
    for doubt in Doubt:  # The reader knows nothing of messages, and `pi` translates its sentences.
        found.add(doubt.value, locations=[("vision/reading.py", 0)])
    return found


def update(path: Path, wanted: Catalog) -> int:
    """Start or update the catalogue at `path`, and return how many entries are still to translate."""
    locale = Locale.parse(path.stem, sep="-")
    if path.exists():
        with path.open("rb") as file:
            catalogue = read_po(file, locale=locale)
    else:
        catalogue = Catalog(
            locale, header_comment=f"# dicecam in {locale.english_name}.", project="dicecam", fuzzy=False
        )
        catalogue.last_translator = catalogue.language_team = catalogue.msgid_bugs_address = "none"
    catalogue.update(wanted, no_fuzzy_matching=True, update_creation_date=False)
    for entry in catalogue:
        entry.flags.discard("python-format")  # A percent sign is only ever a percent sign here.
    with path.open("wb") as file:
        write_po(file, catalogue, width=110, ignore_obsolete=True, include_lineno=False)
    return sum(not all(forms_of(entry.string)) for entry in catalogue)
