from pathlib import Path

import numpy as np
import pytest
from harness import compile_kernels


@pytest.fixture(scope="module")
def module():
    return compile_kernels(Path(__file__).with_name("queues.cpp"))


@pytest.mark.parametrize(
    "kernel",
    [
        "double_buffered",
        "placed_by_address",
        "reset_each_tile",
        "shared_pools",
        "custom_pool",
        "in_place",
        "bound_queue",
        "static_tensors",
        "spilled",
        "on_split_cores",
    ],
)
def test_each_way_to_hold_memory_computes_with_no_finding(module, kernel):
    x = np.arange(6 * 64, dtype=np.float32)
    y = np.zeros_like(x)
    assert module[kernel][1](x, y, outputs=[y]).findings == []
    np.testing.assert_array_equal(y, x + 1)


def facts(kernel, count, *inputs):
    y = np.zeros(count, np.int32)
    kernel[1](*inputs, y, outputs=[y])
    return y.tolist()


def test_buffers_lie_back_to_back_rounded_up_to_32_bytes(module):
    pool = 2 * 128 + 32
    top = pool + 1024
    assert facts(module.layout, 10) == [0, 128, 64, 160, 48, 256, pool + 64 + 32, top, 192 * 1024 - top, 160]


def test_queries_tags_and_event_ids(module):
    filling, full, ids, tags = [0, 1, 1, 1, 1, 1], [2, 0, 0], [2, 0, 1], [10, 11]
    assert facts(module.queue_state, 15) == [*filling, *full, *ids, *tags, 0]


def test_elements_shapes_and_traits(module):
    assert facts(module.elements, 7, np.arange(1, 9, dtype=np.int32)) == [1 + 3, 0xF2, -1, 64, 8, 4, 4 * 8 * 2]


def test_tensor_list(module):
    words = np.array([56, 2, 7, 7, 2 | 1 << 32, 2, 3, 0, 0], np.uint64)
    assert facts(module.tensor_list, 5, words, np.arange(6, dtype=np.int32) * 10) == [2, 2, 3, 6, 50]


@pytest.mark.parametrize("form", [0, 1], ids=["assigned", "bound to a reference"])
def test_stores_through_the_call_operator_are_seen(form):
    references = compile_kernels(Path(__file__).with_name("references.cpp"), defines={"FORM": form})
    assert facts(references.through_references, 8) == list(range(8))


def test_user_workspace_follows_the_systems(module):
    assert facts(module.workspaces, 3, np.zeros(32, np.uint8)) == [1, 1, 16 << 20]
