import pytest
from harness import Riffle

pytest.register_assert_rewrite("comparing")


@pytest.fixture
def riffle(tmp_path):
    return Riffle(tmp_path)
