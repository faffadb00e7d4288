"""Trains the U-Net for the four lesions."""

import random

import numpy as np
import torch
import torch.nn.functional as F
from numpy.typing import NDArray
from torch import Tensor

from . import artefacts, augment, normalise, segmentation, sources
from .card import publish
from .crops import Crops, drawer, graded_crops, stacked
from .networks import UNet
from .retina import cut, open_retina
from .sources import Outlined
from .training import DEVICE, Lesson, Run, cached, parse_run, train

SIZE = 1024
WINDOW = 256
ZOOM = SIZE / WINDOW
CLASSES = ["MA", "HE", "EX", "SE"]
# Without these weights microaneurysms, a thousandth of the pixels, are never learnt.
RARITY = torch.tensor([6.0, 3, 2, 3])
CENTRED_ON = [0, 0, 0, 1, 1, 1, 1, 2, 2, 3, 3]
# Eyes without lesions: those whose files hold fine detail, and those that come small.
DETAILED = {"IDRiD": 0.65, "JSIEC": 0.35}
SMALL = {"DeepDRiD": 0.4, "ODIR-2019": 0.6}


def outlined_crop(photo: Outlined) -> NDArray[np.uint8]:
    picture, retina = open_retina(photo.path)
    masks = [segmentation.mask_plane(mask, retina, SIZE) for mask in photo.masks]
    return torch.cat([cut(picture, retina, SIZE), *masks]).numpy()


def window_at(x: float, y: float) -> Tensor:
    affine = augment.pose(ZOOM * augment.spread(1.3), 180, 0.7 / ZOOM)
    affine[:, 2] += torch.tensor([x, y])
    return affine


def anywhere() -> Tensor:
    return window_at(random.uniform(-0.7, 0.7), random.uniform(-0.6, 0.6))


def contrast(crops: Tensor, poses: list[Tensor], coarsened: float) -> Tensor:
    colour, inside = augment.posed(crops, poses, WINDOW)
    colour = augment.sometimes(0.6, lambda some: artefacts.other_camera(some, ZOOM), colour)
    colour = augment.sometimes(coarsened, lambda some: augment.coarsen(some, 2.3), colour)
    return normalise.local_contrast(colour, inside, grid=round(normalise.GRID / ZOOM))


def healthy(crops: Tensor, coarsened: float) -> Tensor:
    return contrast(crops, [anywhere() for _ in crops], coarsened)


def transplanted(hosts: Tensor, diseased: Tensor, truth: Tensor) -> Tensor:
    """Only IDRiD has masks. Without this, the look of any other camera would come to mean health."""
    around = F.avg_pool2d(F.max_pool2d((truth.amax(1, keepdim=True) > 0.1).float(), 9, 1, 4), 5, 1, 2)
    return torch.lerp(hosts, diseased, around)


class Windows:
    """Windows on IDRiD's outlined photos, and on eyes that have no lesions."""

    def __init__(self, run: Run) -> None:
        outlined = sources.idrid_lesions(run.data, CLASSES)
        planes = cached(run, "outlined", lambda: stacked(outlined_crop, outlined)).to(DEVICE)
        self.taught = planes[[not photo.validation for photo in outlined]]
        self.held = planes[[photo.validation for photo in outlined]]
        self.spots = [
            [(mask > 127).nonzero().cpu() for mask in masks] for masks in self.taught[:, 4:].unbind(1)
        ]

        self.small = graded_crops(run)
        clean = [photo for photo in self.small.photos if photo.no_lesions and not photo.validation]
        self.detailed = Crops(run, "detailed", [photo for photo in clean if photo.source in DETAILED], SIZE)
        self.detailed.planes = self.detailed.planes.to(DEVICE)
        self.draw_detailed = drawer(self.detailed.photos, DETAILED, lambda photo: photo.healthy)
        self.draw_small = drawer([p for p in clean if p.source in SMALL], SMALL, lambda photo: photo.healthy)
        self.data = [*DETAILED, *SMALL]
        self.photos = [photo.path for photo in outlined] + [photo.path for photo in clean]

    def on_a_lesion(self) -> tuple[int, Tensor]:
        if random.random() < 0.25:
            return random.randrange(len(self.taught)), anywhere()
        marked = self.spots[random.choice(CENTRED_ON)]
        (n,) = random.choices(range(len(self.taught)), [len(pixels) ** 0.3 for pixels in marked])
        y, x = (marked[n][random.randrange(len(marked[n]))] / SIZE * 2 - 1).tolist()
        return n, window_at(x, y)

    def diseased(self, count: int, coarsened: float) -> tuple[Tensor, Tensor]:
        chosen, poses = (list(part) for part in zip(*(self.on_a_lesion() for _ in range(count)), strict=True))
        crops = self.taught[chosen]
        return contrast(crops, poses, coarsened), augment.warp(crops[:, 4:], poses, WINDOW) / 255

    def draw(self, count: int) -> tuple[Tensor, Tensor]:
        """Inputs, and the share of each pixel that is in each class."""
        eighth = count // 8
        (own, own_truth), (moved, moved_truth) = self.diseased(4 * eighth, 0.3), self.diseased(eighth, 1)
        hosts, others = healthy(self.small.of(self.draw_small(2 * eighth)), 0).chunk(2)
        unmarked = torch.cat([others, healthy(self.detailed.of(self.draw_detailed(2 * eighth)), 0.3)])
        inputs = torch.cat([own, transplanted(hosts, moved, moved_truth), unmarked])
        truth = F.pad(torch.cat([own_truth, moved_truth]), (0, 0, 0, 0, 0, 0, 0, len(unmarked)))
        return augment.sometimes(0.6, augment.recontrast, inputs), truth


def main() -> None:
    run = parse_run("lesions", minutes=180, batch=8, rate=3e-4)
    windows = Windows(run)

    def lesson() -> Lesson[Tensor]:
        inputs, truth = windows.draw(run.batch)
        return inputs, lambda logits: segmentation.loss(logits, truth, RARITY)

    net = UNet(len(CLASSES), run.pretrained, depth=3)
    steps = train(run, net, lesson)
    held = windows.held
    inputs = normalise.local_contrast(*normalise.planes(held[:, :4]))
    thresholds = segmentation.best_thresholds(net, list(zip(inputs, held[:, 4:], strict=True)))
    plan = {
        "input": {"size": SIZE, "normalise": "local-contrast"},
        "classes": CLASSES,
        "thresholds": dict(zip(CLASSES, thresholds, strict=True)),
    }
    publish(run, net, steps, plan, windows.data, windows.photos)


if __name__ == "__main__":
    main()
