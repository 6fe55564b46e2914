"""With `--skip-missing`, a test that needs a program which is not installed is left out. Otherwise it fails."""

from collections import Counter

import pytest

# The tests run these programs. Each has the way to get it, on Debian and on macOS.
PROGRAMS = {
    "chromium": "run `.venv/bin/playwright install chromium`, or set CHROMIUM to the path of your own",
    "firefox": "run `apt-get install firefox-esr`, or set FIREFOX to the path of your own",
    "nginx": "run `apt-get install nginx-light` or `brew install nginx`",
    "gcc": "run `apt-get install gcc libc6-dev` or `xcode-select --install`",
    "node": "run `apt-get install npm` or `brew install node`",
    "octave-cli": "run `apt-get install octave` or `brew install octave`",
    "soffice": "run `apt-get install libreoffice-calc-nogui` or `brew install libreoffice`",
}
# The tests of PyTorch skip themselves without it, because it is an optional package.
REMEDIES = PROGRAMS | {"torch": "run `make .venv/torch`"}


def pytest_addoption(parser):
    parser.addoption("--skip-missing", action="store_true", help="leave out the tests whose program is not installed")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    report = yield
    if item.config.getoption("skip_missing") and call.excinfo and call.excinfo.errisinstance(FileNotFoundError):
        missing = str(call.excinfo.value.filename)
        if (program := "node" if "node_modules" in missing else missing) in PROGRAMS:
            report.outcome = "skipped"
            report.longrepr = (str(item.path), item.location[1], f"{program!r} is not installed")
    return report


def pytest_terminal_summary(terminalreporter):
    reasons = [report.longrepr[2] for report in terminalreporter.stats.get("skipped", [])]
    for name, count in Counter(name for reason in reasons for name in REMEDIES if repr(name) in reason).items():
        terminalreporter.write_line(
            f"Tests left out without {name}: {count}. To get it, {REMEDIES[name]}.", yellow=True
        )
