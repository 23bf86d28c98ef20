"""What the tests of models share: making a graph, converting it, and ONNX Runtime's answer for it."""

import numpy as np
import onnx
import onnxruntime
from onnx import helper, numpy_helper

import glasscore
from glasscore.sdk.commands import atc

EXACT = "--precision_mode=must_keep_origin_dtype"


class Graph:
    """Calling it adds a node. An input is a name, or an array or a list for a constant."""

    def __init__(self, opset=18, **inputs):
        self.inputs, self.opset = inputs, opset
        self.nodes, self.constants, self.outputs = [], [], []

    def __call__(self, op_type, *inputs, outputs=1, **attributes):
        names = [f"{op_type}{len(self.nodes)}_{index}" for index in range(outputs)]
        self.nodes.append(helper.make_node(op_type, [*map(self._named, inputs)], names, names[0][:-2], **attributes))
        return names[0] if outputs == 1 else names

    def give(self, *names):
        self.outputs += names
        return self

    def model(self):
        inputs = [
            helper.make_tensor_value_info(name, helper.np_dtype_to_tensor_dtype(array.dtype), array.shape)
            for name, array in self.inputs.items()
        ]
        outputs = [*map(helper.make_empty_tensor_value_info, self.outputs)]
        graph = helper.make_graph(self.nodes, "test", inputs, outputs, self.constants)
        return helper.make_model(graph, ir_version=9, opset_imports=[helper.make_opsetid("", self.opset)])

    def _named(self, value):
        if isinstance(value, str):
            return value
        array = np.float32(value) if isinstance(value, float) else value
        self.constants.append(numpy_helper.from_array(np.asarray(array), f"constant{len(self.constants)}"))
        return self.constants[-1].name


def normal(*shape, dtype=np.float32):
    return np.random.default_rng(shape).standard_normal(shape).astype(dtype)


def convert(model, folder, *options, soc="Ascend910B1"):
    onnx.save(model, folder / "model.onnx")
    words = [f"--model={folder / 'model.onnx'}", "--framework=5", f"--output={folder / 'model'}", *options]
    assert atc.main([*words, f"--soc_version={soc}"]) == 0
    return folder / "model.om"


def load(path):
    return glasscore.load_model(path, strict=True, timeout=120)


def reference(model, inputs):
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = 1, 3
    return onnxruntime.InferenceSession(model.SerializeToString(), options).run(None, inputs)


def assert_agrees(graph, folder, *options, tolerance=1e-5, soc="Ascend910B1"):
    """Returns the model, after one call."""
    model = load(convert(graph.model(), folder, *options, soc=soc))
    results = model(**graph.inputs)
    results = results if isinstance(results, tuple) else [results]
    for name, ours, theirs in zip(graph.outputs, results, reference(graph.model(), graph.inputs), strict=True):
        assert (ours.dtype, ours.shape) == (theirs.dtype, theirs.shape), name
        slack = tolerance * (ours.dtype.kind == "f")
        np.testing.assert_allclose(ours, theirs, rtol=slack, atol=slack, err_msg=name)
    return model
