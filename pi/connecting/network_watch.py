"""Tells the table how the network stands, and takes a Wi-Fi code while there is no network."""

from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack

from pi.connecting.polling import polling
from pi.connecting.scanner import Scanner
from pi.connecting.wifi_code import is_wifi_code, parse_wifi_code
from pi.errors import RefusedError
from pi.loop.events import Event, refusal
from pi.system.admin import HOTSPOT_NAME, Admin, Network
from scoring.message import joined, msg

BETWEEN_LOOKS_S = 1.0

SHOW_A_CODE = msg("Show your Wi-Fi's QR code on a phone, and hold it low under my camera.")
NO_NETWORK = joined([msg("I have no network."), SHOW_A_CODE, msg("Or just play with the buttons.")])
NO_CABLE = msg("I have no network. Plug in a network cable, or just play with the buttons.")


def join_words(network: Network) -> str:
    """How the last try to join a network stands, for the voice and for the page."""
    name = network.join_name
    return {
        "": "",
        "joining": msg("Joining {network}.", network=name),
        "joined": msg("I have joined {network}.", network=name),
        "wrong_password": msg("The password for {network} is wrong.", network=name),
        "not_found": msg("I can't find {network}. Move me nearer to the router.", network=name),
        "failed": msg("I could not join {network}.", network=name),
    }[network.join_result]


class NetworkWatch:
    """`address` gives the sentences that say where the scoreboard is now.

    `forget_pictures` drops the frames that are kept for bug reports. A Wi-Fi code holds the password, and a
    report is made to be handed on.
    """

    def __init__(
        self,
        admin: Admin,
        scanner: Scanner,
        announce: Callable[[Event], None],
        address: Callable[[], str],
        forget_pictures: Callable[[], None],
    ) -> None:
        self._admin, self._scanner, self._announce, self._address = admin, scanner, announce, address
        self._forget_pictures = forget_pictures
        self._told = Network()
        self._scanning: ExitStack | None = None

    def running(self) -> AbstractContextManager[None]:
        return polling("network watch", self.look, BETWEEN_LOOKS_S)

    def look(self) -> None:
        if any(map(is_wifi_code, self._scanner.taken_in_view)):
            self._forget_pictures()
        network = self._admin.network()
        self._scan(_awaits_code(network))
        if network is None or network.link == "starting":
            return  # A network that drops and comes back by itself is nothing to interrupt a game for.
        told, self._told = self._told, network
        tried = (network.join_count, network.join_result) != (told.join_count, told.join_result)
        moved = (network.link, network.name) != (told.link, told.name)
        if tried or moved:
            words = joined([join_words(network) if tried else "", self._link_words(network, moved)])
            state = "joined" if network.link in ("wifi", "cable") else network.link
            self._announce(Event("network", {"state": state}, words))

    def _link_words(self, network: Network, moved: bool) -> str:
        if network.link == "none":
            return NO_NETWORK if network.has_radio else NO_CABLE
        if network.link == "joining" or not moved:
            return ""
        own = msg("My own Wi-Fi is called {network}.", network=HOTSPOT_NAME)
        return joined([own if network.link == "hotspot" else "", self._address()])

    def _scan(self, wanted: bool) -> None:
        if wanted and self._scanning is None:
            self._scanning = ExitStack()
            self._scanning.enter_context(self._scanner.awaiting(self._take))
        elif self._scanning and not wanted:
            self._scanning.close()
            self._scanning = None

    def _take(self, text: str) -> bool:
        # The network may have come up since the last look, and a code must never replace one that works.
        if not (is_wifi_code(text) and _awaits_code(self._admin.network())):
            return False
        try:
            self._admin.join(parse_wifi_code(text))
        except RefusedError as error:
            self._announce(refusal(str(error)))
        return True


def _awaits_code(network: Network | None) -> bool:
    return network is not None and network.link == "none" and network.has_radio
