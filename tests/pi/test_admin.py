"""The root side, through its real socket and the service's client, over a stand-in for NetworkManager."""

import configparser
import json
import os
import shutil
import socket
import subprocess
import sys
import threading
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

import pi
from pi.admin import nmcli, profiles, server, update
from pi.admin.places import Places
from pi.errors import RefusedError
from pi.system.admin import Admin
from pi.system.wifi import Wifi

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the root side is for Linux")

TEMPLATE = Path(pi.__file__).with_name("install") / "dicecam.txt"
HOME, GRAN = Wifi("Home", "open sesame"), Wifi("Gran; 's: café\\", " back\\slash #1 ")


class NetworkManager:
    """Answers as nmcli 1.52 does. It reads the profiles from their files, and only when it is told to."""

    def __init__(self, places):
        self.folders = (places.profiles, places.trial_profiles)
        self.in_reach = {wifi.name: wifi.password for wifi in (HOME, GRAN)}
        self.profiles, self.active, self.cable, self.arguments = {}, None, False, []
        self.while_joining = lambda: None

    def __call__(self, *arguments, wait_s=0):
        self.arguments += arguments
        match arguments[3:] if arguments[0] == "--escape" else arguments:
            case (_, "device"):
                name = self.profiles[self.active]["id"] if self.active else ""
                wifi = f"wifi:connected:{self.active}:{name}" if self.active else "wifi:disconnected::"
                cable = "ethernet:connected:1:Wired" if self.cable else "ethernet:unavailable::"
                return f"{wifi}\n{cable}\nloopback:connected (externally):0:lo\n"
            case (_, "connection"):
                rows = [
                    (p["autoconnect"] == "true", p.get("autoconnect-priority", 0))
                    for p in self.profiles.values()
                ]
                return "".join(f"802-11-wireless:{'yes' if auto else 'no'}:{rank}\n" for auto, rank in rows)
            case (_, "connection", "show", "uuid", uuid):
                return self.profiles[uuid]["ssid"] + "\n"
            case (_, "device", "wifi", "list"):
                return "Home\n\nHome\nGran\n"
            case ("connection", "reload"):
                files = (file for folder in self.folders for file in folder.glob("*.nmconnection"))
                self.profiles = {
                    profile.get("uuid", profile["id"]): profile for profile in map(self.read, files)
                }
            case ("connection", "up", _, key):
                self.join(key)
            case ("connection", "down", *_):
                self.active = None
        return ""

    def read(self, file):
        assert file.stat().st_mode & 0o777 == 0o600
        parser = configparser.ConfigParser(interpolation=None)
        parser.read(file, "utf-8")
        profile = {key: value for section in parser.values() for key, value in section.items()}
        if profile["ssid"].endswith(";"):
            profile["ssid"] = bytes(map(int, profile["ssid"].split(";")[:-1])).decode()
        parts = profile.get("psk", "").split("\\\\")
        return profile | {"psk": "\\".join(part.replace("\\s", " ") for part in parts)}

    def join(self, key):
        profile, self.active = self.profiles[key], None
        self.while_joining()
        if profile["id"] != "dicecam-hotspot":
            if profile["ssid"] not in self.in_reach:
                raise nmcli.NmcliError(
                    "Error: Connection activation failed: The Wi-Fi network could not be found"
                )
            if profile["psk"] != self.in_reach[profile["ssid"]]:
                raise nmcli.NmcliError(
                    "Error: Connection activation failed: Secrets were required, but not provided"
                )
        self.active = key


class Box:
    def __init__(self, root, monkeypatch):
        self.places = Places.under(root)
        for folder in (self.places.shared, self.places.routes.parent, self.places.boot_file.parent):
            folder.mkdir(parents=True)
        self.places.routes.write_text("Iface\tDestination\tGateway\n")
        self.manager, self.admin, self.now_s = NetworkManager(self.places), Admin(self.places.shared), 0.0
        monkeypatch.setattr(nmcli, "_run", self.manager)
        monkeypatch.setattr(server, "LAST_ANSWER_S", 0)
        monkeypatch.setattr(update, "is_running", lambda: False)
        monkeypatch.setattr(os, "sync", lambda: None)

    def boot(self):
        self.manager.active = None
        self.server = server.AdminServer(self.places)
        return self.after(0)

    def after(self, seconds):
        self.now_s += seconds
        self.server.work(lambda: self.now_s)
        return self.admin.network()

    def asked(self, ask):
        with self.server.listen() as listener:
            threading.Thread(target=lambda: self.server.answer(listener.accept()[0])).start()
            return ask()

    def join(self, wifi):
        self.asked(lambda: self.admin.join(wifi))
        return self.after(1)

    def set_hotspot(self, on):
        self.asked(lambda: self.admin.set_hotspot(on))
        return self.after(1)

    def kept(self):
        kept = map(self.manager.read, self.places.profiles.glob("*"))
        return {profile["ssid"]: profile["psk"] for profile in kept if profile["autoconnect"] == "true"}


@pytest.fixture
def box(monkeypatch):
    with TemporaryDirectory() as root:  # A socket's path must be short.
        box = Box(Path(root), monkeypatch)
        box.boot()
        yield box


def test_a_new_box_soon_has_no_network_and_one_that_knows_a_network_waits_a_minute_for_it(box):
    assert [box.after(seconds).link for seconds in (5, 6)] == ["starting", "none"]
    box.join(HOME)
    assert [box.boot().link, box.after(50).link, box.after(11).link] == ["starting", "starting", "none"]


def test_a_cable_is_a_network_whoever_looks_after_it(box):
    box.manager.cable = True
    assert box.after(100).link == "cable"
    box.manager.cable = False
    box.places.routes.write_text("Iface\tDestination\tGateway\neth0\t00000000\t0101A8C0\n")
    assert box.after(100).link == "cable"


def test_any_name_and_password_arrive_whole_and_never_as_an_argument(box):
    state = box.join(GRAN)
    assert (state.link, state.name, state.join_result) == ("wifi", GRAN.name, "joined")
    assert box.kept() == {GRAN.name: GRAN.password}
    assert not [argument for argument in box.manager.arguments if "slash" in argument]


@pytest.mark.parametrize(
    ("wifi", "result"),
    [
        (Wifi(GRAN.name, "not this one"), "wrong_password"),
        (Wifi("Home", "not this one"), "wrong_password"),
        (Wifi("Nowhere"), "not_found"),
    ],
)
def test_a_failed_join_goes_back_and_a_power_cut_meanwhile_would_too(box, wifi, result):
    box.join(HOME)
    seen = []
    box.manager.while_joining = lambda: seen.append((box.kept(), box.admin.network().link))
    state = box.join(wifi)
    assert (state.link, state.name, state.join_result, state.join_count) == ("wifi", "Home", result, 2)
    assert seen[0] == (box.kept(), "joining") == ({"Home": HOME.password}, "joining")


def test_the_newest_choice_comes_first_and_a_new_password_replaces_the_old(box):
    box.join(HOME), box.join(GRAN)
    box.manager.in_reach["Home"] = "another one"
    box.join(Wifi("Home", "another one"))
    ranks = {p["ssid"]: int(p.get("autoconnect-priority", 0)) for p in box.manager.profiles.values()}
    assert ranks["Home"] > ranks[GRAN.name]
    assert box.kept() == {"Home": "another one", GRAN.name: GRAN.password}


def test_the_hotspot_starts_when_switched_on_and_at_a_boot_with_no_network_but_not_when_a_router_restarts(
    box,
):
    password = box.admin.network().hotspot_password
    assert (len(password), box.set_hotspot(True).link) == (12, "hotspot")
    box.boot()
    assert (box.after(11).link, box.after(0).hotspot_password) == ("hotspot", password)
    box.boot()
    box.join(HOME)
    box.manager.active = None
    assert [box.after(1).link, box.after(100).link] == ["starting", "none"]
    box.set_hotspot(True)
    assert (box.set_hotspot(False).hotspot, box.manager.active) == (False, None)
    box.boot()
    assert box.after(100).link == "none"


def test_the_hotspot_of_an_earlier_install_keeps_its_password(box):
    (box.places.profiles / "dicecam-hotspot.nmconnection").write_text(
        "[wifi-security]\npmf=1\npsk=k7m2p9q4r8st\n"
    )
    assert profiles.hotspot_password(box.places) == "k7m2p9q4r8st"


def test_one_change_is_made_at_a_time(box):
    box.asked(lambda: box.admin.join(HOME))
    with pytest.raises(RefusedError, match="busy"):
        box.asked(lambda: box.admin.set_hotspot(True))


def test_nearby_networks_are_named_once(box):
    assert box.asked(box.admin.nearby) == ["Home", "Gran"]


@pytest.mark.parametrize(
    "line",
    [
        b"\xff\n",
        b"[" * 5000,
        b'{"action": "reboot"}\n',
        b'{"action": "hotspot", "on": "yes"}\n',
        b'{"action": "join", "name": "A", "password": "12345678\\n[ipv4]", "hidden": false}\n',
        b'{"action": "join", "name": "\\ud800", "password": "", "hidden": false}\n',
    ],
    ids=range(6),
)
def test_root_checks_a_request_for_itself(box, line):
    ours, theirs = socket.socketpair()
    with ours:
        ours.sendall(line)
        box.server.answer(theirs)
        assert json.loads(ours.recv(100)) == {"refused": "bad_request"}
    assert box.after(1).join_count == 0


def test_with_no_root_side_the_service_is_told_so(tmp_path):
    assert Admin(tmp_path).network() is None
    with pytest.raises(RefusedError, match="did not answer"):
        Admin(tmp_path).start_update()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("quoted", ["{}", "\u201c{}\u201d  "])
def test_the_boot_file_joins_and_is_wiped_however_it_was_saved(box, encoding, quoted):
    box.manager.in_reach["Café = #1"] = 'pa"ss\\word'
    text = TEMPLATE.read_text().replace("wifi_name =", "WiFi_Name=" + quoted.format("Café = #1"))
    text = text.replace("wifi_password =", "wifi_password = " + quoted.format('pa"ss\\word'))
    box.places.boot_file.write_bytes(text.replace("\n", "\r\n").encode(encoding))
    assert box.boot().name == "Café = #1"
    note, _, rest = box.places.boot_file.read_text().partition("\n")
    assert (note, rest.lower()) == ('# Last time: dicecam joined "Café = #1".', TEMPLATE.read_text().lower())


@pytest.mark.parametrize(
    ("lines", "note", "kept"),
    [
        ("wifi_name = Home\nwifi_password = mistyped", "was wrong", {}),
        ("wifi_name = Home\nwifi_password = mistyp", "8 to 63", {}),
        ("wifi_password = mistyped", "1 to 32", {}),
        ("wifi_name = Cabin\nwifi_password = mistyped", "not in reach", {"Cabin": "mistyped"}),
        ("hotspot_password = mistyp", "8 to 63", {}),
        ("country = Germany", "two letters", {}),
    ],
)
def test_the_boot_file_says_what_went_wrong_and_keeps_no_password(box, lines, note, kept):
    box.places.boot_file.write_text(lines)
    box.boot()
    assert note in box.places.boot_file.read_text()
    assert "mistyp" not in box.places.boot_file.read_text()
    assert box.kept() == kept


def test_a_boot_file_of_version_1_sets_the_country_at_each_boot_and_the_hotspot_once(box, monkeypatch):
    commands = []
    monkeypatch.setattr(
        subprocess, "run", lambda words: commands.append(words) or subprocess.CompletedProcess(words, 0)
    )
    box.places.boot_file.write_text(
        "country = uk\nwifi_name =\nhotspot_password = our own\\one\nversion = 1\n"
    )
    box.boot(), box.boot()
    state = box.after(11)
    assert (state.link, state.hotspot_password, commands) == (
        "hotspot",
        "our own\\one",
        [["iw", "reg", "set", "GB"]] * 2,
    )


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
class TestUpdate:
    @pytest.fixture
    def release(self, box):
        """Commits an installer to the source. The box has the first one."""
        source, current = box.places.program / "source", box.places.program / "current"
        (source / "pi/install").mkdir(parents=True)
        current.mkdir()
        record = f"git -C {source} log -1 --abbrev=7 --format='%cs %h' >{current}/version"

        def commit(script):
            (source / "pi/install/install.sh").write_text(script.replace("SWITCH", record))
            git = "git init -q && git add . && git -c user.name=a -c user.email=a@localhost commit -qm new"
            subprocess.run(git, shell=True, cwd=source, check=True)

        commit("first")
        subprocess.run(record, shell=True, check=True)
        (current / "source").write_text(source.as_uri())
        return commit

    def test_it_says_how_it_went(self, box, release):
        def after_update():
            update.run(box.places)
            update.settle(box.places)
            state = box.admin.update()
            return state.status, state.step, state.version == first

        first = update.installed(box.places).version
        assert after_update() == ("up_to_date", "", True)
        release("echo 'Update step: install'; echo 'Update step: check'; exit 1")
        assert after_update() == ("failed", "check", True)
        release('test "$1" = --update && SWITCH')
        assert after_update() == ("updated", "", False)
        shutil.rmtree(box.places.program / "source")
        assert after_update() == ("unreachable", "download", False)
        assert not (box.places.program / "download").exists()

    def test_one_that_a_power_cut_broke_off_is_told_of_once(self, box, release, monkeypatch):
        monkeypatch.setattr(subprocess, "run", lambda words: subprocess.CompletedProcess(words, 0))
        box.asked(box.admin.start_update)
        statuses = [box.admin.update().status]
        for _ in range(2):
            update.settle(box.places)
            statuses.append(box.admin.update().status)
            (box.places.shared / "update.json").unlink()  # Another boot empties the folder.
        assert statuses == ["running", "interrupted", "idle"]

    def test_with_no_source_there_is_none(self, box):
        with pytest.raises(RefusedError, match="where to get"):
            box.asked(box.admin.start_update)
