"""Exports ImageNet's DenseNet-121 as it is, for Wang's method. Nothing is trained."""

import hashlib
import json
from pathlib import Path

import timm
import torch
from torch import nn

from .card import pattern, probe
from .layers import Layers

NAME = "densenet121.tv_in1k"
SIZE = 224


def export(net: nn.Module, folder: Path) -> None:
    g = Layers()
    stages = dict(net.get_submodule("features").named_children())
    x = g.conv(g.input, stages["conv0"], stages["norm0"], "relu")
    x = g.add("MaxPooling2D", [g.pad(x, 1)], pool_size=[3, 3], strides=[2, 2])
    for name, stage in stages.items():
        if name.startswith("denseblock"):
            for layer in stage.children():
                part = dict(layer.named_children())
                y = g.conv(g.activate(g.norm(x, part["norm1"]), "relu"), part["conv1"], part["norm2"], "relu")
                x = g.add("Concatenate", [x, g.conv(y, part["conv2"], None)], axis=-1)
        elif name.startswith("transition"):
            part = dict(stage.named_children())
            x = g.conv(g.activate(g.norm(x, part["norm"]), "relu"), part["conv"], None)
            x = g.add("AveragePooling2D", [x], pool_size=[2, 2], strides=[2, 2])
    g.save([g.add("GlobalAveragePooling2D", [g.activate(g.norm(x, stages["norm5"]), "relu")])], folder)


@torch.no_grad()
def main() -> None:
    folder = Path(__file__).parent.parent / "densenet"
    folder.mkdir(exist_ok=True)
    net = timm.create_model(NAME, pretrained=True, num_classes=0).eval()
    export(net, folder)
    card = {
        "sha256": hashlib.sha256((folder / "weights.bin").read_bytes()).hexdigest(),
        "encoder": f"timm/{NAME} (ImageNet)",
        "credit": "Huang et al. 2017; torchvision's weights",
    }
    (folder / "card.json").write_text(json.dumps(card, indent=2) + "\n")
    reference = probe(net(pattern(SIZE)[None, :3] / 64 - 2))
    (folder / "reference.json").write_text(json.dumps(reference) + "\n")


if __name__ == "__main__":
    main()
