"""The settings, and loading them from the data folder."""

from pathlib import Path

from pi.settings.values import MqttOptions, Settings, SettingsError

__all__ = ["DEFAULT_FILE", "FILE_NAME", "MqttOptions", "Settings", "SettingsError", "load_settings"]

FILE_NAME = "settings.toml"
DEFAULT_FILE = Path(__file__).with_name(FILE_NAME)


def load_settings(data: Path | None) -> Settings:
    """Read the settings in the folder `data`. With no folder or no file, the defaults apply."""
    if data is None:
        return Settings()
    path = data / FILE_NAME
    try:
        path.stat()  # Pydantic is slow to load, and is not needed where there is no file.
        from pi.settings.parsing import parse_settings, read_text

        return parse_settings(read_text(path))
    except (FileNotFoundError, NotADirectoryError):
        return Settings()
    except OSError as error:
        raise SettingsError(f"Can't read {path}: {error.strerror}. Check its permissions.") from error
    except SettingsError as error:
        raise SettingsError(f"{path}: {error}") from error
