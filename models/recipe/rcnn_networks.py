"""Mask R-CNN's three networks. Its feature pyramid is the lesion U-Net, which stays frozen."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from .export import unet_levels
from .layers import Layers
from .networks import UNet

# The background comes first, and is not listed.
CLASSES = ["MA", "EX"]
STRIDES = [2, 4, 8, 16]
ANCHOR_SIDES = [5, 12, 28, 64]
ANCHOR_RATIOS = [0.5, 1, 2]
WIDTH = 32
BOX_BINS = 7
MASK_BINS = 28


class Pyramid(nn.Module):
    """Gives features at full size, then features at each stride, then each stride's proposals."""

    origin = f"Redfree's lesion network, on {UNet.origin}"

    def __init__(self, backbone: UNet) -> None:
        super().__init__()
        self.backbone = backbone.requires_grad_(False)
        self.laterals = nn.ModuleList(nn.Conv2d(width, WIDTH, 1) for width in (32, 64, 96, 256))
        self.hidden = nn.Conv2d(WIDTH, WIDTH, 3, padding=1)
        # For each anchor of a cell, a logit and a box's four offsets.
        self.proposals = nn.Conv2d(WIDTH, 5 * len(ANCHOR_RATIOS), 1)
        nn.init.normal_(self.proposals.weight, std=0.01)

    def forward(self, x: Tensor) -> list[Tensor]:
        finest, *others = self.backbone.eval().levels(x)
        features = [F.relu(lateral(level)) for lateral, level in zip(self.laterals, others, strict=True)]
        return [finest, *features, *(self.proposals(F.relu(self.hidden(level))) for level in features)]

    def describe(self, g: Layers) -> list[str]:
        finest, *others = unet_levels(g, self.backbone)
        features = [
            g.conv(x, lateral, None, "relu") for lateral, x in zip(self.laterals, others, strict=True)
        ]
        proposals = [g.conv(g.conv(x, self.hidden, None, "relu"), self.proposals, None) for x in features]
        return [finest, *features, *proposals]


class BoxHead(nn.Module):
    """For each region, a logit for the background and for each class, and then four offsets to its box."""

    origin = Pyramid.origin
    channels = WIDTH

    def __init__(self) -> None:
        super().__init__()
        self.first = nn.Conv2d(WIDTH, 128, BOX_BINS)
        self.second = nn.Conv2d(128, 128, 1)
        self.last = nn.Conv2d(128, 1 + len(CLASSES) + 4, 1)

    def forward(self, regions: Tensor) -> Tensor:
        answers: Tensor = self.last(F.relu(self.second(F.relu(self.first(regions))))).flatten(1)
        return answers

    def describe(self, g: Layers) -> list[str]:
        hidden = g.conv(g.conv(g.input, self.first, None, "relu"), self.second, None, "relu")
        return [g.conv(hidden, self.last, None)]


class MaskHead(nn.Module):
    """For each region, a map of logits for each class."""

    origin = Pyramid.origin
    channels = 16

    def __init__(self) -> None:
        super().__init__()
        self.hidden = nn.ModuleList(nn.Conv2d(self.channels, self.channels, 3, padding=1) for _ in range(3))
        self.last = nn.Conv2d(self.channels, len(CLASSES), 1)

    def forward(self, regions: Tensor) -> Tensor:
        for conv in self.hidden:
            regions = F.relu(conv(regions))
        logits: Tensor = self.last(regions)
        return logits

    def describe(self, g: Layers) -> list[str]:
        x = g.input
        for conv in self.hidden:
            x = g.conv(x, conv, None, "relu")
        return [g.conv(x, self.last, None)]


class MaskRcnn(nn.Module):
    def __init__(self, backbone: UNet) -> None:
        super().__init__()
        self.pyramid = Pyramid(backbone)
        self.boxes = BoxHead()
        self.masks = MaskHead()

    def forward(self, x: Tensor) -> list[Tensor]:
        outputs: list[Tensor] = self.pyramid(x)
        return [output.to(torch.float32) for output in outputs]
