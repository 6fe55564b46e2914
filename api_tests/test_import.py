"""POST /import, over HTTP."""

from pathlib import Path

from approxlab.limits import LIMITS

FILES = Path(__file__).parents[1] / "backend/tests/importing/files"


def test_each_output_is_its_own_reply_and_can_be_measured(api):
    content = (FILES / "sklearn-float64.onnx").read_bytes()
    first, second = (api.post(f"import{query}", content=content).json() for query in ("", "?output=1"))
    assert (first["outputs"], first["warnings"][0]["code"], second["warnings"]) == (2, "several_outputs", [])
    assert first["network"]["layers"][:-1] == second["network"]["layers"][:-1]
    assert first["network"] != second["network"]
    measured = api.post("measure", json={"target": "x*y", "network": second["network"]}).json()
    assert measured["errors"]["sup"] <= measured["proven_sup"]


def test_a_wrong_or_oversized_file_is_refused(api):
    for query, content in (("", b"\x80\x04K\x01."), ("?output=first", b"{}"), ("", b"")):
        assert api.post(f"import{query}", content=content).status_code == 422
    assert api.post("import", content=bytes(LIMITS.network_bytes + 1)).status_code == 413
