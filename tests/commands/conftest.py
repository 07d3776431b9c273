import pytest

from databases import Postgres, Sqlite
from harness import Riffle


@pytest.fixture
def riffle(tmp_path):
    return Riffle(tmp_path)


@pytest.fixture
def sqlite(tmp_path):
    return Sqlite(tmp_path)


@pytest.fixture
def postgres():
    return Postgres()


@pytest.fixture(params=["sqlite", "postgres"])
def database(request):
    return request.getfixturevalue(request.param)
