"""Each format's one record drives the rest, and the names of inputs stay text in all of them."""

import csv
import io
import json

import numpy as np
import onnx
import pytest

from approxlab import Refusal
from approxlab.contract.formats import FORMATS
from approxlab.contract.requests import ExportRequest
from approxlab.export import export
from approxlab.operations.catalog import catalog
from approxlab.runtime.validation import validated
from benchmarks.audit import running
from truth import shallow

RAMP = shallow("relu", [1.0], [0.0], [2.0])
NAMES = ['=1+1,"a"', '"""; raise SystemExit #', r"\input{x} 50% $a_b$ & {c}^~", "température (°C) {width}"]


def exported(format_, network=RAMP, **fields):
    return export(validated(ExportRequest, {"network": network, "format": format_, "domain": [0, 1], **fields})).content


def test_every_format_in_the_catalog_is_written_and_no_other():
    assert [entry.name for entry in catalog().formats] == list(FORMATS)
    assert all(exported(name, target="abs(x)") for name in FORMATS)
    with pytest.raises(Refusal, match="breakpoints"):
        exported("fortran")


def test_a_format_may_require_a_target():
    with pytest.raises(Refusal, match="Give one as its target"):
        exported("certificate")


@pytest.mark.parametrize("name", NAMES)
def test_a_name_is_text_in_code_and_in_tables(name):
    module = {}
    exec(exported("numpy", inputs=[name]), module)
    assert module["INPUTS"] == [name]
    assert f"INPUTS = {[name]!r}" in exported("torch", inputs=[name]).decode()
    metadata = {each.key: each.value for each in onnx.load_from_string(exported("onnx", inputs=[name])).metadata_props}
    assert json.loads(metadata["approxlab.inputs"]) == [name]
    for format_, heading in (("csv", f"w1 ({name})"), ("breakpoints", f"x ({name})")):
        assert heading in next(csv.reader(io.StringIO(exported(format_, inputs=[name]).decode())))
    source = exported("c", inputs=[name])
    assert name.replace("\\", " ").strip() in source.decode()
    assert running.run_c(source, np.array([[3.0]])) == [6.0]


def test_a_name_is_text_in_latex():
    written = r"x &= \text{\textbackslash{}input\{x\} 50\% \$a\_b\$ \& \{c\}\textasciicircum{}\textasciitilde{} next}"
    assert written in exported("latex", inputs=[NAMES[2] + "\n\nnext"]).decode()


def test_names_must_match_the_inputs():
    with pytest.raises(Refusal, match="1 input, but 2 names"):
        exported("numpy", inputs=["a", "b"])


@pytest.mark.parametrize(
    ("activation", "written"),
    [
        ("step", r"\begin{cases} 1 & z\ge 0 \\ 0 & \text{otherwise} \end{cases}"),
        ({"formula": "where(x < 1, x, 2)"}, r"\begin{cases} z & 1>z \\ 2 & \text{otherwise} \end{cases}"),
        ({"formula": "x*(x > 2)"}, r"z\cdot \mathbf{1}_{\left\{z>2\right\}}"),
    ],
)
def test_latex_writes_conditions_as_on_paper(activation, written):
    assert written in exported("latex", shallow(activation, [1.0], [0.0], [1.0])).decode()


def test_onnx_spells_out_what_omlt_does_not_assume():
    nodes = onnx.load_from_string(exported("onnx")).graph.node
    assert len({node.name for node in nodes} - {""}) == len(nodes)
    assert {each.name: each.f or each.i for each in nodes[0].attribute} == {"alpha": 1, "beta": 1, "transB": 1}
