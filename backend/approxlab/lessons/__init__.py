"""The lessons: one Markdown file each, in the order of their names. `docs/teaching.md` gives the format."""

from approxlab.lessons.folder import lessons, read_lesson
from approxlab.lessons.format import Lesson, Lessons, Step

__all__ = ["Lesson", "Lessons", "Step", "lessons", "read_lesson"]
