import pytest

from benchmarks.harness import chromium, serving


@pytest.fixture(scope="session")
def server():
    with serving() as running:
        yield running


@pytest.fixture
def api(server):
    return server.api


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched
