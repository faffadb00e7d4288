"""Trains Wang's vessel U-Net, which `redfree train --depth wang` starts from."""

import random

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from . import augment, enhancements, normalise, segmentation, sources
from .card import publish
from .crops import stacked
from .retina import cut, open_retina
from .sources import Outlined
from .training import DEVICE, Lesson, cached, parse_run, train
from .wang_networks import PatchUNet

SIZE = 1024
PATCH = 48


def equalised_crop(photo: Outlined) -> NDArray[np.uint8]:
    picture, retina = open_retina(photo.path)
    mask = segmentation.mask_plane(photo.masks[0], retina, SIZE).numpy()
    return np.concatenate([enhancements.for_vessels(cut(picture, retina, SIZE).numpy()), mask])


def main() -> None:
    run = parse_run("patch-vessels", minutes=40, batch=32, rate=1e-3)
    photos = sources.vessels(run.data, run.without)
    planes = cached(run, run.label, lambda: stacked(equalised_crop, photos))
    taught = planes[[not photo.validation for photo in photos]]
    net = PatchUNet()

    def patch() -> Tensor:
        top, left = (random.randint(0, SIZE - PATCH) for _ in range(2))
        return augment.quarter_turn(random.choice(taught)[:, top : top + PATCH, left : left + PATCH])

    def inputs_of(some: Tensor) -> Tensor:
        return normalise.plain(*normalise.planes(some[:, :4]))

    def lesson() -> Lesson[Tensor]:
        patches = torch.stack([patch() for _ in range(run.batch)]).to(DEVICE)
        truth = patches[:, 4:] / 255
        return inputs_of(patches), lambda logits: segmentation.loss(logits, truth, torch.ones(1))

    steps = train(run, net, lesson)
    held = planes[[photo.validation for photo in photos]]
    (threshold,) = segmentation.best_thresholds(net, list(zip(inputs_of(held), held[:, 4:], strict=True)))
    plan = {
        "task": "vessels",
        "input": {"size": SIZE, "normalise": "equalised-grey"},
        "classes": ["VS"],
        "thresholds": {"VS": threshold},
    }
    data = [name for name in sources.VESSEL_SETS.values() if name != run.without]
    publish(run, net, steps, plan, data, [photo.path for photo in photos])


if __name__ == "__main__":
    main()
