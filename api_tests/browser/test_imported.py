"""A network from a file is measured on the page, and a file that cannot be used changes nothing."""

import json

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper
from playwright.sync_api import expect

from playground import download, drop, visit


def padded_line(nodes, inputs=1):
    """f(x) = x, with two layers of mostly idle nodes. Against x² its worst error is 1/4, at 1/2."""
    shapes = [(nodes, inputs, "relu"), (nodes, nodes, "relu"), (1, nodes, "identity")]
    layers = [{"weights": np.eye(n, m).tolist(), "biases": [0] * n, "activation": name} for n, m, name in shapes]
    return json.dumps({"layers": layers})


def three_outputs():
    """They are 0, 3x and 5x."""
    x, y = (helper.make_tensor_value_info(name, TensorProto.FLOAT, ["n", size]) for name, size in (("x", 1), ("y", 3)))
    nodes = [helper.make_node("Relu", ["x"], ["h"]), helper.make_node("MatMul", ["h", "w"], ["y"])]
    graph = helper.make_graph(nodes, "heads", [x], [y], [helper.make_tensor("w", TensorProto.FLOAT, [1, 3], [0, 3, 5])])
    return {"name": "heads.onnx", "mimeType": "", "buffer": helper.make_model(graph).SerializeToString()}


def test_a_large_network_is_measured_kept_and_rivalled(page):
    visit(page, "#v=2&formula=x^2&domain=[[0,1]]&seed=0")
    drop(page, "<b>line.json", padded_line(32))
    card = page.locator("#imported")
    expect(card).to_contain_text("<b>line.json has 2 hidden layers. The worst error found is 0.25, at x = 0.5.")
    expect(card).to_contain_text("exact arithmetic")
    saved = download(page, "Save").decode()
    page.evaluate("sessionStorage.clear()")
    page.reload()
    expect(card).to_contain_text("0.25, at x = 0.5")

    page.fill("#formula", "2x")
    expect(card).to_contain_text("is 1, at x = 1")
    card.get_by_role("button", name="Show our best with 64 nodes").click()
    expect(page.locator("#verdict")).to_contain_text("Exact")
    expect(card).to_be_hidden()
    drop(page, "experiment.json", saved)
    expect(card).to_contain_text("0.25, at x = 0.5")


def test_a_file_that_does_not_suit_changes_nothing_and_an_output_is_chosen(page):
    visit(page, "#v=2&formula=x^2&domain=[[0,1]]&seed=0")
    link = page.url
    for name, text, cause in (
        ("a.onnx", "x,y", "neither"),
        ("b.json", '{"layers": [', "cut short"),
        ("c.json", padded_line(2, inputs=2), "2 inputs but the target has 1 variable"),
    ):
        drop(page, name, text)
        expect(page.locator("#banner")).to_contain_text(cause)
    assert page.url == link

    page.set_input_files("#network-file", three_outputs())
    page.fill("#output", "3")
    page.keyboard.press("Enter")
    expect(page.locator("#imported")).to_contain_text(
        "output 3 has 1 hidden layer. The worst error found is 4, at x = 1"
    )
    assert "imported=%7B" in page.url


def test_a_model_and_its_file_of_weights_are_dropped_together(page, tmp_path):
    model = onnx.load_from_string(three_outputs()["buffer"])
    model.graph.initializer[0].CopyFrom(numpy_helper.from_array(np.float32([[4]]), "w"))
    onnx.save(model, tmp_path / "m.onnx", save_as_external_data=True, size_threshold=0, location="m.onnx.data")

    def drop_files(*names):
        page.evaluate(
            """(files) => {
                const dataTransfer = new DataTransfer();
                for (const [name, bytes] of files) dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
                document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true}));
            }""",
            [[name, list((tmp_path / name).read_bytes())] for name in names],
        )

    visit(page, "#v=2&formula=x^2&domain=[[0,1]]&seed=0")
    for name, cause in (("m.onnx", "drop both files at once"), ("m.onnx.data", "only weights")):
        drop_files(name)
        expect(page.locator("#banner")).to_contain_text(cause)
    drop_files("m.onnx.data", "m.onnx")
    expect(page.locator("#imported")).to_contain_text("m.onnx has 1 hidden layer. The worst error found is 3, at x = 1")
