"""Twice the input takes about twice the work. Work is counted in calls, so the machine's load does not matter."""

import sys

import numpy as np
import pytest

from approxlab.lessons.reading import read
from approxlab.reading import interpretations, read_formula
from approxlab.rigorous.singularities.isolation import isolate_singularities
from lesson_files import lesson


def calls_in(function, *arguments):
    count, outer = 0, sys.getprofile()

    def note(frame, event, argument):
        nonlocal count
        count += event in ("call", "c_call")

    sys.setprofile(note)
    try:
        function(*arguments)
    finally:
        sys.setprofile(outer)
    return count


def kinks(term, count):
    return "+".join(term.format(f"{k / count:.4f}") for k in range(1, count))


@pytest.mark.parametrize("line", ["$$", "$$x", "$$x$$ y", r"\[", r"\begin{a}", "a\n\\[", "[a](term:b%d)"])
def test_a_long_lesson(line):
    def work(count):
        text = lesson("\n".join(line.replace("%d", str(k)) for k in range(count)))
        return calls_in(read, "a.md", "a", text, {}, str)

    work(1)  # The first reading fills caches.
    assert work(200) < 2.2 * work(100)


@pytest.mark.parametrize("term", ["abs(x-{})", "|x-{}|"])
def test_reading_a_long_sum(term):
    assert calls_in(interpretations, kinks(term, 200)) < 2.1 * calls_in(interpretations, kinks(term, 100))


def test_finding_the_kinks_of_a_long_sum():
    few, many = (read_formula(f"sin(({kinks('abs(x-{})', count)})/9)") for count in (50, 100))
    assert calls_in(isolate_singularities, many, 0, 1) < 2.1 * calls_in(isolate_singularities, few, 0, 1)
    found = isolate_singularities(many, 0, 1)
    assert found.centre.tolist() == [float(f"{k / 100:.4f}") for k in range(1, 100)]
    assert np.all(found.narrow(1))
