"""The calibration in memory, kept in step with the file that `dicecam calibrate` may also write."""

from collections.abc import Callable
from pathlib import Path

from calibration import file
from calibration.errors import CalibrationError, Note, note
from calibration.file import Calibration


class CalibrationCache:
    """File errors go to `warn`, and play goes on with what is in memory."""

    def __init__(self, data: Path | None, warn: Callable[[Note], None]) -> None:
        self._data, self._warn = data, warn
        self._stamp: tuple[int, int] | None = None
        self._unsaved = False
        self.calibration = Calibration()
        self.refresh()

    def refresh(self) -> None:
        """Reload the file if it has been written or deleted by another command."""
        if self._data is None or (stamp := file.stamp(self._data)) == self._stamp:
            return
        self._stamp = stamp
        try:
            self.calibration = file.load(self._data)
        except CalibrationError as error:
            self.calibration = Calibration()
            self._warn(note("not_loaded", cause=error.note))

    def keep(self, calibration: Calibration) -> None:
        self.calibration = calibration
        if self._data is None:
            return
        try:
            file.save(self._data, calibration)
        except CalibrationError as error:
            if not self._unsaved:
                self._warn(note("not_saved", cause=error.note))
            self._unsaved = True
        else:
            self._unsaved = False
        self._stamp = file.stamp(self._data)

    def clear(self) -> None:
        if self._data:
            file.forget(self._data)
        self.calibration, self._stamp = Calibration(), None
