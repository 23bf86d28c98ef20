"""Custom operators in models: by type, in a built-in's place, through a parser plugin, and after a small ResNet."""

import os
import runpy
import shutil
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pytest
from harness import ROOT
from models.graphs import Graph, convert, load, normal, reference

import glasscore
from glasscore.models.om_file import read_model
from glasscore.operators.ascendc.project import Project
from glasscore.operators.ascendc.sources import Sources
from glasscore.operators.packages import write_package
from glasscore.runtime.options import RunOptions

RESNET, RAMP = ROOT / "examples/resnet18", Path(__file__).with_name("ramp")


def packaged(project, folder):
    write_package(Project(Sources.of_folder(project), RunOptions()), folder / "package")
    return str(folder / "package")


@pytest.fixture(scope="module")
def ramp(tmp_path_factory):
    """The folder of a copy of the project, and of its package, which is installed."""
    folder = tmp_path_factory.mktemp("ramp")
    with patch.dict(os.environ, ASCEND_CUSTOM_OPP_PATH=packaged(shutil.copytree(RAMP, folder / "project"), folder)):
        yield folder


def test_a_small_resnet_and_a_custom_top_five_give_the_classes_of_onnx_runtime(tmp_path, monkeypatch):
    network = runpy.run_path(RESNET / "network.py")
    weights, image = network["random_weights"](width=16, classes=40, stages=2, blocks=1), normal(2, 3, 32, 32)
    monkeypatch.setenv("ASCEND_CUSTOM_OPP_PATH", packaged(RESNET / "top5", tmp_path))
    path = convert(network["resnet"](weights, image.shape, top_five=True), tmp_path)

    model = load(path)
    best, classes = model(image)
    (scores,) = reference(network["resnet"](weights, image.shape), {"image": image})
    np.testing.assert_array_equal(classes, np.argsort(-scores)[:, :5])
    np.testing.assert_allclose(best, -np.sort(-scores)[:, :5], rtol=1e-2)
    assert [launch.kernel for launch in model.last_launches] == [
        "Conv2D_Relu__conv1",
        "MaxPoolV3__maxpool",
        "Conv2D_Relu__layer1_0_conv1",
        "Conv2D_Add_Relu__layer1_0_conv2",
        "Conv2D_Relu__layer2_0_conv1",
        "Conv2D__layer2_0_conv2",
        "Conv2D_Add_Relu__layer2_0_downsample_0",
        "ReduceMean__avgpool",
        "MatMulV2__scores",
        "top_five",
    ]
    offline = read_model(path)
    pieces = [piece for task in offline.tasks[:-1] for piece in (task.outputs[0][0], task.workspace)]
    assert offline.workspace_bytes < sum(piece.bytes for piece in pieces)

    monkeypatch.setattr("glasscore.toolchain.workshop.Workshop.run", lambda *_: pytest.fail("it compiled again"))
    first = path.read_bytes()
    assert convert(network["resnet"](weights, image.shape, top_five=True), tmp_path).read_bytes() == first


def test_a_model_keeps_its_plugged_and_overriding_operators_when_they_are_gone(tmp_path, ramp):
    g = Graph(x=normal(16), whole=np.int32([1, 2]))
    g.give(g("Neg", g("Elu", "x", alpha=0.25)), g("Neg", "whole"))
    path = convert(g.model(), tmp_path)
    gone = ramp.rename(tmp_path / "gone")
    try:
        model = load(path)
    finally:
        gone.rename(ramp)
    ramped, negated = model(**g.inputs)
    assert [launch.kernel for launch in model.last_launches] == ["ramp", "MemSet__kernel0", "neg", "Neg__Neg2"]
    np.testing.assert_allclose(ramped, g.inputs["x"] + 100.25 * np.arange(16), rtol=1e-6)
    np.testing.assert_array_equal(negated, [-1, -2])  # The custom Neg lists no int32


def test_a_plugin_may_refuse_a_node(tmp_path, ramp):
    g = Graph(x=normal(16))
    with pytest.raises(glasscore.OperatorError, match=r"node Elu0 \(Elu\): the parser plugin .* returned a failure"):
        convert(g.give(g("Elu", "x")).model(), tmp_path)


def test_what_a_custom_operator_leaves_unwritten_is_found_in_the_middle_of_a_model(tmp_path, ramp):
    g = Graph(x=normal(16, dtype=np.float16))
    g.give(g("Relu", g("Ramp", "x", skipped=3, domain="custom")))
    model = load(convert(g.model(), tmp_path))
    with pytest.raises(glasscore.KernelError, match=r"this was in node Ramp0 \(Ramp\)") as caught:
        model(g.inputs["x"])
    assert [finding.code for finding in caught.value.findings] == ["unwritten-output"]
