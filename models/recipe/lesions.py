"""Trains the U-Net for the four lesions and the optic disc."""

import random
from pathlib import Path

import torch
from torch import Tensor

from . import segmentation, sources
from .card import publish
from .networks import UNet
from .segmentation import Example
from .sources import Outlined
from .training import cached, parse_run, train

SIZE = 1024
PATCH = 160
CLASSES = ["MA", "HE", "EX", "SE", "OD"]
# Without these weights microaneurysms, a thousandth of the pixels, are never learnt.
RARITY = torch.tensor([8.0, 3, 2, 3, 1])
CENTRED_ON = [0, 0, 0, 1, 1, 1, 1, 2, 2, 3, 3, 4, None, None]
# The healthy eyes come as smaller files. Diseased eyes must too, or compression would mean health.
COPIES = [(1608, "JPEG", 80), (900, "JPEG", 80), (640, "WEBP", 80)]


def healthy_eyes(data: Path) -> list[Outlined]:
    chosen = [p for p in sources.idrid_graded(data) if p.healthy and not p.validation][:70]
    chosen += [p for p in sources.deepdrid(data) if p.healthy and not p.validation][::10]
    return [Outlined(p.path, [None] * len(CLASSES), validation=False) for p in chosen]


def diseased_patch(examples: list[Example]) -> Tensor:
    kind = random.choice(CENTRED_ON)
    if kind is None:
        source = random.choice(examples)
        return segmentation.patch(source, segmentation.anywhere(source), PATCH)
    (source,) = random.choices(examples, [len(e.spots[kind]) ** 0.3 for e in examples])
    y, x = source.spots[kind][random.randrange(len(source.spots[kind]))].tolist()
    return segmentation.patch(source, (y, x), PATCH)


class DiscBlind(torch.nn.Module):
    """Takes the disc out of the loss for the last patches: healthy eyes have no outline of it."""

    def __init__(self, net: UNet, healthy: int) -> None:
        super().__init__()
        self.net = net
        self.healthy = healthy

    def forward(self, x: Tensor) -> Tensor:
        logits: Tensor = self.net(x)
        unknown = torch.zeros(*logits.shape[:2], 1, 1, dtype=torch.bool, device=x.device)
        unknown[-self.healthy :, CLASSES.index("OD")] = True
        return logits.masked_fill(unknown, -20)


def main() -> None:
    run = parse_run("lesions", minutes=70)
    outlined, unmarked = sources.idrid_lesions(run.data, CLASSES), healthy_eyes(run.data)
    diseased, healthy = cached(
        run,
        lambda: (
            [segmentation.example(p, SIZE, COPIES) for p in outlined],
            [segmentation.example(p, SIZE, []) for p in unmarked],
        ),
    )
    training = [e for e in diseased if not e.validation]
    net = UNet(classes=len(CLASSES), depth=3)

    def loss() -> Tensor:
        patches = [diseased_patch(training) for _ in range(7)]
        eye = random.choice(healthy)
        patches.append(segmentation.patch(eye, segmentation.anywhere(eye), PATCH))
        return segmentation.loss(DiscBlind(net, healthy=1), patches, RARITY)

    steps = train(run, net, loss, rate=4e-4)
    thresholds = segmentation.best_thresholds(net, diseased)
    publish(
        run,
        net,
        steps,
        {
            "input": {"size": SIZE, "normalise": "local-contrast"},
            "classes": CLASSES,
            "thresholds": dict(zip(CLASSES, thresholds, strict=True)),
        },
        ["IDRiD", "DeepDRiD"],
        [p.path for p in outlined + unmarked],
    )


if __name__ == "__main__":
    main()
