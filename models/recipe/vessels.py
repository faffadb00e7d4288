"""Trains the vessel U-Net."""

import random
from statistics import mean

import torch
from torch import Tensor

from . import segmentation, sources
from .card import publish
from .networks import UNet
from .training import cached, parse_run, train

SIZE = 1024
COPIES = [(760, "JPEG", 80), (560, "JPEG", 90)]


def main() -> None:
    run = parse_run("vessels", minutes=22)
    photos = sources.vessels(run.data, run.without)
    examples = cached(run, lambda: [segmentation.example(p, SIZE, COPIES) for p in photos])
    training = [e for e in examples if not e.validation]
    net = UNet(classes=1, depth=2, blocks=1)

    def loss() -> Tensor:
        chosen = random.choices(training, k=8)
        patches = [segmentation.patch(e, segmentation.anywhere(e), 96) for e in chosen]
        return segmentation.loss(net, patches, torch.ones(1))

    steps = train(run, net, loss, rate=8e-4)
    # The sets disagree on how fine a vessel is worth marking, so each has an equal say.
    sets = {photo.path.parent for photo in photos if photo.validation}
    by_set = [[e for e, photo in zip(examples, photos, strict=True) if photo.path.parent == s] for s in sets]
    threshold = round(mean(segmentation.best_thresholds(net, some)[0] for some in by_set), 2)
    publish(
        run,
        net,
        steps,
        {
            "input": {"size": SIZE, "normalise": "local-contrast"},
            "classes": ["VS"],
            "thresholds": {"VS": threshold},
        },
        [name for name in sources.VESSEL_SETS.values() if name != run.without],
        [p.path for p in photos],
    )


if __name__ == "__main__":
    main()
