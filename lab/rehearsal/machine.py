"""A computer in qemu: its power, a root shell through qemu's guest agent, and one forwarded port."""

import base64
import itertools
import json
import socket
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

PATIENCE_S = 1800.0  # Emulation on a busy computer is very slow, and only a failure ever waits this long.
KERNEL_OPTIONS = (
    "root=/dev/vda2 ro console=ttyS0 quiet systemd.show_status=1 net.ifnames=0 "
    # These save emulation. With libraries at random addresses, qemu translates them for each program.
    "norandmaps nokaslr mitigations=off cryptomgr.notests=1 init_on_alloc=0 audit=0 lsm=capability "
    "8250.nr_uarts=1 udev.children_max=1 initcall_blacklist=init_kprobe_trace,tracer_init_tracefs"
)
T = TypeVar("T")


class SceneFailedError(Exception):
    """The box did not do what a scene expects of it."""


def expect(holds: object, what: str) -> None:
    if not holds:
        raise SceneFailedError(f"expected {what}")


class Machine:
    def __init__(self, folder: Path, disk: Path) -> None:
        self.folder, self.disk = folder, disk
        self.sound = folder / "speaker.wav"
        self.port = 0
        self.switched_on_s = 0.0
        self._qemu: subprocess.Popen[bytes] | None = None
        self._calls = itertools.count(1)

    @property
    def is_on(self) -> bool:
        return self._qemu is not None and self._qemu.poll() is None

    def switch_on(self) -> None:
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        with (self.folder / "console.log").open("ab") as console:
            self._qemu = subprocess.Popen(
                self._command(), cwd=self.folder, stdin=subprocess.DEVNULL, stdout=console, stderr=console
            )
        self.switched_on_s = time.monotonic()

    def cut_power(self) -> None:
        """All that the machine's kernel has not yet written to its disk is lost."""
        if self._qemu:
            self._qemu.kill()
            self._qemu.wait()

    def run(self, script: str, given: bytes = b"") -> str:
        """Run a shell script as root, with `given` as its input. It must succeed."""
        arguments = {"path": "/bin/sh", "arg": ["-ec", script], "capture-output": True}
        process = self._ask(
            "guest-exec", arguments | {"input-data": base64.b64encode(given + b"\n").decode()}
        )

        def ended() -> Any:
            status = self._ask("guest-exec-status", process)
            return status if status["exited"] else None

        status = self.wait_for(ended, f"the end of: {script}", every_s=0.5)
        output, errors = (
            base64.b64decode(status.get(name, "")).decode() for name in ("out-data", "err-data")
        )
        expect(status.get("exitcode") == 0, f"success from: {script}\n{output}{errors}")
        return output.strip()

    def wait_for(self, look: Callable[[], T | None], what: str, every_s: float = 2.0) -> T:
        deadline_s = time.monotonic() + PATIENCE_S
        while not (seen := look()):
            expect(self.is_on and time.monotonic() < deadline_s, what)
            time.sleep(every_s)
        return seen

    def _ask(self, command: str, arguments: dict[str, Any]) -> Any:
        """Before the agent has started, the request waits in qemu."""
        self.wait_for((self.folder / "agent").exists, "qemu to start", every_s=0.2)
        call = next(self._calls)
        with socket.socket(socket.AF_UNIX) as agent, agent.makefile("rb") as lines:
            agent.settimeout(PATIENCE_S)
            self.wait_for(lambda: agent.connect_ex(str(self.folder / "agent")) == 0, "qemu to listen", 0.2)
            agent.sendall(
                json.dumps({"execute": command, "arguments": arguments, "id": call}).encode() + b"\n"
            )
            for answer in map(json.loads, lines):
                if answer.get("id") == call:
                    expect("return" in answer, f"the agent to do {command}, but it said {answer}")
                    return answer["return"]
        raise SceneFailedError("the machine went off")

    def _command(self) -> list[str]:
        options = [
            ("-machine", "q35,sata=off,smbus=off"),
            ("-accel", "tcg"),
            ("-cpu", "Nehalem"),  # Newer vector instructions are slower to emulate than to do without.
            # While the machine is busy, its clock counts a nanosecond for each instruction. Its watchdog and
            # time-outs then behave as on a slow computer, however busy the one that emulates it is.
            ("-icount", "shift=0,sleep=on"),
            ("-m", "1024"),
            ("-kernel", "kernel"),
            ("-initrd", "initramfs.cpio"),
            ("-append", KERNEL_OPTIONS),
            ("-drive", f"file={self.disk.name},format=raw,if=virtio"),
            # With restrict, nothing leaves qemu but the answers on the forwarded port.
            ("-netdev", f"user,id=port,restrict=on,ipv6=off,hostfwd=tcp:127.0.0.1:{self.port}-10.0.2.15:80"),
            ("-device", "virtio-net-pci,netdev=port,romfile="),
            ("-audiodev", f"wav,id=speaker,path={self.sound.name},out.frequency=16000,out.channels=1"),
            ("-device", "qemu-xhci"),
            ("-device", "usb-audio,audiodev=speaker"),
            ("-chardev", "socket,id=agent,path=agent,server=on,wait=off"),
            ("-device", "virtio-serial"),
            ("-device", "virtserialport,chardev=agent,name=org.qemu.guest_agent.0"),
            ("-device", "virtio-rng-pci"),
            ("-serial", "stdio"),
            ("-display", "none"),
        ]
        return ["qemu-system-x86_64", "-nodefaults", "-no-reboot", *itertools.chain(*options)]
