"""The calibration file: kept whole, and never believed when it is not."""

import json
import os
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from calibration import file
from calibration.camera import CameraSettings
from calibration.change import RigCheck
from calibration.errors import CalibrationError
from calibration.faces import Face
from calibration.file import Calibration, DamagedFileError
from pi.errors import DicecamError
from pi.language.calibration import worded_errors
from tests.support.rigs import laid
from vision.simulator import ODD_STYLES, Rig, SimTable

SAMPLE = Path(__file__).with_name("calibration-1.json")


@pytest.fixture
def data(tmp_path):
    shutil.copy(SAMPLE, tmp_path / file.FILE_NAME)
    return tmp_path


def test_a_version_1_file_still_fits_its_rig_and_knows_its_dice(data):
    stored = file.load(data)
    image, (die,) = laid(SimTable(Rig(fill=0.8), ODD_STYLES["numerals"], seed=9), [4])
    assert RigCheck(stored.profile).change(image) is None
    assert stored.profile.camera == CameraSettings(10_000, 2.5, (1.8, 1.5), 3.1)
    assert stored.profile.area.shape == "drawn"
    assert stored.templates.classify(Face.of(image, die)).value == 4
    assert len(stored.templates.disputed) == 1


def test_a_stored_area_with_no_profile_still_opens(tmp_path):
    shutil.copy(SAMPLE.with_name("calibration-1-drawn.json"), tmp_path / file.FILE_NAME)
    stored = file.load(tmp_path)
    assert (stored.profile, stored.drawn_for((320, 240))) == (None, None)
    assert stored.drawn_for((640, 480)).outline == ((10, 10), (600, 10), (300, 400))


def test_what_is_saved_comes_back_and_the_group_may_read_it(data):
    before = file.load(data)
    file.save(data / "new", replace(before, profile=replace(before.profile, noise=3.5)))
    after = file.load(data / "new")
    assert (after.profile.noise, after.profile.geometry, after.profile.area) == (
        3.5,
        before.profile.geometry,
        before.profile.area,
    )
    assert [e.patch.tolist() for e in after.templates.accepted] == [
        e.patch.tolist() for e in before.templates.accepted
    ]
    assert (data / "new" / file.FILE_NAME).stat().st_mode & 0o777 == 0o660


@pytest.mark.parametrize(
    "text", [b"", b"[]", b"null", b"{}", b"\xff\xfe\x00", b"[" * 100_000, b'{"format": 3}']
)
def test_nonsense_is_damage(tmp_path, text):
    (tmp_path / file.FILE_NAME).write_bytes(text)
    with pytest.raises(DamagedFileError, match="damaged_file"):
        file.load(tmp_path)


@settings(max_examples=60)
@given(st.integers(60, 2500), st.sampled_from(b'7a,"\0'), st.booleans())
def test_a_changed_byte_or_a_cut_is_noticed(tmp_path_factory, place, byte, cut):
    folder, text = tmp_path_factory.mktemp("damaged"), bytearray(SAMPLE.read_bytes())
    if text[place] == byte or text[place - 8 : place].isdigit():
        return  # the same file, or a digit too fine for a float to hold
    text[place] = byte
    (folder / file.FILE_NAME).write_bytes(text[:place] if cut else text)
    with pytest.raises(DamagedFileError):
        file.load(folder)


@pytest.mark.parametrize(
    ("part", "key", "wrong"),
    [
        ("setup", "die_px", "wide"),
        ("setup", "die_px", -3),
        ("setup", "backdrop", ""),
        ("examples", "value", 7),
    ],
)
def test_impossible_content_is_damage_even_with_the_right_checksum(data, part, key, wrong):
    document = json.loads(SAMPLE.read_text())
    content = document["content"]
    (content[part] if part == "setup" else content[part][0])[key] = wrong
    (data / file.FILE_NAME).write_text(json.dumps(document | {"checksum": file._checksum(content)}))
    with pytest.raises(DamagedFileError):
        file.load(data)


def test_a_file_saved_again_by_notepad_still_opens(data):
    path = data / file.FILE_NAME
    path.write_text(json.dumps(json.loads(path.read_text()), indent=2), encoding="utf-8-sig", newline="\r\n")
    assert file.load(data).profile.throws == 4


def test_a_newer_file_is_refused_and_never_overwritten(data):
    path = data / file.FILE_NAME
    path.write_text(newer := path.read_text().replace('"version": 1', '"version": 2'))
    with pytest.raises(CalibrationError, match="newer_file"):
        file.save(data, Calibration())
    assert path.read_text() == newer


def test_a_full_disk_keeps_the_old_file_and_leaves_no_litter(data, monkeypatch):
    def full(_handle):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(DicecamError, match="No space left"), worded_errors():
        file.save(data, Calibration())
    assert [path.read_bytes() for path in data.iterdir()] == [SAMPLE.read_bytes()]
