"""The warning `inconsistent` means a fault in approxlab, so it fails whichever test provoked it."""

import pytest

from approxlab.refusal import Notice

make_notice = Notice.__init__


def make_notice_or_fail(notice, code, message):
    if code == "inconsistent":
        pytest.fail(f"A reply failed its final check. {message}")
    make_notice(notice, code, message)


@pytest.fixture(scope="session", autouse=True)
def inconsistency_fails():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Notice, "__init__", make_notice_or_fail)
        yield


@pytest.fixture
def inconsistency_expected(monkeypatch):
    monkeypatch.setattr(Notice, "__init__", make_notice)
