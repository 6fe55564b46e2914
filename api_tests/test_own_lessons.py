"""A lecturer's folder on a real server, and that the page asks for what the cache is warmed with."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

from approxlab.lessons import lessons, read_lesson
from approxlab.lessons.page import SETTING_TYPES
from approxlab.operations.catalog import catalog
from approxlab.web.routes import computed
from approxlab.web.warming import calls_for
from benchmarks.harness import serving

LESSON = '# Mine\n\n## One\n\n```toml\nrequest = { target = "x" }\n```\n\nFirst ![a](figures/a b.svg)\n'
SVG = '<svg xmlns="http://www.w3.org/2000/svg"><script>document.title = "ran"</script></svg>'
FRONTEND = (Path(__file__).parents[1] / "frontend/js").as_uri()


def test_a_folder_is_served_and_follows_edits(tmp_path):
    (folder := tmp_path / "lessons/figures").mkdir(parents=True)
    mine, picture = folder.parent / "mine.md", folder / "a b.svg"
    mine.write_text(LESSON)
    (folder.parent / "broken.md").write_text(LESSON.replace("}", ""))
    (folder / "unused.svg").write_text(SVG)
    with serving(lessons=folder.parent) as server:

        def served():
            reply = server.api.get("lessons").json()
            return reply["lessons"][len(lessons().lessons) :], {fault["file"] for fault in reply["faults"]}

        assert served()[1] == {"broken.md", "mine.md"}
        picture.write_text(SVG)
        (lesson,), faulty = served()
        assert faulty == {"broken.md"}
        address = "lessons/mine/images/figures/a%20b.svg"
        assert f'src="api/v1/{address}"' in lesson["steps"][0]["html"]
        image = server.api.get(address)
        assert (image.text, image.headers["content-type"]) == (SVG, "image/svg+xml")
        assert "sandbox" in image.headers["content-security-policy"]
        for path in ("mine.md", "figures/unused.svg", "figures/%2e%2e/mine.md"):
            assert server.api.get(f"lessons/mine/images/{path}").status_code == 404
        picture.symlink_to(picture.rename(tmp_path / "outside.svg"))
        assert server.api.get(address).status_code == 404
        mine.write_text(LESSON.replace("First", "Later"))
        assert "Later" in served()[0][0]["steps"][0]["html"]
        shutil.rmtree(folder.parent)
        assert served() == ([], {"lessons"})


PAGE = f"""
import {{ readFileSync }} from "node:fs";
const {{ catalog, steps }} = JSON.parse(readFileSync(0, "utf8"));
const calls = [];
globalThis.location = {{ href: "http://page.invalid/" }};
globalThis.fetch = async (address, {{ body }}) => {{
  calls.push([address.split("/").at(-1), JSON.parse(body)]);
  return Response.json({{ points: [], network: {{}}, errors: {{}}, details: {{}} }});
}};
const load = (name) => import(`{FRONTEND}/${{name}}.js`);
(await load("experiment/catalog")).setCatalog(catalog);
const {{ callFor, stateOf }} = await load("experiment/requests");
const {{ firstShown }} = await load("experiment/effort");
const {{ pinnedStates }} = await load("error-curve/pins");
const {{ fetchPoints }} = await load("error-curve/points");
for (const {{ request, solution, page, curve }} of steps) {{
  const [own, solved] = [request, solution ?? request].map((each) => ({{ ...stateOf(each), ...page }}));
  for (const state of [own, solved]) calls.push(callFor(state), callFor(firstShown(state)));
  for (const state of curve ? [own, ...pinnedStates(own, own.pins)] : [])
    for await (const _ of fetchPoints(state, new AbortController().signal));
}}
console.log(JSON.stringify({{ calls, defaults: (await load("state/settings")).DEFAULTS }}));
"""
UNUSUAL = [
    'request = { target = "x y", method = "train" }\npage = { against = "depth", view = "follow" }\ncurve = true',
    'request = { target = { formula = "x y z", domain = [[0, 1.0], [2, 2], [-1, 3]] }, activation = "tanh" }',
    'request = { target = "x1 + x2 x3", method = "random", seed = 3, view = { axes = [0, 2] } }\ncurve = true',
    'request = { target = { preset = "runge", samples = 20, noise = 0.1, seed = 4 }, norm = "l2" }\ncurve = true',
    "request = { target = { points = { x = [[0, 1], [1, 0], [1, 1]], y = [1, 2, 3] } }, width = 2 }",
    'request = { target = "x^2", activation = { formula = "atan(x)" }, epsilon = 0.1 }\npage = { beyond = true }',
    'request = { target = "x" }\npage = { hand = { activation = "relu", w = [1], b = [0], a = [1.5], c = 0 } }',
]


@pytest.fixture(scope="module")
def all_lessons():
    unusual = read_lesson("unusual", "# Unusual\n" + "".join(f"## Step\n```toml\n{each}\n```\n" for each in UNUSUAL))
    return [*lessons().lessons, unusual]


@pytest.fixture(scope="module")
def page(all_lessons):
    steps = [step.model_dump() for lesson in all_lessons for step in lesson.steps]
    given = json.dumps({"catalog": catalog().model_dump(mode="json"), "steps": steps})
    return json.loads(subprocess.check_output(["node", "--input-type=module", "-e", PAGE], input=given, text=True))


def test_all_that_the_page_sends_for_a_step_is_in_the_warmed_cache(all_lessons, page):
    routes = {route.path: route for route in computed.router.routes}

    def by_key(calls):
        return {routes[f"/{name}"].work_for(json.dumps(body).encode())[0]: body for name, body in calls}

    warmed = by_key(calls_for(all_lessons))
    assert [body for key, body in by_key(page["calls"]).items() if key not in warmed] == []


def test_a_lesson_may_set_all_of_the_pages_settings(page):
    assert page["defaults"].keys() - {"lesson", "step"} == SETTING_TYPES.keys()
