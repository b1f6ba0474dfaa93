"""From a new card to a paired phone, and the ways onto a network. Each scene returns what it measured."""

import time

from lab.rehearsal.box import Box
from lab.rehearsal.machine import expect
from lab.rehearsal.props import HOME_WIFI

GRANS_WIFI = ("Grand-mère; 2", "tea & #cake \\ 4")


def first_boot(box: Box) -> str:
    box.start()
    machine = box.machine
    wall_s = time.monotonic() - machine.switched_on_s
    own_s = int(box.service("ActiveEnterTimestampMonotonic")) / 1e6
    # A prompt for a user's name would leave this waiting, and any unit that failed would make it fail.
    machine.run("systemctl is-system-running --wait || { systemctl --failed; false; }")
    expect(machine.run("hostname") == "dicecam", "the name dicecam")
    machine.run("test -e /var/lib/grown")
    expect(not machine.run("ss -Hltn sport = :22"), "SSH to be off")
    expect(not machine.run("ip route show default"), "no route out")
    status = machine.run(f"grep -E '^(Uid|CapEff|NoNewPrivs|Seccomp):' /proc/{box.service('MainPID')}/status")
    fields = dict(line.split()[:2] for line in status.splitlines())
    expect(fields.pop("Uid:") != "0", "the service not to be root")
    sandbox = {"CapEff:": "0000000000000400", "NoNewPrivs:": "1", "Seccomp:": "2"}
    expect(fields == sandbox, f"the sandbox, with the right to port 80 alone, but got {fields}")
    box.hears("I have no network")
    expect(not box.state()["faults"] and box.service("NRestarts") == "0", "no fault and no restart")
    return f"power to scoreboard in {own_s:.0f} s by the machine's clock, {wall_s:.0f} s by the wall's"


def wifi_by_code(box: Box) -> str:
    box.start()
    box.hears("I have no network")
    name, password = HOME_WIFI
    with box.holding_up(f"WIFI:T:WPA;S:{name};P:not the password;;"):
        box.hears("is wrong")
    with box.holding_up(f"WIFI:T:WPA;S:{name};P:{password};;"):
        box.hears(f"I have joined {name}")
    box.hears("192 dot 168 dot 1 dot 50")
    _fetch_from(box, 1, "192.168.1.50")
    found = box.machine.run("ip netns exec radio1 busybox nslookup -type=a dicecam.local 192.168.1.50:5353")
    expect("Address: 192.168.1.50" in found, f"dicecam.local to be found, but got {found}")
    return "a wrong password is told; then dicecam.local answers over the air, on 80 and 8080"


def pairing(box: Box) -> str:
    box.start()
    for path in ("/api/moves", "/ui/update", "/ui/shut-down"):
        expect(box.call(path, {})[0] == 401, f"{path} to be closed to a phone that is not paired")
    expect(box.call("/ui/box", token=box.pair())[0] == 200, "the token to work")
    return "by a code under the camera; shut out before"


def wrong_password(box: Box) -> str:
    at_home(box)
    count = box.about("network")["join"]["count"]
    box.do("/ui/wifi", name=HOME_WIFI[0], password="not the password", hidden=False)
    seen = box.wait_until(
        "network", lambda now: now["join"]["count"] > count and now["join"]["result"] != "joining", "a result"
    )
    outcome = seen["join"]["result"], seen["link"], seen["name"]
    expect(outcome == ("wrong_password", "wifi", HOME_WIFI[0]), f"to be back at home, but got {outcome}")
    _fetch_from(box, 1, "192.168.1.50")
    return "given on the page, it falls back to the old one"


def hotspot(box: Box) -> str:
    at_home(box)
    box.do("/ui/hotspot", on=True)
    shown = box.wait_until("network", lambda now: now["link"] == "hotspot", "the hotspot")["hotspot"]
    box.hears("10 dot 42 dot 0 dot 1")
    box.machine.run(f"/srv/radios.sh phone 2 {shown['name']} {shown['password']}")
    _fetch_from(box, 2, "10.42.0.1")
    box.do("/ui/hotspot", on=False)
    box.wait_until("network", lambda now: now["name"] == HOME_WIFI[0], "to be back at home")
    return "joined from another radio with the page's password; off again, the box goes home"


def shut_down(box: Box) -> str:
    box.start()
    box.do("/ui/shut-down")
    deadline_s = time.monotonic() + 600
    while box.machine.is_on and time.monotonic() < deadline_s:
        time.sleep(1)
    expect(
        "reboot: Power down" in (box.machine.folder / "console.log").read_text(errors="replace")[-200:],
        "power off",
    )
    return "the machine switches itself off"


def wifi_by_file(box: Box) -> str:
    if box.machine.is_on:
        shut_down(box)
    name, password = GRANS_WIFI
    text = box.read_card("dicecam.txt").replace("country =", "country = de")
    text = text.replace("wifi_name =", f"wifi_name = {name}").replace(
        "wifi_password =", f"wifi_password = {password}"
    )
    box.write_card("dicecam.txt", "\ufeff" + "\r\n".join(text.splitlines()))
    box.machine.switch_on()
    box.machine.run(f"systemctl start rehearsal-radios; /srv/radios.sh router 2 '{name}' '{password}'")
    box.start()
    box.wait_until("network", lambda now: now["name"] == name, f"to be on {name}")
    _fetch_from(box, 2, "192.168.2.50")
    expect("country DE" in box.machine.run("iw reg get"), "the country to be set")
    box.machine.wait_for(lambda: "dicecam joined" in box.read_card("dicecam.txt"), "a note in the file")
    with box.machine.disk.open("rb") as disk:
        expect(password.encode() not in disk.read(64 << 20), "no trace of the password on the boot partition")
    return "saved as Notepad does; the country is set and the password is wiped"


def at_home(box: Box) -> None:
    box.start()
    network = box.wait_until(
        "network", lambda now: now["link"] not in ("starting", "joining"), "a settled network"
    )
    if network["name"] != HOME_WIFI[0]:
        box.do("/ui/wifi", name=HOME_WIFI[0], password=HOME_WIFI[1], hidden=False)
        box.wait_until("network", lambda now: now["name"] == HOME_WIFI[0], "to be at home")


def _fetch_from(box: Box, radio: int, address: str) -> None:
    for port in ("", ":8080"):
        page = box.machine.run(
            f"ip netns exec radio{radio} busybox wget -qO- -T 30 http://{address}{port}/api/state"
        )
        expect('"scores"' in page, f"the scoreboard at {address}{port}")
