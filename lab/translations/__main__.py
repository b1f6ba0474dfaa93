"""`python -m lab.translations`: put new messages into the catalogues, or start a language."""

import click
from babel import UnknownLocaleError

from lab.translations import extract
from pi.language.catalogue import FOLDER


@click.command()
@click.argument("codes", nargs=-1)
def main(codes: tuple[str, ...]) -> None:
    """Update every catalogue, or start those of CODES, such as it or pt-BR."""
    wanted = extract.template()
    for path in [FOLDER / f"{code}.po" for code in codes] or sorted(FOLDER.glob("*.po")):
        try:
            click.echo(f"{path}: {extract.update(path, wanted)} of {len(wanted)} to translate")
        except (UnknownLocaleError, ValueError) as error:
            raise click.UsageError(
                f"{path.stem!r} is no language code. Give one such as it or pt-BR."
            ) from error


if __name__ == "__main__":
    main()
