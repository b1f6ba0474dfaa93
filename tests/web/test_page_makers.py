"""Reporting a roll, and the TV view that other sites may frame."""

from pi.assembly.replay import replay
from pi.reports.file import load
from tests.support.live_throws import throw_at
from vision.simulator import Rig, SimTable


def test_a_report_made_on_the_page_replays(camera_table, visit, tmp_path):
    throw_at(camera_table, SimTable(Rig(fps=15)), [1, 3, 4, 6, 6])
    page = visit(camera_table)
    page.locator("button.thrown").first.click()
    page.get_by_role("button", name="Report this roll").click()
    sheet = page.get_by_role("dialog", name="Report this roll")
    for face in "13466":
        sheet.get_by_role("button", name=face, exact=True).click()
    with page.expect_download() as download:
        sheet.get_by_role("button", name="Save the report").click()
    download.value.save_as(tmp_path / "report.zip")
    result = replay(load(tmp_path / "report.zip"))
    assert (result.same, result.right, result.report.game["turn_total"]) == (True, True, 0)


def test_no_report_is_offered_for_a_roll_that_is_not_kept(table, visit):
    page = visit(table)
    with page.expect_response("**/ui/reports?*") as asked:
        page.get_by_role("button", name="by hand").click()
    assert asked.value.json() == {"kept": False}
    assert page.get_by_role("button", name="Report this roll").count() == 0


def test_the_tv_view_has_nothing_to_tap_and_can_be_transparent(table, visit):
    table.play("13466")
    page = visit(table, "tv?transparent#setup", size={"width": 1280, "height": 720})
    page.locator(".thrown").first.wait_for()
    assert page.locator(":is(a, button):visible").count() == 0
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgba(0, 0, 0, 0)"
