"""A table whose loop is stepped by the test."""

import pytest

from tests.support.stepped import SteppedTable


@pytest.fixture
def sit_down(tmp_path):
    tables = []

    def sit_down(typed="", confirm=False, game="drop-dead", **rules):
        tables.append(SteppedTable(tmp_path, game, rules=rules, confirm=confirm))
        tables[-1].type(typed)
        return tables[-1]

    yield sit_down
    tables[-1].switch_off()
