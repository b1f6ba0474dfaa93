"""The box's place on the network: joining Wi-Fi with a way back, the hotspot, and the state that is shown."""

import os
import re
import subprocess
from dataclasses import replace
from typing import Any
from uuid import uuid4

from pi.admin import boot_file, nmcli, profiles
from pi.admin.places import Places, write_private
from pi.admin.profiles import HOTSPOT_ID
from pi.errors import RefusedError
from pi.system.admin import NETWORK_NAME, JoinResult, Link, Network
from pi.system.wifi import Wifi, is_password

# The box counts as having no network after this long without one. A router takes about a minute to restart.
KNOWN_NETWORK_S = 60.0
# With no Wi-Fi to wait for, it is only a cable that may still get its address.
NO_KNOWN_NETWORK_S = 10.0

# These go into the boot file, which is in English.
_JOIN_NOTES = {
    "joined": 'dicecam joined "{}".',
    "wrong_password": 'The password for "{}" was wrong. Enter the name and the password again.',
    "not_found": '"{}" was not in reach. dicecam joins it when it is. Is the name spelt exactly?',
    "failed": 'dicecam could not join "{}". Enter the name and the password again.',
}


class NetworkControl:
    """One thread calls its methods, and each may take a minute or two. Any thread may read `state`."""

    def __init__(self, places: Places) -> None:
        self._places = places
        self._switch = places.private / "hotspot-on"
        self._offline_since_s: float | None = None
        self._was_online = False
        self._radio: nmcli.Device | None = None
        self.state = Network()

    def start(self) -> None:
        """Raises NmcliError while NetworkManager is not running, and then has changed nothing."""
        nmcli.devices()
        password = profiles.hotspot_password(self._places)
        nmcli.reload_profiles()
        self._show(hotspot=self._switch.exists(), hotspot_password=password)

    def look(self, now_s: float) -> None:
        devices = nmcli.devices()
        radios = [device for device in devices if device.kind == "wifi"]
        self._radio = next((radio for radio in radios if radio.connected), None)
        link = self._link(devices) or self._while_offline(now_s)
        if link in ("wifi", "cable", "hotspot"):
            self._offline_since_s, self._was_online = None, True
        # A network that is lost later is a router restarting, and the hotspot would never give way to it.
        if link == "none" and self.state.hotspot and radios and not self._was_online:
            self._was_online = True
            link = "hotspot" if self._start_hotspot() else link
        name = nmcli.network_name(self._radio.uuid) if self._radio and link == "wifi" else ""
        self._show(link=link, name=name, has_radio=bool(radios))

    def join(self, wifi: Wifi, *, keep_if_absent: bool = False) -> JoinResult:
        """Try the network under a profile that no power cut outlasts, and keep that only if it works."""
        count = self.state.join_count + 1
        self._show(link="joining", join_count=count, join_name=wifi.name, join_result="joining")
        result: JoinResult = "failed"
        try:
            result = self._try(wifi, ("joined", "not_found") if keep_if_absent else ("joined",))
            if result != "joined" and self._radio:
                nmcli.activate("uuid", self._radio.uuid)
        finally:
            self.state = replace(self.state, join_result=result)  # The next look shows it, with its link.
        return result

    def set_hotspot(self, on: bool) -> None:
        self._set_switch(on)
        if on:
            self._start_hotspot()
        elif self.state.link == "hotspot":
            nmcli.deactivate("id", HOTSPOT_ID)  # NetworkManager then joins a known network by itself.

    def apply_boot_file(self) -> None:
        """The file is wiped last, so that after a power cut all of this is done again."""
        asked = boot_file.read(self._places.boot_file)
        notes = [self._set_country(asked.country), self._hotspot_from(asked), self._wifi_from(asked)]
        if any(notes):
            os.sync()
            boot_file.wipe(self._places.boot_file, " ".join(filter(None, notes)))

    def _link(self, devices: list[nmcli.Device]) -> Link | None:
        if self._radio:
            return "hotspot" if self._radio.connection == HOTSPOT_ID else "wifi"
        # A default route also shows a cable that something other than NetworkManager looks after.
        routed = re.search(r"^\S+\t0{8}\t", self._places.routes.read_text(), re.MULTILINE)
        return "cable" if routed or any(device.connected for device in devices) else None

    def _while_offline(self, now_s: float) -> Link:
        if self._offline_since_s is None:
            self._offline_since_s = now_s
        patience_s = KNOWN_NETWORK_S if nmcli.known_priorities() else NO_KNOWN_NETWORK_S
        return "starting" if now_s - self._offline_since_s < patience_s else "none"

    def _try(self, wifi: Wifi, kept_after: tuple[JoinResult, ...]) -> JoinResult:
        uuid, name = str(uuid4()), profiles.client_file_name(wifi)
        # The newest choice wins at the next boot, even if the old network is still in reach.
        priority = min(max(nmcli.known_priorities(), default=0) + 1, nmcli.HIGHEST_PRIORITY)
        trial = self._places.trial_profiles / name
        try:
            write_private(trial, profiles.client_profile(wifi, uuid, priority, autoconnect=False))
            nmcli.reload_profiles()
            nmcli.switch_radio_on()
            result = nmcli.activate("uuid", uuid)
            if result in kept_after:
                lasting = profiles.client_profile(wifi, uuid, priority, autoconnect=True)
                write_private(self._places.profiles / name, lasting)
                os.sync()
        finally:
            trial.unlink(missing_ok=True)
            nmcli.reload_profiles()
        return result

    def _set_switch(self, on: bool) -> None:
        if on:
            write_private(self._switch, "")
        else:
            self._switch.unlink(missing_ok=True)
        os.sync()
        self._show(hotspot=on)

    def _start_hotspot(self) -> bool:
        nmcli.switch_radio_on()
        return nmcli.activate("id", HOTSPOT_ID) == "joined"

    def _set_country(self, country: str) -> str:
        """The kernel forgets it, so it stays in the file and is set at each boot."""
        if not country:
            return ""
        code = {"UK": "GB"}.get(country.upper(), country.upper())
        if re.fullmatch("[A-Z]{2}", code) and subprocess.run(["iw", "reg", "set", code]).returncode == 0:
            return ""
        return "The country was not taken. Give its two letters, such as US, GB or DE."

    def _hotspot_from(self, asked: boot_file.BootFile) -> str:
        if not asked.hotspot_password:
            return ""
        if not is_password(asked.hotspot_password):
            return "The hotspot's password needs 8 to 63 characters. Enter it again."
        profiles.set_hotspot_password(self._places, asked.hotspot_password)
        nmcli.reload_profiles()
        self._show(hotspot_password=asked.hotspot_password)
        self._set_switch(True)
        return "The hotspot was switched on."

    def _wifi_from(self, asked: boot_file.BootFile) -> str:
        if not (asked.wifi_name or asked.wifi_password):
            return ""
        try:
            wifi = Wifi(asked.wifi_name, asked.wifi_password, hidden=True)  # This finds visible ones too.
        except RefusedError as error:
            return f"{error} Enter the name and the password again."
        # A card may be prepared for another house.
        return _JOIN_NOTES[self.join(wifi, keep_if_absent=True)].format(wifi.name)

    def _show(self, **changes: Any) -> None:
        self.state = replace(self.state, **changes)
        self._places.publish(NETWORK_NAME, self.state)
