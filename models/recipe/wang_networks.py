"""The two networks of Wang 2018."""

import timm
import torch
import torch.nn.functional as F
from torch import Tensor, nn

from .layers import Layers
from .networks import Heads

DENSENET = "densenet121.tv_in1k"


class DenseNet(nn.Module):
    """Gives DenseNet-121's pooled features."""

    origin = f"timm/{DENSENET} (ImageNet)"

    def __init__(self, questions: int) -> None:
        super().__init__()
        self.encoder = timm.create_model(DENSENET, pretrained=True).get_submodule("features")
        self.heads = Heads(1024, questions)

    def forward(self, x: Tensor) -> Tensor:
        features: Tensor = self.encoder(x).mean((2, 3))
        return features

    def describe(self, g: Layers) -> list[str]:
        stages = dict(self.encoder.named_children())

        def normed(x: str, norm: nn.Module) -> str:
            return g.activate(g.norm(x, norm), "relu")

        x = g.conv(g.input, stages["conv0"], stages["norm0"], "relu")
        x = g.add("MaxPooling2D", [g.pad(x, 1)], pool_size=[3, 3], strides=[2, 2])
        for name, stage in stages.items():
            if name.startswith("denseblock"):
                for layer in stage.children():
                    part = dict(layer.named_children())
                    y = g.conv(normed(x, part["norm1"]), part["conv1"], part["norm2"], "relu")
                    x = g.add("Concatenate", [x, g.conv(y, part["conv2"], None)], axis=-1)
            elif name.startswith("transition"):
                part = dict(stage.named_children())
                x = g.conv(normed(x, part["norm"]), part["conv"], None)
                x = g.add("AveragePooling2D", [x], pool_size=[2, 2], strides=[2, 2])
        return [g.add("GlobalAveragePooling2D", [normed(x, stages["norm5"])])]


class Convolutions(nn.Module):
    """Two, with dropout between them."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.first, self.second = (nn.Conv2d(width, outputs, 3, padding=1) for width in (inputs, outputs))
        for conv in (self.first, self.second):
            nn.init.kaiming_uniform_(conv.weight)

    def forward(self, x: Tensor) -> Tensor:
        return F.relu(self.second(F.dropout(F.relu(self.first(x)), 0.2, self.training)))

    def describe(self, g: Layers, x: str) -> str:
        x = g.add("Dropout", [g.conv(x, self.first, None, "relu")], rate=0.2)
        return g.conv(x, self.second, None, "relu")


class PatchUNet(nn.Module):
    origin = "Wang's patch U-Net, with no pretraining"

    def __init__(self) -> None:
        super().__init__()
        self.fine, self.middle, self.coarse = Convolutions(3, 16), Convolutions(16, 32), Convolutions(32, 64)
        self.to_middle, self.to_fine = Convolutions(96, 32), Convolutions(48, 16)
        self.head = nn.Conv2d(16, 1, 1)

    def forward(self, x: Tensor) -> Tensor:
        fine = self.fine(x)
        middle = self.middle(F.max_pool2d(fine, 2))
        x = self.coarse(F.max_pool2d(middle, 2))
        for skip, level in ((middle, self.to_middle), (fine, self.to_fine)):
            x = level(torch.cat([skip, F.interpolate(x, scale_factor=2)], 1))
        logits: Tensor = self.head(x)
        return logits

    def describe(self, g: Layers) -> list[str]:
        def halved(x: str) -> str:
            return g.add("MaxPooling2D", [x], pool_size=[2, 2], strides=[2, 2])

        fine = self.fine.describe(g, g.input)
        middle = self.middle.describe(g, halved(fine))
        x = self.coarse.describe(g, halved(middle))
        for skip, level in ((middle, self.to_middle), (fine, self.to_fine)):
            enlarged = g.add("UpSampling2D", [x], size=[2, 2])
            x = level.describe(g, g.add("Concatenate", [skip, enlarged], axis=-1))
        return [g.conv(x, self.head, None)]
