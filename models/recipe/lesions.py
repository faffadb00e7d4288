"""Trains the U-Net for the four lesions."""

import random
from pathlib import Path

import torch
import torch.nn.functional as F
from torch import Tensor

from . import segmentation, sources
from .card import publish
from .networks import UNet
from .segmentation import Example
from .sources import Outlined
from .training import batch, cached, parse_run, train, warm_start

SIZE = 1024
PATCH = 160
CELL = 16
CLASSES = ["MA", "HE", "EX", "SE"]
# Without these weights microaneurysms, a thousandth of the pixels, are never learnt.
RARITY = torch.tensor([8.0, 3, 2, 3])
CENTRED_ON = [0, 0, 0, 1, 1, 1, 1, 2, 2, 3, 3]
# The healthy eyes come as smaller files. Diseased eyes must too, or compression would mean health.
COPIES = [(1608, "JPEG", 80), (900, "JPEG", 80), (640, "WEBP", 80)]


def healthy_eyes(data: Path) -> list[Outlined]:
    def healthy(photos: list[sources.Graded]) -> list[sources.Graded]:
        return [p for p in photos if p.healthy and not p.validation]

    chosen = healthy(sources.idrid_graded(data))[:70] + healthy(sources.deepdrid(data))[::10]
    chosen += healthy(sources.odir(data))[::40]
    return [Outlined(p.path, [None] * len(CLASSES), validation=False) for p in chosen]


@torch.no_grad()
def false_marks(net: UNet, examples: list[Example]) -> Tensor:
    """How surely each cell is marked where nothing is. Patches drawn by chance seldom hit one."""

    def wrongly_marked(source: Example) -> Tensor:
        chances = net(batch([source.copies[0].float()]))[0].sigmoid().cpu()
        near_truth = F.max_pool2d((source.truth > 0).float(), 7, 1, 3)
        return F.max_pool2d(chances * (1 - near_truth), CELL).amax(0) ** 2

    return torch.stack([wrongly_marked(source) for source in examples])


def mistaken_patch(examples: list[Example], marks: Tensor) -> Tensor:
    drawn = torch.multinomial(marks.flatten(), 1)[0]
    photo, y, x = (int(n) for n in torch.unravel_index(drawn, marks.shape))
    return segmentation.patch(examples[photo], (y * CELL + CELL // 2, x * CELL + CELL // 2), PATCH)


def diseased_patch(examples: list[Example]) -> Tensor:
    kind = random.choice(CENTRED_ON)
    (source,) = random.choices(examples, [len(e.spots[kind]) ** 0.3 for e in examples])
    y, x = source.spots[kind][random.randrange(len(source.spots[kind]))].tolist()
    return segmentation.patch(source, (y, x), PATCH)


def main() -> None:
    run = parse_run("lesions", minutes=35)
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

    pools = [training, healthy[::2]]
    marks = [torch.ones(len(pool), SIZE // CELL, SIZE // CELL) for pool in pools]
    if warm_start(run, net):
        marks = cached(run, lambda: [false_marks(net.eval(), pool) for pool in pools], "mistakes")

    def loss() -> Tensor:
        patches = [diseased_patch(training) for _ in range(5)]
        patches += [mistaken_patch(pool, where) for pool, where in zip(pools, marks, strict=True)]
        eye = random.choice(random.choice((training, healthy)))
        patches.append(segmentation.patch(eye, segmentation.anywhere(eye), PATCH))
        return segmentation.loss(net, patches, RARITY)

    steps = train(run, net, loss, rate=3e-4)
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
        ["IDRiD", "DeepDRiD", "ODIR-2019"],
        [p.path for p in outlined + unmarked],
    )


if __name__ == "__main__":
    main()
