"""Calls the converted ScaledSum through pyACL. docs/deployment.md has the commands."""

import acl
import numpy as np

ACL_FLOAT, ACL_FORMAT_ND = 0, 2
ACL_MEM_MALLOC_HUGE_FIRST = 0
ACL_MEMCPY_HOST_TO_DEVICE, ACL_MEMCPY_DEVICE_TO_HOST = 1, 2


def check(code):
    assert code == 0, f"ACL error {code}: {acl.get_recent_err_msg()}"


def value_of(result):
    value, code = result
    check(code)
    return value


x, y = np.random.default_rng(0).standard_normal((2, 8, 2048), np.float32)
z = np.empty_like(x)
size = x.nbytes

check(acl.init())
check(acl.rt.set_device(0))
check(acl.op.set_model_dir("op_models"))
stream = value_of(acl.rt.create_stream())

addresses = [value_of(acl.rt.malloc(size, ACL_MEM_MALLOC_HUGE_FIRST)) for _ in (x, y, z)]
for address, array in zip(addresses[:2], (x, y), strict=True):
    check(acl.rt.memcpy(address, size, acl.util.numpy_to_ptr(array), size, ACL_MEMCPY_HOST_TO_DEVICE))
buffers = [acl.create_data_buffer(address, size) for address in addresses]
tensors = [acl.create_tensor_desc(ACL_FLOAT, list(x.shape), ACL_FORMAT_ND) for _ in addresses]
attributes = acl.op.create_attr()
check(acl.op.set_attr_float(attributes, "scale", 0.5))

# The type, the tensors and the attributes pick the model.
check(acl.op.execute_v2("ScaledSum", tensors[:2], buffers[:2], tensors[2:], buffers[2:], attributes, stream))
check(acl.rt.synchronize_stream(stream))
check(acl.rt.memcpy(acl.util.numpy_to_ptr(z), size, addresses[2], size, ACL_MEMCPY_DEVICE_TO_HOST))

for address in addresses:
    check(acl.rt.free(address))
check(acl.rt.destroy_stream(stream))
check(acl.rt.reset_device(0))
check(acl.finalize())

np.testing.assert_array_equal(z, (x + y) / 2)
print(f"PASS: {z.shape}")
