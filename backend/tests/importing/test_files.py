"""A network that is read from a file computes what ONNX Runtime computes from that file."""

import pickle
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import pytest
from onnx import helper, numpy_helper

import approxlab
from approxlab import Refusal, load_network
from approxlab.contract.networks import NetworkSpec
from approxlab.contract.requests import ExportRequest
from approxlab.export import export
from approxlab.importing.reading import read_file
from approxlab.model.activations import NAMED

FILES = Path(__file__).parent / "files"
IN_FLOAT32 = {"abs": 3e-7, "rel": 2e-6}
POINTS = np.random.default_rng(1).uniform(-4, 4, (12, 3, 2))


def runtime_values(content, rows):
    """Three rows at a time, which is the batch that the files were exported with."""
    session = onnxruntime.InferenceSession(content)
    ends = session.get_inputs()
    rows = rows.astype(np.float64 if "double" in ends[0].type else np.float32)

    def run(batch):
        parts = np.split(batch, len(ends), axis=-1)
        return session.run(None, {end.name: part.copy() for end, part in zip(ends, parts, strict=True)})[0]

    if len(ends[0].shape) == 2:
        return np.array([run(batch) for batch in rows])
    return np.array([run(each) for each in rows.reshape(-1, ends[0].shape[0])])


@pytest.mark.parametrize("path", sorted(FILES.iterdir()), ids=lambda path: path.stem)
def test_files_as_the_exporters_write_them(path):
    first = read_file(path.read_bytes())
    rows = POINTS[..., : first.network.built.dimension]
    truth = runtime_values(path.read_bytes(), rows).reshape(-1, first.outputs)
    is_double = "float64" in path.stem
    for output, column in enumerate(truth.T):
        values = load_network(path, output=output)(rows.reshape(len(column), -1))
        assert values == pytest.approx(column.astype(float), **({"abs": 1e-13} if is_double else IN_FLOAT32))
    assert ("exact_arithmetic" in [notice.code for notice in first.warnings]) != is_double


@pytest.mark.parametrize("exporter", ["script", "dynamo"])
def test_scaling_and_normalisation_leave_no_layer_behind(exporter):
    assert load_network(FILES / f"scaled-{exporter}.onnx").summary == "5 + 3 ReLU and Tanh nodes"


def test_one_of_several_outputs_must_be_chosen():
    path = FILES / "three-outputs-float64-dynamo.onnx"
    assert [notice.code for notice in read_file(path.read_bytes()).warnings] == ["several_outputs"]
    with pytest.raises(Refusal, match="3 outputs"):
        load_network(path)
    for output in (3, -1):
        with pytest.raises(Refusal, match="from 0 to 2"):
            load_network(path, output=output)


def small_network(activation):
    hidden = {"weights": [[1.5], [-0.25]], "biases": [0.5, 1], "activation": activation}
    return NetworkSpec(width=2, layers=[hidden, {"weights": [[2, -3]], "biases": [1], "activation": "identity"}])


@pytest.mark.parametrize("activation", [*NAMED, {"formula": "sin(x)/x"}], ids=str)
def test_our_own_exports_come_back(activation):
    network = small_network(activation)
    for format in ("onnx", "json"):
        assert load_network(export(ExportRequest(network=network, format=format)).content) == network


def test_an_export_that_was_edited_is_read_as_it_now_computes():
    model = onnx.load_from_string(export(ExportRequest(network=small_network("relu"), format="onnx")).content)
    model.graph.node[1].op_type = "Tanh"
    assert load_network(model) == small_network("tanh")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_saved_reply_is_read_in_any_encoding(encoding):
    fit = approxlab.approximate("x^2", width=2)
    assert load_network(fit.model_dump_json(indent=1).encode(encoding)) == fit.network


def model_of(*nodes, **constants):
    x, y = (helper.make_tensor_value_info(name, onnx.TensorProto.DOUBLE, ["n", 2]) for name in "xy")
    tensors = [numpy_helper.from_array(np.asarray(value), name) for name, value in constants.items()]
    nodes = [helper.make_node(operator, inputs.split(), [output]) for operator, inputs, output in nodes]
    return helper.make_model(helper.make_graph(nodes, "graph", [x], [y], tensors))


EYE = np.eye(2)
SKIP = [("MatMul", "x w", "a"), ("Relu", "a", "b"), ("Add", "b x", "y")]
DOUBLING = [("Mul", f"{'x' * n} {'x' * n}", "x" * (n + 1)) for n in range(1, 60)]


@pytest.mark.parametrize(
    ("model", "cause"),
    [
        (model_of(("Conv", "x w", "a"), ("Softmax", "a", "y"), w=EYE), "operators Conv, Softmax"),
        (model_of(*SKIP, w=EYE), "Add joins two branches"),
        (model_of(("MatMul", "x x", "y")), "depend on the input"),
        (model_of(("Add", "x b", "y"), b=[[1.0], [2.0]]), "points of a batch"),
        (model_of(("Reshape", "x s", "a"), ("MatMul", "a w", "y"), s=[-1, 1], w=[[1.0]]), "another axis"),
        (model_of(("MatMul", "x w", "y"), w=np.eye(3)), "do not fit"),
        (model_of(("MatMul", "x w", "y"), w=EYE * np.nan), "NaN"),
        (model_of(("Relu", "nothing", "y")), "damaged"),
        (model_of(*DOUBLING), "parts"),
        (model_of(("Mul", "a b", "y"), a=np.ones((9_000, 1)), b=np.ones(9_000)), "over 4,000,000"),
        (pickle.dumps(EYE), "pickle"),
        (b"PK\x03\x04 and more", "pickle"),
        (b"x,y\n1,2\n", "neither"),
        (b"", "neither"),
        (b'{"layers": [', "cut short"),
        (b'{"format": "approxlab-experiment"}', "no layers"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_anything_else_is_refused_with_its_cause(model, cause):
    with pytest.raises(Refusal, match=cause):
        load_network(model, output=0)


def test_external_data_are_not_followed(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    model = model_of(("MatMul", "x w", "y"), w=EYE)
    onnx.save(model, "model.onnx", save_as_external_data=True, size_threshold=0, location="weights.bin")
    with pytest.raises(Refusal, match="external_data=False"):
        load_network("model.onnx", output=0)


def test_a_damaged_file_is_read_or_refused():
    content, rng = (FILES / "scaled-script.onnx").read_bytes(), np.random.default_rng(0)
    refused = 0
    for _ in range(150):
        damaged = bytearray(content)
        damaged[rng.integers(len(content))] = rng.integers(256)
        try:
            assert load_network(damaged, output=0).built.is_finite
        except Refusal:
            refused += 1
    assert refused > 30
