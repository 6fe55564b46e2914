"""A class for Locust. `benchmarks.load` runs it."""

import os
import random
import time
from itertools import count
from typing import Any

from locust import FastHttpUser, task

PACE = 2.5
STEP_SECONDS = 10
SMOOTH_SHARE = float(os.environ.get("SMOOTH_SHARE", 0))
DRAGGING_SHARE = float(os.environ.get("DRAGGING_SHARE", 0))
numbers = count()
start = time.monotonic()


def own_formula(luck: random.Random) -> str:
    a, b, c = (round(luck.uniform(*between), 4) for between in ((2, 25), (0.5, 4), (0.1, 0.9)))
    return luck.choice(
        [
            f"sin({a}x) + {b}x^2",
            f"exp(-{b}x) cos({a}x)",
            f"1/(1 + {a}(x - {c})^2)",
            f"|x - {c}| + sin({b}x)",
            f"sqrt(x + {c}) ln(1 + {a}x)",
            f"tanh({a}(x - {c}))",
        ]
    )


class Student(FastHttpUser):  # type: ignore[misc]
    lesson: list[dict[str, Any]] | None = None

    def on_start(self) -> None:
        self.number = next(numbers)
        self.luck = random.Random(self.number)
        self.activation = "tanh" if self.luck.random() < SMOOTH_SHARE else "relu"
        if Student.lesson is None:
            Student.lesson = self.client.get("/api/v1/lessons").json()["lessons"][0]["steps"]
        # Locust starts users in batches. Real students are not in step with one another.
        self.due = time.monotonic() + self.luck.uniform(0, PACE)
        self.wait()

    def wait_time(self) -> float:
        wait = max(0.0, self.due - time.monotonic())
        self.due = time.monotonic() + wait + PACE
        return wait

    @task  # type: ignore[untyped-decorator]
    def fit(self) -> None:
        name, body = ("lesson", self._following()) if self.number % 5 else ("own formula", self._own())
        with self.client.post("/api/v1/approximate", json=body, name=name, catch_response=True) as reply:
            if reply.status_code != 200:
                reply.failure(f"status {reply.status_code}")

    def _following(self) -> dict[str, Any]:
        """The step that the lecturer is on, at its own width unless the student has dragged that."""
        assert self.lesson
        request: dict[str, Any] = self.lesson[int((time.monotonic() - start) / STEP_SECONDS) % len(self.lesson)][
            "request"
        ]
        dragged = "width" in request and self.luck.random() < DRAGGING_SHARE
        return request | {"width": self.luck.randint(1, 32)} if dragged else request

    def _own(self) -> dict[str, Any]:
        """A formula that nobody has sent before, every time."""
        target = {"formula": own_formula(self.luck)}
        return {"target": target, "activation": self.activation, "width": self.luck.randint(1, 64)}
