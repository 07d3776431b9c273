import pytest

pytest.register_assert_rewrite("injection", "jobs")

from databases import Postgres  # noqa: E402
from injection import Faulty  # noqa: E402


@pytest.fixture
def riffle(tmp_path):
    return Faulty(tmp_path)


@pytest.fixture
def postgres():
    return Postgres("riffle_faults")
