"""Checks of the data folder: its disk, and the settings and games in it."""

import os
import shutil
import tempfile
from pathlib import Path

import scoring
from pi.doctor.check import Finding, fail, failure_from, ok, skip, warn
from pi.doctor.computer import add_user_to
from pi.settings import FILE_NAME, Settings, SettingsError, load_settings
from pi.storage import GameHistory, StorageError
from pi.storage.sqlite_file import is_sound_copy, set_aside_files
from pi.system import paths
from scoring.message import joined, msg
from scoring.registry import rulebook_problems, use_rulebooks_in
from scoring.words import listed

TOO_LITTLE_MB, LITTLE_MB = 20, 500
MAKE_ROOM = msg("Delete recordings and other large files from the Pi.")


def settings_or_defaults(folder: Path | None) -> Settings:
    """A mistake in the settings is one finding, and must not keep the other checks from running."""
    use_rulebooks_in(folder)
    try:
        return load_settings(folder)
    except SettingsError:
        return Settings()


def settings(folder: Path | None) -> Finding:
    if folder is None or not os.path.exists(folder / FILE_NAME):  # noqa: PTH110 (Path's raises if locked out)
        return ok(msg("There is no settings file, so the defaults apply."))
    try:
        chosen = load_settings(folder)
        scoring.new_game(chosen.game, chosen.players, chosen.rules, chosen.first)
    except SettingsError as error:
        return failure_from(error, msg("Mend that line, or put a # in front of it."))
    except scoring.ScoringError as error:
        return fail(
            joined([msg("The default game can't start."), str(error)]),
            msg("Mend [game] in {file}.", file=str(folder / FILE_NAME)),
        )
    return ok(msg("{file} is in order.", file=str(folder / FILE_NAME)))


def disk(folder: Path | None) -> Finding:
    if folder is None:
        return skip(msg("No data folder is in use, so nothing is saved."))
    place = next(path for path in (folder.absolute(), *folder.absolute().parents) if os.access(path, os.F_OK))
    free_mb = shutil.disk_usage(place).free // 10**6
    if free_mb < TOO_LITTLE_MB:
        return fail(
            msg("The disk of {folder} is full, so games are not saved.", folder=str(folder)), MAKE_ROOM
        )
    try:
        with tempfile.TemporaryFile(dir=place, buffering=0) as file:
            file.write(b"dicecam")
            os.fsync(file.fileno())
    except OSError as error:
        return fail(
            msg("Can't write to {folder}: {cause}.", folder=str(folder), cause=error.strerror),
            msg("Check who owns it. A card that has turned read-only is worn out: replace it."),
        )
    if paths.SERVICE_DATA.exists() and not os.access(paths.SERVICE_DATA, os.W_OK):
        return warn(
            msg(
                "This user can't reach the service's data and camera in {folder}.",
                folder=str(paths.SERVICE_DATA),
            ),
            add_user_to(["dicecam"]),
        )
    found = msg("{folder} can be written, with {free:.1f} GB free.", folder=str(folder), free=free_mb / 1000)
    return warn(found, MAKE_ROOM) if free_mb < LITTLE_MB else ok(found)


def games(folder: Path | None) -> Finding:
    stored = _stored_games(folder) if folder else skip(msg("No data folder is in use."))
    if stored.status != "fail" and (problems := rulebook_problems()):
        return warn(
            joined(problems), msg("The other games can still be played. Restart dicecam after mending it.")
        )
    return stored


def _stored_games(folder: Path) -> Finding:
    history = GameHistory.open(folder)
    try:
        if not history.is_sound():
            return fail(
                msg("The file of stored games is damaged."),
                msg("Restart dicecam, which recovers the games that can still be read."),
            )
        latest = history.games(limit=1)
        if latest:
            history.game(latest[0]["id"])
    except StorageError as error:
        return failure_from(error, msg("Check the disk."))
    aside = set_aside_files(folder)
    if damaged := [file for file in aside if not is_sound_copy(file)]:
        return warn(
            msg(
                "The games are sound now, but {files} had to be set aside.",
                files=listed(file.name for file in damaged),
            ),
            msg(
                "Save a backup. If this happens again, replace the card. "
                "Deleting those files ends this warning."
            ),
        )
    if aside:
        files = listed(file.name for file in aside)
        return ok(msg("The games are sound. These needless copies may be deleted: {files}.", files=files))
    return ok(
        msg("The stored games are sound, and the latest opens.") if latest else msg("No game is stored yet.")
    )
