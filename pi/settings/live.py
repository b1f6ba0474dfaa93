"""The settings as they are now, for the parts that follow a change without a restart."""

from collections.abc import Callable

from pi.settings import Settings


class LiveSettings:
    """Any thread may read `now`. Changes are adopted in the loop's thread."""

    def __init__(self, settings: Settings) -> None:
        self.now = settings
        self._followers: list[Callable[[Settings], None]] = []

    def follow(self, follower: Callable[[Settings], None]) -> None:
        """Call `follower` after each change."""
        self._followers.append(follower)

    def adopt(self, settings: Settings) -> None:
        self.now = settings
        for follower in self._followers:
            follower(settings)
