"""Install dicecam outside the checkout, from a wheel and from git, and play a game with each.

python -m lab.benchmarks.installed [CLIP]

CLIP is a film of the worked example, in which Ann banks 29. Both installs take the last commit, and need a
package index.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

CHECKOUT = Path(__file__).resolve().parents[2]
CLIP = CHECKOUT.parent / "shared/clips/staged/dead-taken-out.mp4"
URL = f"git+{CHECKOUT.as_uri()}"


def run(*command: object, folder: Path) -> str:
    words = [str(word) for word in command]
    return subprocess.run(words, cwd=folder, check=True, stdout=subprocess.PIPE, text=True).stdout


def plays(what: object, name: str, clip: Path, folder: Path) -> bool:
    run(sys.executable, "-m", "venv", name, folder=folder)
    tools = folder / name / "bin"
    run(tools / "pip", "install", "--quiet", "--disable-pip-version-check", what, folder=folder)

    def end_of(*arguments: object) -> Any:
        return json.loads(run(tools / "dicecam", *arguments, "--json", folder=folder).splitlines()[-1])

    winners = end_of("demo")["winners"]
    print(f"{name}: the demo's winners are {winners}")
    if not clip.exists():
        print(f"{name}: skipped the film, as there is no {clip}")
        return bool(winners)
    scores = end_of("play", "drop-dead", "--players", "Ann,Ben", "--source", clip)["scores"]
    print(f"{name}: the film ends at {scores}")
    return bool(winners) and scores == {"Ann": 29, "Ben": 0}


def main() -> int:
    clip = Path(sys.argv[1]).resolve() if sys.argv[1:] else CLIP
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        run(sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", URL, folder=folder)
        (wheel,) = folder.glob("*.whl")
        results = [plays(wheel, "wheel", clip, folder), plays(URL, "git", clip, folder)]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
