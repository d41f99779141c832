import zipfile

import pytest

from daxlab.analysis.reporting.record import read_record


@pytest.mark.parametrize("folder", ["study/", "data\\study\\"])
def test_the_record_is_that_of_the_export_at_the_top_of_the_zip(tmp_path, folder):
    with zipfile.ZipFile(tmp_path / "data.zip", "w") as archive:
        archive.writestr(f"{folder}history.json", '{"erased": 2}')
        archive.writestr("data/old/study/history.json", '{"erased": 1}')
    assert read_record(tmp_path / "data.zip").history.erased == 2
