"""Frozen TensorFlow graphs, through atc, against TensorFlow."""

import numpy as np
import pytest
from models.graphs import load, normal

import glasscore
from glasscore.sdk.commands import atc

tf = pytest.importorskip("tensorflow")


def convert(graph, folder, *options):
    (folder / "frozen.pb").write_bytes(graph.as_graph_def().SerializeToString())
    words = [f"--model={folder / 'frozen.pb'}", "--framework=3", f"--output={folder / 'model'}", *options]
    atc.main([*words, "--soc_version=Ascend910B1"])
    return load(folder / "model.om")


def test_a_classifier_in_nhwc(tmp_path):
    image, ones = normal(2, 9, 10, 3), np.ones(16, np.float32)
    with tf.Graph().as_default() as graph:
        x = tf.compat.v1.placeholder(tf.float32, [None, 9, 10, 3], "image")
        x = tf.nn.bias_add(tf.nn.conv2d(x, normal(3, 3, 3, 16) / 5, [1, 2, 1, 1], "SAME"), normal(16))
        x, _, _ = tf.compat.v1.nn.fused_batch_norm(x, normal(16), ones, normal(16), 2 * ones, is_training=False)
        x = tf.nn.max_pool2d(tf.nn.relu6(x), 2, 2, "SAME")
        x = tf.nn.depthwise_conv2d(x, normal(2, 2, 16, 2) / 4, [1, 1, 1, 1], "VALID")
        x = tf.reshape(tf.concat(tf.split(x, [10, -1], 3)[::-1], 3)[..., tf.newaxis, ::2], [tf.shape(x)[0], -1])
        scores = tf.nn.leaky_relu(tf.matmul(x, normal(7, 128) / 12, transpose_b=True), name="scores")
        best = tf.argmax(scores, 1, name="best")
        with tf.compat.v1.Session() as session:
            expected = session.run([scores, best], {"image:0": image})
    model = convert(graph, tmp_path, "--input_shape=image:2,9,10,3", "--out_nodes=scores:0;best:0")
    results = model(image=image)
    np.testing.assert_allclose(results[0], expected[0], atol=5e-3)
    np.testing.assert_array_equal(results[1], expected[1], strict=True)


def test_a_graph_with_variables_is_refused(tmp_path):
    with tf.Graph().as_default() as graph:
        tf.compat.v1.get_variable("weights", [3]) * tf.compat.v1.placeholder(tf.float32, [3])
    with pytest.raises(glasscore.OperatorError, match="not frozen: weights"):
        convert(graph, tmp_path)
