"""The lessons: one Markdown file each, in the order of their names. `docs/teaching.md` gives the format."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from approxlab.present.typeset import as_html

Condition = tuple[str, Literal["<", ">", "="], str | int | float]

STEP = re.compile(r"(?P<title>.+)\n+(?:```toml\n(?P<settings>(?s:.*?))```\n)?(?P<text>(?s:.*))")
SLOT = re.compile(r"\{\{([\w.]+)\}\}")


class Step(BaseModel):
    model_config = ConfigDict(extra="forbid")

    title: str
    html: str = Field(description="An element with `data-path` stands for that number in the reply to `request`.")
    request: dict[str, Any] = Field(description="For `/approximate`.")
    page: dict[str, Any] = Field({}, description="Settings of the page that are not part of a request.")
    curve: bool = Field(False, description="Whether to show the error curve.")
    claims: list[Condition] = Field([], description="What the text says of the reply. Tests check them.")
    choices: list[str] = Field([], description="The possible answers, if the step asks for a prediction.")
    answer: int | None = None
    goal: list[Condition] = Field([], description="For a challenge: what the reply and the request must satisfy.")
    solution: dict[str, Any] | None = None


class Lesson(BaseModel):
    name: str
    title: str
    summary: str
    steps: list[Step]


class Lessons(BaseModel):
    lessons: list[Lesson]


@cache
def lessons() -> Lessons:
    sources = sorted(
        (file.name, file.read_text("utf-8")) for file in files(__name__).iterdir() if file.name.endswith(".md")
    )
    return Lessons(lessons=[read_lesson(name.removesuffix(".md").partition("-")[2], text) for name, text in sources])


def read_lesson(name: str, text: str) -> Lesson:
    head, *sections = text.split("\n## ")
    title, _, summary = head.removeprefix("# ").partition("\n")
    steps: list[Step] = []
    for section in sections:
        steps.append(_step(section, steps[-1].request if steps else {}))
    return Lesson(name=name, title=title, summary=" ".join(summary.split()), steps=steps)


def _step(section: str, last_request: dict[str, Any]) -> Step:
    parts = STEP.fullmatch(section)
    assert parts
    settings: dict[str, Any] = {"request": last_request} | tomllib.loads(parts["settings"] or "")
    if "goal" in settings:
        # A challenge is about its own target; an easier one does not count.
        target = settings["request"]["target"]
        settings["goal"] += [(f"request.target.{key}", "=", target[key]) for key in target if key != "domain"]
        same_method = "method" not in settings["solution"]
        settings["solution"] = (settings["request"] if same_method else {"target": target}) | settings["solution"]
    html = SLOT.sub(r'<span data-path="\1">…</span>', as_html(parts["text"]))
    return Step(title=parts["title"], html=html, **settings)
