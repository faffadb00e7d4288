"""Trains the vessel U-Net."""

import random

import torch
from torch import Tensor

from . import segmentation, sources
from .card import publish
from .networks import UNet
from .training import cached, parse_run, train

SIZE = 768


def main() -> None:
    run = parse_run("vessels", minutes=11)
    examples = cached(
        run,
        lambda: [segmentation.example(p, SIZE, [(640, "JPEG", 75)]) for p in sources.vessels(run.data)],
    )
    training = [e for e in examples if not e.validation]
    net = UNet(classes=1, depth=2)

    def loss() -> Tensor:
        chosen = random.choices(training, k=8)
        patches = [segmentation.patch(e, segmentation.anywhere(e), 96) for e in chosen]
        return segmentation.loss(net, patches, torch.ones(1))

    steps = train(run, net, loss, rate=6e-4)
    (threshold,) = segmentation.best_thresholds(net, examples)
    publish(
        run,
        net,
        steps,
        {
            "input": {"size": SIZE, "normalise": "local-contrast"},
            "classes": ["VS"],
            "thresholds": {"VS": threshold},
        },
        ["CHASE_DB1", "HRF", "FIVES"],
        [p.path for p in sources.vessels(run.data)],
    )


if __name__ == "__main__":
    main()
