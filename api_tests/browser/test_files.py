"""The browser gets the page's own files, and none of those that only check it."""

import re
from pathlib import Path

FRONTEND = Path(__file__).parents[2] / "frontend"


def test_the_types_tests_and_tools_are_not_served(api, server):
    static = re.search(r'"(static/\w+)/', api.get(server.address).text)[1]
    unserved = [FRONTEND / "js/api/schema.d.ts", *FRONTEND.glob("tests/*"), *FRONTEND.glob("tools/*")]
    for path, status in {FRONTEND / "js/api/client.js": 200, **dict.fromkeys(unserved, 404)}.items():
        assert path.is_file()
        assert api.get(f"{server.address}/{static}/{path.relative_to(FRONTEND)}").status_code == status, path
