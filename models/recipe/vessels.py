"""Trains the vessel U-Net."""

import random
from statistics import mean

import torch
from torch import Tensor

from . import patches, segmentation, sources
from .card import publish
from .networks import UNet
from .training import Lesson, cached, parse_run, train

SIZE = 1024
COPIES = [(760, "JPEG", 80), (560, "JPEG", 90)]


def main() -> None:
    run = parse_run("vessels", minutes=100, batch=8, rate=8e-4)
    photos = sources.vessels(run.data, run.without)
    examples = cached(run, run.label, lambda: [patches.example(p, SIZE, COPIES) for p in photos])
    training = [e for e in examples if not e.validation]
    net = UNet(1, run.pretrained, depth=2, blocks=1)

    def lesson() -> Lesson[Tensor]:
        planes = torch.stack([patches.patch(e, 96) for e in random.choices(training, k=run.batch)])
        return planes[:, :3], lambda logits: segmentation.loss(logits, planes[:, 3:], torch.ones(1))

    steps = train(run, net, lesson)
    # The sets disagree on how fine a vessel is worth marking, so each has an equal say.
    held = [
        (p.path.parent, (e.copies[0], e.truth)) for e, p in zip(examples, photos, strict=True) if p.validation
    ]
    by_set = [[pair for folder, pair in held if folder == each] for each in {folder for folder, _ in held}]
    threshold = round(mean(segmentation.best_thresholds(net, some)[0] for some in by_set), 2)
    plan = {
        "input": {"size": SIZE, "normalise": "local-contrast"},
        "classes": ["VS"],
        "thresholds": {"VS": threshold},
    }
    data = [name for name in sources.VESSEL_SETS.values() if name != run.without]
    publish(run, net, steps, plan, data, [p.path for p in photos])


if __name__ == "__main__":
    main()
