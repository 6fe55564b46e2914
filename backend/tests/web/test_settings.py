import re
from pathlib import Path

import pytest

from approxlab.web.settings import Settings


def test_the_environment_overrides_only_what_it_names(monkeypatch):
    monkeypatch.setenv("APPROXLAB_QUEUE", " 8")
    monkeypatch.setenv("APPROXLAB_EMBED_ANCESTORS", "")
    monkeypatch.setenv("APPROXLAB_CORS_ORIGINS", "https://a.example https://b.example")
    monkeypatch.setenv("APPROXLAB_BIND", "0.0.0.0")
    assert Settings.from_environment() == Settings("https://a.example https://b.example", "'self'", "", 8, 16)
    assert Settings().queue == 64


@pytest.mark.parametrize("text", ["many", "", "1.5"])
def test_a_malformed_number_is_refused_by_name(monkeypatch, text):
    monkeypatch.setenv("APPROXLAB_CACHE_MB", text)
    with pytest.raises(ValueError, match="cache_mb"):
        Settings.from_environment()


def test_compose_passes_on_every_setting():
    compose = (Path(__file__).parents[3] / "docker-compose.yml").read_text()
    assert set(re.findall(r"^ +APPROXLAB_(\w+):", compose, re.MULTILINE)) == set(map(str.upper, vars(Settings())))
