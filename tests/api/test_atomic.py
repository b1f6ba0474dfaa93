"""The one way in which dicecam replaces a file."""

import stat

import pytest

from dicecam.atomic import replacing


def test_a_failed_write_leaves_the_old_file_and_no_draft(tmp_path):
    path = tmp_path / "kept"
    path.write_text("old")
    with pytest.raises(OSError, match="full"), replacing(path) as draft:
        draft.write_text("half")
        raise OSError("full")
    assert {file.name: file.read_text() for file in tmp_path.iterdir()} == {"kept": "old"}


def test_two_writers_at_once_never_mix(tmp_path):
    path = tmp_path / "shared"
    with replacing(path) as slow:
        slow.write_text("the slow writer's")
        with replacing(path) as quick:
            quick.write_text("quick")
        assert path.read_text() == "quick"
    assert path.read_text() == "the slow writer's"


def test_a_private_file_is_private_before_anything_is_in_it(tmp_path):
    with replacing(tmp_path / "secret", mode=0o600) as draft:
        assert stat.S_IMODE(draft.stat().st_mode) == 0o600
