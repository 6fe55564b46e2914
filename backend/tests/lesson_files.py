"""Small lessons in a folder, for the tests of reading, checking and marking."""

import re
from pathlib import Path

from approxlab.lessons.checking import faults_of
from approxlab.lessons.folder import Folder

ROOT = Path(__file__).parents[2]
EXAMPLE = re.search(r"^````markdown\n(.*?)^````", (ROOT / "docs/teaching.md").read_text(), re.M | re.S)[1]
REQUEST = 'request = { target = "x^2", width = 2 }'


def lesson(text="Text.", settings="", head="", request=REQUEST):
    return f"# Title\n\nSummary.\n\n```toml\n{head}\n```\n\n## One\n\n```toml\n{request}\n{settings}\n```\n\n{text}\n"


def reading_of(folder, content, name="a.md"):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    (reading,) = Folder(folder).readings(only=name)
    return reading


def all_faults(folder, content):
    return [str(fault) for fault in faults_of(reading_of(folder, content))]
