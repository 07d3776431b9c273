import pytest

from harness import Riffle


@pytest.fixture
def riffle(tmp_path):
    return Riffle(tmp_path)
