"""Builds a tfjs layers model: its topology, and its weights as float16."""

import json
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn.utils.fusion import fuse_conv_bn_eval


class Layers:
    """Each method adds layers and returns the name of the last, to feed into the next."""

    def __init__(self, channels: int = 3) -> None:
        self.layers: list[dict[str, object]] = []
        self.weights: dict[str, Tensor] = {}
        self.input = self.add("InputLayer", [], batch_input_shape=[None, None, None, channels])

    def add(self, kind: str, inputs: list[str], **config: object) -> str:
        name = str(config.get("name", f"{kind.lower()}_{len(self.layers)}"))
        nodes: list[object] = [[[source, 0, 0, {}] for source in inputs]] if inputs else []
        config["name"] = name
        self.layers.append({"name": name, "class_name": kind, "config": config, "inbound_nodes": nodes})
        return name

    def pad(self, x: str, by: int) -> str:
        return self.add("ZeroPadding2D", [x], padding=[[by, by], [by, by]])

    def activate(self, x: str, activation: str) -> str:
        return self.add("Activation", [x], activation=activation)

    def conv(self, x: str, conv: nn.Module, norm: nn.Module | None, activation: str = "linear") -> str:
        """A convolution with its batch norm folded in."""
        assert isinstance(conv, nn.Conv2d)
        if norm is not None:
            assert isinstance(norm, nn.BatchNorm2d)
            conv = fuse_conv_bn_eval(conv, norm)
        size, stride = conv.kernel_size[0], conv.stride[0]
        # TensorFlow's "same" pads a strided layer on one side only, PyTorch on both.
        if stride > 1 and conv.padding != (0, 0):
            x = self.pad(x, size // 2)
        config = {
            "kernel_size": [size, size],
            "strides": [stride, stride],
            "padding": "valid" if stride > 1 or (size > 1 and conv.padding == (0, 0)) else "same",
            "activation": activation,
        }
        if conv.groups > 1:
            name = self.add("DepthwiseConv2D", [x], **config)
            self.weights[f"{name}/depthwise_kernel"] = conv.weight.permute(2, 3, 0, 1)
        else:
            name = self.add("Conv2D", [x], filters=conv.out_channels, **config)
            self.weights[f"{name}/kernel"] = conv.weight.permute(2, 3, 1, 0)
        self.weights[f"{name}/bias"] = torch.zeros(conv.out_channels) if conv.bias is None else conv.bias
        return name

    def norm(self, x: str, norm: nn.Module) -> str:
        """A batch norm that follows no convolution. Its statistics go into its scale and shift."""
        assert isinstance(norm, nn.BatchNorm2d)
        assert norm.running_mean is not None
        assert norm.running_var is not None
        scale = norm.weight / (norm.running_var + norm.eps).sqrt()
        name = self.add("BatchNormalization", [x], epsilon=0)
        self.weights[f"{name}/gamma"] = scale
        self.weights[f"{name}/beta"] = norm.bias - norm.running_mean * scale
        self.weights[f"{name}/moving_mean"] = torch.zeros_like(scale)
        self.weights[f"{name}/moving_variance"] = torch.ones_like(scale)
        return name

    def dense(self, x: str, linear: nn.Linear, scale: float = 1) -> str:
        name = self.add("Dense", [x], units=linear.out_features)
        self.weights[f"{name}/kernel"] = linear.weight.T * scale
        self.weights[f"{name}/bias"] = linear.bias
        return name

    def holding(self, kind: str, x: str, weights: dict[str, Tensor], **config: object) -> str:
        """A layer of the engine's own, which takes its weights in order."""
        name = self.add(kind, [x], shapes=[weight.shape for weight in weights.values()], **config)
        self.weights |= {f"{name}/w{n}": weight for n, weight in enumerate(weights.values())}
        return name

    def save(self, outputs: list[str], folder: Path) -> None:
        halves = [w.detach().cpu().half().flatten() for w in self.weights.values()]
        (folder / "weights.bin").write_bytes(torch.cat(halves).numpy().tobytes())
        specs = [
            {"name": name, "shape": w.shape, "dtype": "float32", "quantization": {"dtype": "float16"}}
            for name, w in self.weights.items()
        ]
        config = {
            "name": folder.name,
            "layers": self.layers,
            "input_layers": [[self.input, 0, 0]],
            "output_layers": [[name, 0, 0] for name in outputs],
        }
        model = {
            "format": "layers-model",
            "modelTopology": {"class_name": "Model", "config": config},
            "weightsManifest": [{"paths": ["weights.bin"], "weights": specs}],
        }
        (folder / "model.json").write_text(json.dumps(model, separators=(",", ":")) + "\n")
