"""A class for Locust. `benchmarks.load` runs it."""

import os
import random
import time
from itertools import count
from pathlib import Path
from typing import Any

import gevent
from locust import User, task

from benchmarks.browsing import Body, Page

PACE = 2.5
STEP_SECONDS = 10
SMOOTH_SHARE = float(os.environ.get("SMOOTH_SHARE", 0))
DRAGGING_SHARE = float(os.environ.get("DRAGGING_SHARE", 0))
HOGS = int(os.environ.get("HOGS", 0))
HOG_CONNECTIONS = 6  # As many as a browser opens.
HOG_PATIENCE = (0.1, 1.2, 20)  # Seconds: a held key, a drag, and a wait.
SECONDS = float(os.environ["SECONDS_OF_CLASS"])
numbers, hog_numbers = count(), count(1)
start = time.monotonic()
log = Path(os.environ["REQUEST_LOG"]).open("a", buffering=1)  # noqa: SIM115


def record(name: str, outcome: str, milliseconds: float) -> None:
    log.write(f"{name},{outcome},{milliseconds:.1f}\n")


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


def worst_request(luck: random.Random) -> tuple[str, Body | bytes]:
    """One of the costliest requests that the limits allow. No two are alike, so that no cache helps."""
    shift = round(luck.random(), 6)
    sincs = {"formula": f"\\sum_{{n=1}}^{{50}} sinc(x - n - {shift})", "domain": [[0, 50]]}
    sines = {"formula": "+".join(f"sin({n}x + {shift})/{n}" for n in range(1, 101))}
    wave, space = f"sin(9x + {shift})", {"formula": f"sin(x1 x2 + {shift}) + x3 x4^2"}
    match luck.randrange(8):
        case 0:
            return "approximate", {"target": sincs, "width": luck.randint(1, 64)}
        case 1:
            return "approximate", {"target": wave, "activation": sines, "width": 64}
        case 2:
            points = {"x": list(range(20_000)), "y": [round(luck.random(), 3) for _ in range(20_000)]}
            return "approximate", {"target": {"points": points, "as": "curve"}, "activation": "tanh", "width": 512}
        case 3:
            return "approximate", {"target": space, "activation": "tanh", "width": 64, "options": {"effort": "patient"}}
        case 4:
            return "approximate", {"target": f"sqrt(|{wave}|)", "activation": "tanh", "epsilon": 1e-7}
        case 5:
            return "train", {"target": wave, "width": 512, "options": {"steps": 14_000}}
        case 6:
            return "error-curve", {"target": sincs, "activation": "tanh", "widths": [16, 32, 64, 128]}
        case _:
            return "table", f"{shift},2.5,3.5,4.5,5.5\n".encode() * 100_000


class Student(User):  # type: ignore[misc]
    """Four in five follow the first lesson. The rest type a formula that nobody has sent before, every time."""

    steps: list[Body] | None = None
    methods: dict[str, Body]

    def on_start(self) -> None:
        self.number = next(numbers)
        self.luck = random.Random(self.number)
        self.activation = "tanh" if self.luck.random() < SMOOTH_SHARE else "relu"
        self.page = Page(self.host, record)
        if Student.steps is None:
            Student.methods = {method["name"]: method for method in self.page.get("catalog")["methods"]}
            Student.steps = self.page.get("lessons")["lessons"][0]["steps"]
        # Locust starts users in batches. Real students are not in step with one another.
        self.due = time.monotonic() + self.luck.uniform(0, PACE)
        self.wait()

    def on_stop(self) -> None:
        self.page.close()

    def wait_time(self) -> float:
        wait = max(0.0, self.due - time.monotonic())
        self.due = time.monotonic() + wait + PACE
        return wait

    @task  # type: ignore[untyped-decorator]
    def act(self) -> None:
        request, with_curve = self._following() if self.number % 5 else (self._own(), True)
        self.page.show(request, self.methods[request.get("method", "best")], with_curve)

    def _following(self) -> tuple[Body, bool]:
        """The step that the lecturer is on, at its own width unless the student has dragged that."""
        assert self.steps
        step: dict[str, Any] = self.steps[int((time.monotonic() - start) / STEP_SECONDS) % len(self.steps)]
        dragged = "width" in step["request"] and self.luck.random() < DRAGGING_SHARE
        return step["request"] | ({"width": self.luck.randint(1, 32)} if dragged else {}), step["curve"]

    def _own(self) -> Body:
        target = {"formula": own_formula(self.luck)}
        self.page.send("Formula", "formula", target)
        return {"target": target, "activation": self.activation, "width": self.luck.randint(1, 64)}


class Hog(User):  # type: ignore[misc]
    """Keeps all of a browser's connections busy with the worst requests, and abandons most of them."""

    abstract = not HOGS
    fixed_count = HOGS

    @task  # type: ignore[untyped-decorator]
    def hog(self) -> None:
        luck, page = random.Random(-next(hog_numbers)), Page(self.host, lambda *_: None)

        def keep_busy() -> None:
            while time.monotonic() < start + SECONDS:
                with gevent.Timeout(min(luck.choice(HOG_PATIENCE), start + SECONDS - time.monotonic()), False):
                    page.send("Hog", *worst_request(luck))
                gevent.sleep(HOG_PATIENCE[0])

        gevent.joinall([gevent.spawn(keep_busy) for _ in range(HOG_CONNECTIONS)])
        gevent.sleep(PACE)
