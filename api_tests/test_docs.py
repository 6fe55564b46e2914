"""The examples in the README and the docs are run, and what they list is checked against the product."""

import json
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest

from approxlab.lessons import read_lesson
from approxlab.lessons.checking import faults_of_step
from approxlab.lessons.page import CONTROLS, PARTS
from approxlab.lessons.settings import StepSettings
from approxlab.limits import LIMITS
from approxlab.reading import read_formula
from approxlab.web.settings import Settings

ROOT = Path(__file__).parents[1]
PAGES = {path.name: path for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}


def found(pattern, page):
    matches = re.findall(pattern, PAGES[page].read_text(), re.MULTILINE)
    assert matches
    return matches


@pytest.mark.parametrize("page", ["README.md", "api.md", "python.md"])
def test_python_examples_run_and_print_what_they_say(page, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for code in found(r"^```python\n((?s:.*?))^```", page):
        exec(code, {})
        assert capsys.readouterr().out.splitlines() == re.findall(r"print\(.*\)  # (.*)", code)


def test_the_curl_example_and_the_refusal_are_real(server):
    (command,) = found(r"^```sh\ncurl((?s:.*?))^```", "api.md")
    output = subprocess.check_output(["sh", "-c", "curl --noproxy '*'" + command.replace(":8000", f":{server.port}")])
    assert json.loads(output)["network"]["width"] == 16
    (refusal,) = found(r"^```json\n(.*)", "api.md")
    assert server.api.post("formula", json={"formula": "x + foo(x)"}).json() == json.loads(refusal)


def test_formulas_read_as_listed():
    for text, value in found(r"^\| [\w ]+ \| `(.+)` \| (-?\d+) \|$", "input.md"):
        assert read_formula(text)(np.array([2.0]))[0] == pytest.approx(int(value))


def test_limits_and_settings_are_as_listed():
    for name, value in found(r"^\| `(\w+)` \| ([\d,]+) \|", "api.md"):
        assert f"{getattr(LIMITS, name):,}" == value
    listed = {name.lower(): value for name, value in found(r"^\| `APPROXLAB_(\w+)` \| `?(.+?)`? \|", "deployment.md")}
    assert listed == {name: str(value or None) for name, value in vars(Settings()).items()}


def test_the_example_lesson_is_true():
    (text,) = found(r"^````markdown\n((?s:.*?))^````", "teaching.md")
    assert [list(faults_of_step(step)) for step in read_lesson("corners", text).steps] == [[], []]


def test_all_that_a_lesson_may_name_is_listed():
    for name in [*CONTROLS, *PARTS, *StepSettings.model_fields]:
        assert f"`{name}`" in PAGES["teaching.md"].read_text()


@pytest.mark.parametrize("page", PAGES.values(), ids=PAGES)
def test_links_lead_somewhere(page):
    for name, section in re.findall(r"\]\(([\w./-]+)(?:#([\w-]+))?\)", page.read_text()):
        assert (page.parent / name).exists()
        assert not section or f"# {section.replace('-', ' ')}\n" in (page.parent / name).read_text().lower()
