"""A folder of lessons."""

import tomllib
from functools import cache
from pathlib import Path

from approxlab.lessons.format import Lessons
from approxlab.lessons.reading import read_lesson

OURS = Path(__file__).parent


@cache
def lessons() -> Lessons:
    shared = OURS / "glossary.toml"
    glossary = tomllib.loads(shared.read_text("utf-8")) if shared.exists() else {}
    files = sorted(OURS.glob("*.md"))
    return Lessons(lessons=[read_lesson(f.stem.partition("-")[2], f.read_text("utf-8"), glossary) for f in files])
