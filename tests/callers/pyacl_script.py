"""Run by test_acl.py. A line that must get a finding ends in a comment with its code."""

import sys
from pathlib import Path

import acl
import numpy as np

FLOAT, INT32, ND = 0, 3, 2
TO_DEVICE, TO_HOST = 1, 2
X = np.arange(4 * 32, dtype=np.float32).reshape(4, 32)
SUMS = X.sum(1, keepdims=True)


def value(result):
    assert result[-1] == 0, acl.get_recent_err_msg()
    return result[0]


class Tensor:
    def __init__(self, array, shape=None):
        self.array = array
        dtype = FLOAT if array.dtype == np.float32 else INT32
        self.description = acl.create_tensor_desc(dtype, shape or list(array.shape), ND)
        self.address = value(acl.rt.malloc(array.nbytes, 0))
        self.buffer = acl.create_data_buffer(self.address, array.nbytes)
        assert acl.rt.memcpy(self.address, array.nbytes, acl.util.numpy_to_ptr(array), array.nbytes, TO_DEVICE) == 0

    def read(self):
        result = np.empty_like(self.array)
        acl.rt.memcpy(result.ctypes.data, result.nbytes, self.address, result.nbytes, TO_HOST)
        return result


def call(function, op_type, inputs, outputs, *rest):
    lists = [[getattr(each, part) for each in side] for side in (inputs, outputs) for part in ("description", "buffer")]
    return function(op_type, *lists, *rest)


def attributes(scale):
    handle = acl.op.create_attr()
    assert acl.op.set_attr_float(handle, "scale", scale) == acl.op.set_attr_list_int(handle, "axes", [-1]) == 0
    return handle


def offline():
    x, y = Tensor(X), Tensor(0 * SUMS)
    assert acl.op.set_model_dir("nowhere") == 100014
    assert acl.op.set_model_dir("op_models") == 0
    assert acl.op.set_model_dir("op_models") == 100002
    for code, op_type, inputs, outputs, scale in [
        (100024, "Other", [x], [y], 2),
        (100021, "RowSum", [y], [y], 2),
        (100022, "RowSum", [x], [x], 2),
        (100023, "RowSum", [x], [y], 3),
        (0, "RowSum", [x], [y], 2),
    ]:
        assert call(acl.op.execute_v2, op_type, inputs, outputs, attributes(scale), stream) == code
    assert acl.rt.synchronize_stream(stream) == 0
    np.testing.assert_array_equal(y.read(), 2 * SUMS)

    handle = value(acl.op.create_handle("RowSum", [x.description], [y.description], attributes(2)))
    assert acl.op.execute_with_handle(handle, [acl.create_data_buffer(x.address, 8)], [y.buffer], stream) == 100000
    assert acl.op.execute_with_handle(handle, [x.buffer], [y.buffer], stream) == 0
    acl.rt.memset(x.address, 4, 0, 4)  # stream-race
    assert acl.rt.synchronize_stream(stream) == 0


def online():
    x, y = Tensor(X), Tensor(0 * X[:, 0], shape=[-1])
    assert call(acl.op.compile_and_execute_v2, "Total", [x], [y], 0, 0, 0, None, stream) == 0
    assert acl.get_tensor_desc_dim_v2(y.description, 0) == (4, 0)

    # Slice reads its offsets and sizes on the host. One is a constant, and the other is fetched from the device.
    offsets, sizes = Tensor(np.array([1, 8], np.int32)), Tensor(np.array([2, 16], np.int32))
    part = Tensor(np.zeros((2, 16), np.float32))
    assert acl.set_tensor_const(offsets.description, offsets.array.ctypes.data, 8) == 0
    assert call(acl.op.compile_and_execute, "Slice", [x, offsets, sizes], [part], 0, 0, 0, None, stream) == 0
    host = value(acl.rt.malloc_host(16))
    assert acl.rt.memcpy_async(host, 16, y.address, 16, TO_HOST, stream) == 0
    acl.util.ptr_to_bytes(host, 16)  # stream-race
    assert acl.rt.synchronize_stream(stream) == 0
    np.testing.assert_array_equal(acl.util.ptr_to_numpy(host, (4,), 11), SUMS[:, 0])
    np.testing.assert_array_equal(part.read(), X[1:3, 8:24])


def whole_model():
    content = Path("model.om").read_bytes()
    assert acl.mdl.load_from_file("missing.om")[1] == 100003
    assert acl.mdl.load_from_mem(acl.util.bytes_to_ptr(content), len(content) // 2)[1] == 100013
    model = value(acl.mdl.load_from_mem(acl.util.bytes_to_ptr(content), len(content)))
    description = acl.mdl.create_desc()
    assert acl.mdl.get_desc(description, model) == 0
    assert acl.mdl.get_input_dims(description, 0) == ({"name": "x", "dimCount": 2, "dims": [4, 32]}, 0)
    assert acl.mdl.get_output_size_by_index(description, 0) == X.nbytes

    x, y = Tensor(X), Tensor(0 * X)
    inputs, outputs = acl.mdl.create_dataset(), acl.mdl.create_dataset()
    assert acl.mdl.execute(model, inputs, outputs) == 100017
    assert acl.mdl.add_dataset_buffer(inputs, x.buffer) == (inputs, 0)
    assert acl.mdl.execute(model, inputs, outputs) == 100018
    acl.mdl.add_dataset_buffer(outputs, y.buffer)
    assert acl.mdl.execute(model, inputs, outputs) == 0
    np.testing.assert_array_equal(y.read(), X * X + 1)
    assert acl.mdl.execute_async(model, inputs, outputs, stream) == 0
    acl.mdl.execute(model, inputs, outputs)  # stream-race
    assert acl.rt.synchronize_stream(stream) == acl.mdl.unload(model) == 0
    assert acl.mdl.execute(model, inputs, outputs) == 100011


def load_options():
    assert acl.rt.binary_load_from_file("missing.o", [])[1] == 100003
    acl.rt.binary_load_from_file("missing.o", [{"type": 1, "value": 1}])


def launch_configuration():
    assert acl.rt.launch_kernel_with_config(0, 1, stream, [], 0, 0) != 0
    acl.rt.launch_kernel_with_config(0, 1, stream, [{"id": 1, "value": 1}], 0, 0)


assert acl.init() == acl.rt.set_device(0) == 0
stream = value(acl.rt.create_stream())
globals()[sys.argv[1]]()
print("reached the end")
