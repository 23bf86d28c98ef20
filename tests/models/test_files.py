"""Single-operator models, the `.om` file, and what atc refuses."""

import hashlib
import json
import shutil

import numpy as np
import pytest
from harness import run_program
from models.graphs import Graph, convert, load, normal

import glasscore
from glasscore.findings import Status
from glasscore.models import om_file
from glasscore.models.graph.memory import Buffer, place
from glasscore.models.single_operators import Mismatch, find_model
from glasscore.operators.operator import Operator
from glasscore.operators.prototype import TensorSpec
from glasscore.operators.registry import Registry
from glasscore.runtime.options import RunOptions
from glasscore.sdk.commands import atc

SCORES = {"format": "ND", "shape": [8, 16], "type": "float"}
OPEN = {"format": "ND", "shape": [-1, 16], "shape_range": [[1, 9]], "type": "float"}
SOFTMAX = {"op": "SoftmaxV2", "input_desc": [SCORES], "output_desc": [SCORES]}
SOFTMAX["attr"] = [{"name": "axes", "type": "list_int", "value": [0]}]
SOFTMAX_FILE = "0_SoftmaxV2_0_2_8_16_0_2_8_16.om"


def convert_operators(folder, entries, encoding="utf-8"):
    (folder / "ops.json").write_text(json.dumps(entries, indent=1), encoding, newline="\r\n")
    atc.main([f"--singleop={folder / 'ops.json'}", f"--output={folder / 'out'}", "--soc_version=ascend910b1"])
    return folder / "out"


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    relu = {"op": "Relu", "name": "any_rows", "input_desc": [OPEN], "output_desc": [OPEN]}
    return convert_operators(tmp_path_factory.mktemp("模型 a"), [SOFTMAX, relu], "utf-8-sig")


def refusal(action):
    with pytest.raises(glasscore.GlasscoreError) as caught:
        action()
    return Status.of(caught.value.findings), "\n".join(finding.message for finding in caught.value.findings)


def test_a_model_runs_from_the_command_line(models, tmp_path):
    x = normal(8, 16)
    x.tofile(tmp_path / "x.bin")
    run = run_program(models / SOFTMAX_FILE, "--", tmp_path / "x.bin", "--output", tmp_path)
    assert (run.record["status"], len(run.record["launches"])) == ("passed", 1), run.stderr
    np.testing.assert_allclose(np.load(tmp_path / "0_y.npy"), np.exp(x) / np.exp(x).sum(0), rtol=1e-5)
    assert run_program(models / SOFTMAX_FILE, "--soc", "Ascend310B4").codes == ["not-on-chip"]


def test_a_call_finds_its_model_or_the_nearest_reason(models):
    loaded, registry = [*map(om_file.read_model, sorted(models.iterdir()))], Registry(RunOptions())

    def find(op_type, rows=8, output_type="float32", **attributes):
        tensors = [TensorSpec((rows, 16), dtype, "ND") for dtype in ("float32", output_type)]
        try:
            return find_model(loaded, op_type, tensors[:1], tensors[1:], attributes, registry)[2].steps[0].kernel
        except Mismatch as mismatch:
            return mismatch.part

    assert [find("SoftmaxV2", axes=[0]), find("Relu", 9)] == ["SoftmaxV2__kernel0", "Relu__kernel0"]
    assert [find("Tanh"), find("SoftmaxV2", 7), find("Relu", 10)] == ["type", "inputs", "inputs"]
    assert [find("SoftmaxV2", 8, "float16"), find("SoftmaxV2")] == ["outputs", "attributes"]


def test_a_model_checks_its_arguments(models):
    model = load(models / SOFTMAX_FILE)
    assert model.inputs == (("x", (8, 16), "float32"),)
    with pytest.raises(TypeError, match="float32, not of float64"):
        model(np.zeros((8, 16)))
    with pytest.raises(ValueError, match="takes the shape"):
        model(normal(16, 8))
    with pytest.raises(TypeError, match="takes the inputs x"):
        model(y=normal(8, 16))


def test_the_registry_has_the_built_in_operators():
    options = RunOptions(strict=True)
    gemm = Operator(Registry(options).find("GEMM"), options)
    a, b, c = (normal(*shape, dtype=np.float16) for shape in ((33, 5), (33, 7), (5, 7)))
    result = gemm(a, b, c, np.float16([2]), np.float16([-1]), transpose_a=True)
    np.testing.assert_allclose(result, 2 * a.T.astype(float) @ b - c, rtol=2e-3)


def resealed(content, change):
    """With a changed description, and a checksum that is right for it."""
    magic, version, length, blobs, _ = om_file.HEADER.unpack_from(content)
    body = content[om_file.HEADER.size :]
    description = json.loads(body[:length])
    change(description)
    body = json.dumps(description).encode() + body[length:]
    return om_file.HEADER.pack(magic, version, len(body) - blobs, blobs, hashlib.sha256(body).digest()) + body


def with_file(name):
    return lambda content: resealed(content, lambda said: said["recipes"][0]["files"].update({name: [0, 1]}))


@pytest.mark.parametrize(
    ("damage", "status", "words"),
    [
        (lambda content: b"", Status.REJECTED, "truncated"),
        (lambda content: content[:-1], Status.REJECTED, "truncated"),
        (lambda content: content + b"\n", Status.REJECTED, "corrupt"),
        (lambda content: content[:-9] + b"#" + content[-8:], Status.REJECTED, "checksum"),
        (lambda content: content[:8] + b"\2" + content[9:], Status.REJECTED, "format 2"),
        (lambda content: b"IMOD" + bytes(252), Status.UNSUPPORTED, "vendor's atc"),
        (lambda content: b"\x08\x07", Status.REJECTED, "not an offline model"),
        (with_file("a/../../escaped.h"), Status.REJECTED, "leaves its folder"),
        (with_file("/escaped.h"), Status.REJECTED, "leaves its folder"),
        (
            lambda content: resealed(content, lambda said: said["tasks"][0].update(workspace=[0, 1 << 40])),
            Status.REJECTED,
            "outside",
        ),
        (lambda content: resealed(content, lambda said: said.pop("outputs")), Status.REJECTED, "malformed"),
    ],
)
def test_a_bad_file_is_refused_before_anything_is_built(models, tmp_path, monkeypatch, damage, status, words):
    (tmp_path / "bad.om").write_bytes(damage((models / SOFTMAX_FILE).read_bytes()))
    monkeypatch.setenv("GLASSCORE_CACHE_DIR", str(tmp_path / "cache"))
    found, message = refusal(lambda: load(tmp_path / "bad.om"))
    assert (found, words in message) == (status, True), message
    assert [path.name for path in tmp_path.iterdir()] == ["bad.om"]


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"name": "../outside"}, "cannot be the name of a file"),
        ({"input_desc": [SCORES | {"type": ["float"]}]}, "not lists as for msopgen"),
        ({"input_desc": [SCORES | {"shape": [8, "16"]}]}, "a shape must be"),
        ({"input_desc": []}, "needs the input x"),
        ({"output_desc": [SCORES | {"shape": [16, 8]}]}, "its output y is float32[8, 16]"),
        ({"attr": [{"name": "axes", "type": "list_int", "value": [2]}]}, "has no axis 2"),
    ],
)
def test_one_bad_operator_leaves_no_files(tmp_path, change, words):
    assert words in refusal(lambda: convert_operators(tmp_path, [SOFTMAX, SOFTMAX | change]))[1]
    assert not (tmp_path / "out").exists()


def test_every_unsupported_node_is_listed_at_once(tmp_path):
    g = Graph(x=normal(1, 2, 4, 4))
    g.give(g("Hardmax", g("Relu", g("Atan", "x"))), g("Pad", "x", [1] * 8, mode="reflect"), g("Relu", "x", fancy=1))
    status, message = refusal(lambda: convert(g.model(), tmp_path))
    assert status == Status.UNSUPPORTED
    assert [line.partition(":")[0] for line in message.splitlines()] == [
        "node Atan0 (Atan)",
        "node Hardmax2 (Hardmax)",
        "node Pad3 (Pad)",
        "node Relu4 (Relu)",
    ]


@pytest.mark.parametrize(
    ("option", "status", "words"),
    [
        ("--input_shape=y:3", Status.REJECTED, "no input named y"),
        ("--input_shape=x:3,x", Status.REJECTED, "cannot take"),
        ("--input_shape=x:5", Status.REJECTED, "do not broadcast"),
        ("--input_shape=x:-1", Status.UNSUPPORTED, "fixed shapes"),
        ("--insert_op_conf=aipp.cfg", Status.UNSUPPORTED, "--insert_op_conf"),
        ("--out_nodes=nothing:0", Status.REJECTED, "no output nothing:0"),
        ("--no_such_option", Status.REJECTED, "unrecognized"),
    ],
)
def test_bad_options(tmp_path, option, status, words):
    g = Graph(x=normal(3))
    found, message = refusal(lambda: convert(g.give(g("Add", "x", normal(3))).model(), tmp_path, option))
    assert (found, words in message) == (status, True), message


def test_the_types_at_the_edges_can_be_chosen(tmp_path):
    g = Graph(x=normal(3))
    g.give(g("Atan", g("Neg", "x")))
    options = "--input_fp16_nodes=x", "--out_nodes=Neg0:0", "--output_type=Neg0:0:FP16"
    path = shutil.move(convert(g.model(), tmp_path, *options), tmp_path / "moved.om")
    np.testing.assert_array_equal(load(path)(np.float16([1, -2, 3])), np.float16([-1, 2, -3]), strict=True)


def test_buffers_share_memory_only_when_they_are_never_alive_together():
    random = np.random.default_rng(1)
    buffers = [Buffer(int(random.integers(1, 9000)), at, at + int(random.integers(4))) for at in range(60)]
    total = place(buffers)
    for moment in range(60):
        alive = sorted((each.offset, each.bytes) for each in buffers if each.first <= moment <= each.last)
        assert all(
            offset + size <= after for (offset, size), (after, _) in zip(alive, [*alive[1:], (total, 0)], strict=True)
        )
    assert total < sum(each.bytes for each in buffers) / 5
