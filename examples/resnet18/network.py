"""ResNet-18 as an ONNX graph, from weights under the names that torchvision and timm give them."""

import numpy as np
from onnx import TensorProto, helper, numpy_helper

STAGES, BLOCKS = 4, 2


def resnet(weights, shape, top_five=False):
    """It takes `image` and gives `scores`; with `top_five`, it gives `best` and `classes` instead."""
    nodes = []

    def add(op_type, name, *inputs, **attributes):
        nodes.append(helper.make_node(op_type, inputs, [name], name, **attributes))
        return name

    def convolve(x, conv, norm, stride):
        pad = weights[f"{conv}.weight"].shape[-1] // 2
        x = add("Conv", conv, x, f"{conv}.weight", strides=[stride] * 2, pads=[pad] * 4)
        figures = (f"{norm}.{each}" for each in ("weight", "bias", "running_mean", "running_var"))
        return add("BatchNormalization", norm, x, *figures)

    x = add("Relu", "relu", convolve("image", "conv1", "bn1", 2))
    x = add("MaxPool", "maxpool", x, kernel_shape=[3, 3], strides=[2, 2], pads=[1] * 4)
    for block in (name.removesuffix(".conv1.weight") for name in sorted(weights) if name.endswith(".conv1.weight")):
        stride = 2 if f"{block}.downsample.0.weight" in weights else 1
        shortcut = convolve(x, f"{block}.downsample.0", f"{block}.downsample.1", 2) if stride == 2 else x
        x = add("Relu", f"{block}.relu1", convolve(x, f"{block}.conv1", f"{block}.bn1", stride))
        x = add("Add", f"{block}.add", convolve(x, f"{block}.conv2", f"{block}.bn2", 1), shortcut)
        x = add("Relu", f"{block}.relu2", x)
    x = add("Flatten", "flatten", add("GlobalAveragePool", "avgpool", x))
    outputs = {add("Gemm", "scores", x, "fc.weight", "fc.bias", transB=1): TensorProto.FLOAT}
    if top_five:
        outputs = {"best": TensorProto.FLOAT, "classes": TensorProto.INT32}
        nodes.append(helper.make_node("TopFive", ["scores"], list(outputs), "top5", domain="custom"))

    used = {name for node in nodes for name in node.input}
    graph = helper.make_graph(
        nodes,
        "resnet",
        [helper.make_tensor_value_info("image", TensorProto.FLOAT, shape)],
        [helper.make_tensor_value_info(name, dtype, None) for name, dtype in outputs.items()],
        [numpy_helper.from_array(array, name) for name, array in weights.items() if name in used],
    )
    opsets = [helper.make_opsetid("", 17), helper.make_opsetid("custom", 1)]
    return helper.make_model(graph, ir_version=8, opset_imports=opsets)


def random_weights(width=64, classes=1000, stages=STAGES, blocks=BLOCKS):
    """The defaults give the shapes of ResNet-18."""
    random, weights = np.random.default_rng(18), {}

    def layer(conv, norm, inputs, outputs, size):
        weights[f"{conv}.weight"] = random.normal(0, (inputs * size**2) ** -0.5, (outputs, inputs, size, size))
        weights.update({f"{norm}.{each}": random.uniform(0.5, 1.5, outputs) for each in ("weight", "running_var")})
        weights.update({f"{norm}.{each}": random.normal(0, 0.1, outputs) for each in ("bias", "running_mean")})

    layer("conv1", "bn1", 3, width, 7)
    channels = width
    for stage in range(stages):
        for block in (f"layer{stage + 1}.{index}" for index in range(blocks)):
            inputs, channels = channels, width << stage
            layer(f"{block}.conv1", f"{block}.bn1", inputs, channels, 3)
            layer(f"{block}.conv2", f"{block}.bn2", channels, channels, 3)
            if inputs != channels:
                layer(f"{block}.downsample.0", f"{block}.downsample.1", inputs, channels, 1)
    weights["fc.weight"] = random.normal(0, channels**-0.5, (classes, channels))
    weights["fc.bias"] = random.normal(0, 0.1, classes)
    return {name: array.astype(np.float32) for name, array in weights.items()}
