"""Games, and what can go wrong in them. Each scene returns what it measured."""

import contextlib
import random
import threading
from collections.abc import Iterator
from typing import Any

import numpy as np

from lab.rehearsal.box import Box
from lab.rehearsal.machine import Machine, expect
from lab.rehearsal.props import THROWS, fresh_copy

CUTS_IN_PLAY = 5
# At first boot the power is cut when each of these holds: the system is starting its services, the root side
# has made up the hotspot's password, and the service has just made its database.
FIRST_BOOT_MOMENTS = (
    "true",
    "test -e /etc/NetworkManager/system-connections/dicecam-hotspot.nmconnection",
    "test -e /var/lib/dicecam/games.db",
)


def game(box: Box) -> str:
    _new_game(box, target=30)
    with box.events() as events:
        for number in range(len(THROWS)):
            _throw(box, events, number)
            _clear(box, number)
    state = box.do("/api/moves", move="stop")
    expect(
        (state["scores"], state["winners"]) == ({"Ann": 35, "Ben": 0}, ["Ann"]), f"Ann to win on 35: {state}"
    )
    return "two throws and Stop: Ann wins on 35"


def spoken_call(box: Box) -> str:
    _new_game(box, target=500)
    box.machine.run("while pgrep espeak-ng; do sleep 1; done; sleep 1")
    before = box.machine.sound.stat().st_size // 2 * 2
    box.do("/api/moves", move="roll", values=[6, 6, 6, 6, 3])
    box.hears("27")

    def loud_s() -> float:
        samples = np.fromfile(box.machine.sound, np.int16, offset=max(before, 44))
        return float(np.count_nonzero(abs(samples) > 500)) / 16000

    box.machine.wait_for(lambda: loud_s() > 0.05, "sound from the speaker")
    return '"27" comes out of a USB speaker'


def hung_loop(box: Box) -> str:
    """The whole process is frozen. To the watchdog, that is the same as a loop that does not turn."""
    _new_game(box, target=500)
    box.do("/api/moves", move="roll", values=THROWS[0])
    process = box.service("MainPID")
    box.machine.run(f"kill -STOP {process}")
    box.machine.wait_for(lambda: box.service("MainPID") not in (process, "0"), "a new process", every_s=5)
    box.start()
    box.machine.run("journalctl --boot --unit dicecam | grep 'Watchdog timeout'")
    expect(box.state()["turn_total"] == 15, "the game to go on")
    return "the watchdog restarts it, and the game goes on"


def lost_camera(box: Box) -> str:
    _new_game(box, target=500)
    process = box.service("MainPID")
    box.cue("unplugged")
    box.machine.wait_for(lambda: "camera" in box.state()["faults"], "a fault")
    box.machine.run("sleep 100")  # By now a camera that had hung would have caused a restart.
    box.film("empty")
    box.machine.wait_for(lambda: not box.state()["faults"], "the fault to end")
    with box.events() as events:
        _throw(box, events, 0)
    _clear(box, 0)
    expect(box.service("MainPID") == process, "no restart")
    return "a fault for 100 s with no restart, and then a throw is scored"


def cuts_in_play(box: Box) -> str:
    """The first cut comes the moment that a throw is announced, and the others in a stream of typed rolls."""
    _new_game(box, target=100_000)
    with box.events() as events:
        _throw(box, events, 0)
        box.machine.cut_power()
    announced, moves = sum(THROWS[0]), 1
    expect_points(box, announced)
    chance = random.Random(1)
    for _ in range(CUTS_IN_PLAY - 1):
        box.do("/api/moves", move="roll", values=[1] * 5)
        announced, moves = box.state()["turn_total"], moves + 1
        threading.Timer(chance.uniform(2, 8), box.machine.cut_power).start()
        while (answer := box.call("/api/moves", {"move": "roll", "values": [1] * 5}, box.token()))[0] == 200:
            announced, moves = answer[1]["turn_total"], moves + 1
        expect(answer[0] == 0, f"only the cut to end the rolls, but got {answer}")
        box.machine.cut_power()
        expect_points(box, announced, announced + 5)  # One more roll may have been saved and not yet told.
    return f"{CUTS_IN_PLAY} cuts, and none of {moves} announced moves lost"


def cuts_at_first_boot(box: Box) -> str:
    """This needs a card that has never been booted, so the usual machine is switched off meanwhile."""
    folder = box.machine.folder
    box.machine.cut_power()
    new = Box(Machine(folder, fresh_copy(folder, "second.img")))
    with contextlib.ExitStack() as stack:
        stack.callback(new.machine.disk.unlink)
        stack.callback(new.machine.cut_power)
        for moment in FIRST_BOOT_MOMENTS:
            new.machine.switch_on()
            new.machine.run(f"until {moment}; do sleep 0.1; done")
            new.machine.cut_power()
        _new_game(new, target=500)
        new.wait_until("network", lambda now: len(now["hotspot"]["password"]) == 12, "the root side to work")
        expect(not new.state()["faults"], "no fault")
    return f"{len(FIRST_BOOT_MOMENTS)} cuts, and then it pairs and starts a game"


def expect_points(box: Box, *allowed: int) -> None:
    box.start()
    state = box.state()
    expect(
        state["turn_total"] in allowed and not state["faults"], f"{allowed[0]} points and no fault: {state}"
    )


def _new_game(box: Box, target: int) -> None:
    box.start()
    box.do("/api/games", game="drop-dead", players=["Ann", "Ben"], rules={"target": target})


def _throw(box: Box, events: Iterator[Any], number: int) -> None:
    box.wait_for_camera()
    box.film(f"throw-{number}")
    seen: dict[str, Any] = next((event for event in events if event.get("event") in ("roll", "question")), {})
    right = seen.get("event") == "roll" and sorted(seen["values"]) == sorted(THROWS[number])
    expect(right, f"a roll of {THROWS[number]}, but got {seen}")


def _clear(box: Box, number: int) -> None:
    box.film(f"clear-{number}")
    box.machine.run("sleep 6")
