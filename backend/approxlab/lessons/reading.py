"""From a lesson's text to a `Lesson`."""

import re
import tomllib
from collections.abc import Mapping
from typing import Any

from approxlab.lessons.format import Fold, Lesson, Step
from approxlab.lessons.markup import Typesetter

PART = re.compile(r"(?P<before>(?s:.*?))(?:```toml\n(?P<settings>(?s:.*?))```\n?(?P<after>(?s:.*)))?")


def read_lesson(name: str, text: str, glossary: Mapping[str, str] | None = None) -> Lesson:
    head, *sections = text.split("\n## ")
    title, summary, settings = _parts(head.removeprefix("# "))
    typesetter = Typesetter(dict(glossary or {}) | settings.get("terms", {}))
    steps: list[Step] = []
    for section in sections:
        steps.append(_step(section, steps[-1].request if steps else {}, typesetter))
    return Lesson(
        name=name,
        title=title,
        summary=" ".join(summary.split()),
        needs=settings.get("needs", ""),
        terms=typesetter.terms,
        solutions_withheld=settings.get("withhold_solutions", False),
        steps=steps,
    )


def _parts(section: str) -> tuple[str, str, dict[str, Any]]:
    title, _, rest = section.partition("\n")
    parts = PART.fullmatch(rest)
    assert parts
    return title, parts["before"] + (parts["after"] or ""), tomllib.loads(parts["settings"] or "")


def _step(section: str, last_request: dict[str, Any], typesetter: Typesetter) -> Step:
    title, text, given = _parts(section)
    settings = {"request": last_request, "id": "-".join(re.findall(r"\w+", title.lower()))} | given
    if "goal" in settings:
        target, changes = settings["request"]["target"], settings["solution"]
        settings.setdefault("controls", [each for key in changes for each in _controls(key, changes[key])])
        # A challenge is about its own target; an easier one does not count.
        goal = settings["goal"] + [(f"request.target.{key}", "=", target[key]) for key in target if key != "domain"]
        settings["goal"] = [each[:3] for each in goal]
        settings["goal_labels"] = ["".join(each[3:]) for each in goal]
        settings["solution"] = ({"target": target} if "method" in changes else settings["request"]) | changes
    settings["why"] = typesetter.html(settings.get("why", ""))
    settings["explanations"] = [typesetter.html(each) for each in settings.get("explanations", [])]
    short, *rest = text.split("\n### ")
    folds = [Fold(title=each.partition("\n")[0], html=typesetter.html(each.partition("\n")[2])) for each in rest]
    return Step(title=title, html=typesetter.html(short), folds=folds, **settings)


def _controls(key: str, value: Any) -> list[str]:
    return [f"options.{name}" for name in value] if key == "options" else [key]
