"""Updates from the page: good, broken, and cut short. Each scene returns what it measured."""

from typing import Any

from lab.rehearsal.box import Box
from lab.rehearsal.machine import expect
from lab.rehearsal.play_scenes import expect_points
from lab.rehearsal.props import SOURCE, THROWS

HARMLESS = "echo >>README.md"
# This version passes the installer's test. As a service, it leaves the games in a format that the old version
# refuses, as a migration would, and then it fails.
BROKEN = """cat >>pi/cli/serve.py <<EOF
if "NOTIFY_SOCKET" in __import__("os").environ:
    __import__("sqlite3").connect("games.db").execute("PRAGMA user_version = 9999")
    open("migrated", "w").close()
    __import__("time").sleep(10)
    raise SystemExit(1)
EOF"""


def good_update(box: Box) -> str:
    before = _start_update(box, HARMLESS)
    steps = []

    def ended(update: Any) -> bool:
        steps.append(update["step"])
        return bool(update["status"] != "running")

    update = box.wait_until("update", ended, "the update to end")
    expect(
        update["status"] == "updated" and update["installed"] != before, f"a new version, but got {update}"
    )
    expect("install" in steps, f"progress, but got {steps}")
    _expect_a_whole_box(box)
    return f"the page showed {', '.join(filter(None, dict.fromkeys(steps)))}; the game goes on"


def broken_update(box: Box) -> str:
    before = _start_update(box, BROKEN)
    _expect_the_old_version(box, before, "failed")
    box.machine.run("rm /var/lib/dicecam/migrated")
    return "it changed the database and then failed to start; the old version has the game"


def cuts_in_an_update(box: Box) -> str:
    """One comes while the new version is half built, and one after the switch, before it is ready."""
    installing = (
        "test -d /opt/dicecam/download -a $(ls -d /opt/dicecam/release-*/lib/*/*/aiohttp | wc -l) = 2"
    )
    for change, moment in ((HARMLESS, installing), (BROKEN, "rm /var/lib/dicecam/migrated && sync")):
        before = _start_update(box, change)
        box.machine.run(f"until {moment}; do sleep 1; done")
        box.machine.cut_power()
        box.start()
        _expect_the_old_version(box, before, "interrupted")
    return "2 cuts, before and after the switch; the old version has the game"


def _start_update(box: Box, change: str) -> str:
    """Publish this commit with a `change`, and ask for it in mid-game. Returns the old version."""
    box.start()
    box.do("/api/games", game="drop-dead", players=["Ann", "Ben"])
    box.do("/api/moves", move="roll", values=THROWS[0])
    box.machine.run(f"""cd {SOURCE}; git reset -q --hard @{{upstream}}
{change}
git -c user.name=rehearsal -c user.email=rehearsal@localhost commit -qam "Change something"; sync""")
    box.wait_until("network", lambda now: now["link"] != "joining", "the root side to be free")
    before: str = box.about("update")["installed"]
    box.do("/ui/update")
    return before


def _expect_the_old_version(box: Box, before: str, status: str) -> None:
    update = box.wait_until("update", lambda now: now["status"] != "running" and now["installed"], "a result")
    expect(
        (update["status"], update["installed"]) == (status, before),
        f"{status} and {before}, but got {update}",
    )
    _expect_a_whole_box(box)


def _expect_a_whole_box(box: Box) -> None:
    expect_points(box, sum(THROWS[0]))
    box.machine.run("while systemctl is-active dicecam-update | grep -q activating; do sleep 1; done")
    box.machine.run("systemctl is-active dicecam-admin; test ! -L /opt/dicecam/previous")
