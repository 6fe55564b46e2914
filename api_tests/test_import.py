"""POST /import, over HTTP."""

from pathlib import Path

import numpy as np
import onnx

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


def test_weights_come_in_the_body_and_never_from_a_path(api, tmp_path):
    whole, path = FILES / "sklearn-float64.onnx", tmp_path / "m.onnx"
    model = onnx.load(whole)
    for tensor in model.graph.initializer:
        tensor.CopyFrom(onnx.numpy_helper.from_array(np.array(onnx.numpy_helper.to_array(tensor)), tensor.name))
    onnx.save(model, path, save_as_external_data=True, size_threshold=0, location="m.data")
    weights = (tmp_path / "m.data").read_bytes()

    def post(content, name="m.data", size=None):
        return api.post("import", content=content, params={"data_name": name, "data_bytes": size or len(weights)})

    both = path.read_bytes() + weights
    assert post(both).json() == api.post("import", content=whole.read_bytes()).json()
    assert "missing" in post(both, name="other.data").text
    assert post(both, size=10**6).status_code == 422

    model = onnx.load(path, load_external_data=False)
    for tensor in model.graph.initializer:
        tensor.external_data[0].value = str(tmp_path / "m.data")
    assert "missing" in api.post("import", content=model.SerializeToString()).text


def test_a_wrong_or_oversized_file_is_refused(api):
    for query, content in (("", b"\x80\x04K\x01."), ("?output=first", b"{}"), ("", b"")):
        assert api.post(f"import{query}", content=content).status_code == 422
    assert api.post("import", content=bytes(LIMITS.network_bytes + 1)).status_code == 413
