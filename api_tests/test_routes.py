"""The contract, route by route, against a real uvicorn."""

import json
from pathlib import Path

import numpy as np
import pytest

import approxlab
from truth import BENCHMARK, dense_errors, shallow, values

SINE = {"formula": "sin(2πx)", "domain": [[0, 1]]}


def test_a_reply_has_the_contracts_fields_and_its_weights_reproduce_them(api):
    request = {"target": SINE, "method": "best", "activation": "relu", "width": 16, "norm": "sup", "seed": 0}
    reply = api.post("approximate", json=request | {"options": {}}).json()
    assert reply["errors"] == pytest.approx(dense_errors(reply["network"], BENCHMARK["sine"]), rel=0.01)
    assert reply["floor"]["value"] <= reply["errors"]["sup"] <= reply["proven_sup"] <= reply["guarantee"]["value"]
    assert reply["guarantee"]["value"] == pytest.approx(4 * np.pi**2 / (8 * 16**2))
    assert reply["plot"]["network"] == pytest.approx(values(reply["network"], reply["plot"]["x"]))
    assert reply["details"]["lipschitz"] == pytest.approx(2 * np.pi)
    assert (reply["network"]["width"], reply["warnings"]) == (16, [])
    assert reply == json.loads(approxlab.approximate(request).model_dump_json())


def test_an_error_curve_has_the_theorys_rate(api):
    request = {"target": SINE, "method": "sample", "widths": [16, 64, 256], "trials": 100}
    curve = api.post("error-curve", json=request).json()
    assert curve["rate"] == pytest.approx(-0.5, abs=0.06)
    assert [point["guarantee"]["value"] for point in curve["points"]] == pytest.approx([1, 0.5, 0.25])


def test_every_example_in_the_openapi_page_works(api, server):
    paths, sent = api.get(f"{server.address}/openapi.json").json()["paths"], set()
    posts = {path: item["post"]["requestBody"]["content"] for path, item in paths.items() if "post" in item}
    for path, content in posts.items():
        for example in content.get("application/json", {}).get("examples", {}).values():
            sent.add(api.post(server.address + path, json=example["value"]).raise_for_status().url.path)
        if file := content.get("application/octet-stream"):
            sent.add(api.post(server.address + path, content=file["example"]).raise_for_status().url.path)
    assert sent == set(posts)


def test_the_catalog_promises_only_what_works(api):
    catalog = api.get("catalog").json()
    assert len(catalog["presets"]) >= 14
    for method in catalog["methods"]:
        request = {"target": {"preset": "parabola"}, "method": method["name"]}
        assert api.post("approximate", json=request).status_code == 200
        for name, reason in method["refused_activations"].items():
            activation = {"formula": "atan(x)"} if name == "typed" else name
            assert (
                api.post("approximate", json=request | {"activation": activation}).json()["detail"][0]["msg"] == reason
            )


def test_a_product_is_exact_and_can_be_evaluated(api):
    left, right = shallow("cos", [1, 3], [0, 1], [2, -1], 0.5), shallow("cos", [2], [0.3], [1.5])
    product = api.post("combine", json={"operation": "product", "left": left, "right": right}).json()["network"]
    x = np.linspace(-2, 2, 9)
    got = api.post("evaluate", json={"network": product, "points": x[:, None].tolist()}).json()["values"]
    assert got == pytest.approx(values(left, x) * values(right, x))


def test_a_table_is_read_from_raw_bytes_and_an_ambiguous_one_asks(api):
    table = api.post("table", content="t;Höhe\n0,5;1\n1,5;\n".encode("cp1252")).json()
    assert table["columns"] == [{"name": "t", "values": [0.5, 1.5]}, {"name": "Höhe", "values": [1, None]}]
    assert (table["x"], table["y"]) == (0, 1)
    unclear = b"x\ty\n1\t1,250\n2\t2,500\n"
    assert api.post("table", content=unclear).json()["detail"][0]["type"] == "ambiguous"
    assert api.post("table?decimal=comma", content=unclear).json()["columns"][1]["values"] == [1.25, 2.5]


def test_training_streams_and_says_why_it_stopped(api):
    with api.stream("POST", "train", json={"target": SINE}) as reply:
        lines = [json.loads(line) for line in reply.iter_lines()]
    assert len(lines) >= 10
    assert lines[-1]["stopped"] == "finished"
    assert lines[-1]["errors"] == pytest.approx(dense_errors(lines[-1]["network"], BENCHMARK["sine"]), rel=0.01)
    assert api.post("train", json={"target": SINE, "activation": "step"}).status_code == 422


def test_a_network_exported_by_the_first_release_still_opens(api):
    network = json.loads(Path(__file__).with_name("fixtures").joinpath("network-v1.json").read_text())
    got = api.post("evaluate", json={"network": network, "points": [[0.25], [0.5], [1]]}).json()["values"]
    assert got == pytest.approx([0.625, 1.125, 0.125])
    exported = api.post("export", json={"network": network, "format": "json"})
    assert exported.json()["layers"] == network["layers"]
    assert exported.headers["content-disposition"] == 'attachment; filename="network.json"'


def test_an_unknown_route_is_not_the_page(api):
    assert api.get("nothing").status_code == 404
