"""The papers' own data, which is under the GPL and so lies beside the checkout, not in it."""

from pathlib import Path

import pytest

DATA = Path(__file__).parents[2] / "shared" / "data"

needs_reference_data = pytest.mark.skipif(
    not DATA.is_dir(), reason="the papers' data is not in ../shared/data"
)
