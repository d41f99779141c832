import json
import math

from click.testing import CliRunner

import daxlab
from daxlab.cli import main


def test_a_word_with_no_object_is_not_predicted_to_fail(tmp_path):
    order = tmp_path / "order.txt"
    order.write_text("1 2 3 | 1 3\n3 4 | 3 4\n4 1 2 | 4 1\n")
    result = CliRunner().invoke(main, ["predict", str(order), "--model", "co-occurrence", "--json"])
    printed = json.loads(result.stdout)
    assert printed["words"] == [1, 3, 4]
    assert "never shown: 2." in result.stderr
    first, untested, *rest = daxlab.predict(order, "co-occurrence")
    assert math.isnan(untested)
    assert [first, *rest] == printed["accuracy"]
