"""The bridges, each against its real framework."""

import json
import subprocess
import sys

import numpy as np
import pytest
from callers.custom_operators import scaled_product, scaled_product_grad, total

import glasscore
from glasscore import frameworks

X, Y = np.random.default_rng(1).integers(-8, 8, (2, 4, 32)).astype(np.float32)


def test_torch_values_gradients_and_opcheck():
    torch = pytest.importorskip("torch")
    op = frameworks.to_torch(scaled_product, backward=scaled_product_grad)
    x, y = (torch.tensor(each, requires_grad=True) for each in (X, Y))
    z = torch.ops.glasscore.scaled_product(x, y, scale=2.0)
    z.sum().backward()
    for found, expected in ((z, 2 * X * Y), (x.grad, 2 * Y), (y.grad, 2 * X)):
        np.testing.assert_array_equal(found.detach().numpy(), expected)
    assert set(torch.library.opcheck(op, (x, y), {"scale": 2.0}).values()) == {"SUCCESS"}

    halves = op(x.detach().bfloat16(), y.detach().bfloat16())
    assert halves.dtype == torch.bfloat16
    np.testing.assert_array_equal(halves.float().numpy(), X * Y)
    with pytest.raises(glasscore.OperatorError):
        op(x.double(), y.double())


def test_torch_compile_traces_through_the_operators_inference():
    torch = pytest.importorskip("torch")
    op = frameworks.to_torch(total, name="tests::total")
    compiled = torch.compile(lambda x: op(x + 1, axes=[1]).reshape(2, 2), backend="aot_eager", fullgraph=True)
    np.testing.assert_array_equal(compiled(torch.tensor(X)).numpy(), (X + 1).sum(1).reshape(2, 2))
    assert op(torch.empty(7, 9, device="meta"), axes=[0]).shape == (9,)


def test_torch_tensors_are_not_copied(monkeypatch):
    torch = pytest.importorskip("torch")
    addresses, launch = [], total._launch

    def watched(plan, call, inputs, outputs):
        addresses.extend(group[0].ctypes.data for group in (*inputs, *outputs))
        launch(plan, call, inputs, outputs)

    monkeypatch.setattr(total, "_launch", watched)
    x = torch.tensor(X)
    y = frameworks.to_torch(total)(x)
    assert addresses == [x.data_ptr(), y.data_ptr()]


def test_tensorflow_eagerly_and_in_a_graph():
    tf = pytest.importorskip("tensorflow")
    op = frameworks.to_tensorflow(scaled_product, backward=scaled_product_grad)

    def with_gradients(x, y):
        with tf.GradientTape() as tape:
            tape.watch([x, y])
            z = op(x, y, scale=2.0)
        return z, *tape.gradient(z, [x, y])

    graph = tf.function(with_gradients, input_signature=[tf.TensorSpec([None, 32])] * 2)
    assert graph.get_concrete_function().output_shapes[0].as_list() == [None, 32]
    for function in (with_gradients, graph):
        np.testing.assert_array_equal(function(tf.constant(X), tf.constant(Y)), [2 * X * Y, 2 * Y, 2 * X])


def test_mindspore_values_and_gradients():
    mindspore = pytest.importorskip("mindspore")
    op = frameworks.to_mindspore(scaled_product, backward=scaled_product_grad)
    x, y = mindspore.Tensor(X), mindspore.Tensor(Y)
    z, gradients = mindspore.value_and_grad(lambda x, y: op(x, y, scale=2.0), (0, 1))(x, y)
    np.testing.assert_array_equal([each.asnumpy() for each in (z, *gradients)], [2 * X * Y, 2 * Y, 2 * X])
    np.testing.assert_array_equal(frameworks.to_mindspore(total)(x).asnumpy(), X.sum(1))


def test_a_backward_operator_that_cannot_be_wired_is_refused():
    pytest.importorskip("torch")
    with pytest.raises(ValueError, match="a gradient for each output"):
        frameworks.to_torch(total, backward=total)


@pytest.mark.parametrize(
    ("script", "status", "advice"),
    [
        ("def main():\n    import torch_npu.testing\nmain()", "unsupported", "to_torch"),
        ("\nfrom npu_device.compat import v1", "unsupported", "to_tensorflow"),
        ("try:\n    import torch_npu\nexcept ImportError:\n    pass", "passed", None),
        ("import a_module_that_nobody_has", "failed", None),
    ],
)
def test_a_script_that_needs_an_adapter_is_unsupported(tmp_path, script, status, advice):
    (tmp_path / "script.py").write_text(script)
    subprocess.run([sys.executable, "-m", "glasscore", "run", "script.py", "--json", "out.json"], cwd=tmp_path)
    record = json.loads((tmp_path / "out.json").read_text())
    assert record["status"] == status
    found = [(advice in each["help"], each["locations"][0]["line"]) for each in record["findings"] if advice]
    assert found == [(True, 2)] * bool(advice)
