"""Where the root side keeps its files."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from dicecam.atomic import replacing
from pi.system.admin import Network, Update


@dataclass(frozen=True)
class Places:
    shared: Path  # The service reads this folder. It is in memory.
    private: Path
    program: Path
    profiles: Path
    trial_profiles: Path  # NetworkManager reads these too, but they are gone after a power cut.
    boot_file: Path
    routes: Path

    @classmethod
    def under(cls, root: Path) -> "Places":
        return cls(
            shared=root / "run/dicecam-admin",
            private=root / "var/lib/dicecam-admin",
            program=root / "opt/dicecam",
            profiles=root / "etc/NetworkManager/system-connections",
            trial_profiles=root / "run/NetworkManager/system-connections",
            boot_file=root / "boot/firmware/dicecam.txt",
            routes=root / "proc/net/route",
        )

    def publish(self, name: str, state: Network | Update) -> None:
        with replacing(self.shared / name, mode=0o640, sync=False) as draft:
            draft.write_text(json.dumps(asdict(state)))


def write_private(path: Path, text: str) -> None:
    """Replace a file that only root may read, in a way that a power cut can't leave half done."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path, mode=0o600) as draft:
        draft.write_text(text, encoding="utf-8")
