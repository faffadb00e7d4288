"""Trains the U-Net that outlines the optic disc in a close-up of it."""

import random
from dataclasses import dataclass

import torch
from PIL import Image
from torch import Tensor

from . import augment, normalise, segmentation, sources
from .card import publish
from .networks import UNet
from .retina import Retina, cut, open_retina
from .sources import Outlined
from .training import Lesson, cached, parse_run, train

SIZE = 128
# The stored close-up is this many discs across, with room to turn, shift and zoom out.
DISCS_STORED = 4
STORED = 256


@dataclass(frozen=True)
class CloseUp:
    """Red, green, blue, the inside of the retina, and the disc."""

    planes: Tensor
    validation: bool


def close_up(photo: Outlined) -> CloseUp:
    picture, retina = open_retina(photo.path)
    assert photo.masks[0] is not None
    box = Image.open(photo.masks[0]).convert("RGB").getbbox()
    assert box is not None
    left, top, right, bottom = box
    side = (right - left + bottom - top) * DISCS_STORED // 2
    around = Retina(retina.outline, (left + right - side) // 2, (top + bottom - side) // 2, side)
    planes = [cut(picture, around, STORED), segmentation.mask_plane(photo.masks[0], around, STORED)]
    return CloseUp(torch.cat(planes), photo.validation)


def crescent(colour: Tensor, disc: Tensor) -> Tensor:
    """Atrophy or pigment beside the disc: common in myopic eyes, rare in IDRiD, and not part of the disc."""
    affine = augment.pose(random.uniform(1, 1.3), 180, 0.15)
    beside = augment.soften(augment.warp(disc, [affine], SIZE), random.uniform(1.5, 5)) * (1 - disc)
    tint = torch.exp(random.uniform(-0.35, 0.35) * torch.tensor([0.6, 1, 1.2]))[:, None, None]
    return torch.lerp(colour, colour * tint, beside).clamp(0, 1)


def cup(colour: Tensor, disc: Tensor) -> Tensor:
    """A large, pale cup, as in glaucoma. It is part of the disc, however bright."""
    centre = disc[0, 0].nonzero().float().mean(0) / SIZE * 2 - 1
    affine = augment.pose(random.uniform(0.45, 0.85), 180)
    affine[:, 2] = centre.flip(0) - affine[:, :2] @ (centre.flip(0) + 0.1 * torch.randn(2))
    within = augment.soften(augment.warp(disc, [affine], SIZE), random.uniform(3, 14)) * disc
    pale = torch.tensor([1, random.uniform(0.8, 1), random.uniform(0.2, 0.9)])[:, None, None]
    return torch.lerp(colour, pale * (0.5 + colour[:, 1:2]), within * random.uniform(0.3, 0.8)).clamp(0, 1)


def augmented(source: CloseUp) -> Tensor:
    """The disc fills from a quarter to four fifths of the view, as from wide fields to narrow."""
    zoom = DISCS_STORED * 0.48 * augment.spread(random.choice((1.15, 1.7)))
    pose = augment.pose(zoom, random.choice((25, 180)), 0.25 / zoom)
    planes = augment.warp(source.planes[None], [pose], SIZE)
    colour, inside, disc = planes[:, :3] / 255, (planes[:, 3:4] > 0.99).float(), planes[:, 4:] / 255
    if random.random() < 0.2:
        colour = crescent(colour, disc)
    if random.random() < 0.4:
        colour = cup(colour, disc)
    colour = augment.recolour(augment.relight(colour) if random.random() < 0.5 else colour, 1.3)
    if random.random() < 0.4:
        colour = augment.soften(colour, random.uniform(1.1, 2.5))
    if random.random() < 0.3:
        colour = augment.compress(colour)
    return torch.cat([normalise.plain(colour, inside), disc], 1)


def main() -> None:
    run = parse_run("disc", minutes=14, batch=8, rate=6e-4)
    photos = sources.idrid_lesions(run.data, ["OD"])
    training = [c for c in cached(run, "discs", lambda: [close_up(p) for p in photos]) if not c.validation]
    net = UNet(1, run.pretrained, depth=3, blocks=1)

    def lesson() -> Lesson[Tensor]:
        planes = torch.cat([augmented(c) for c in random.choices(training, k=run.batch)])
        return planes[:, :3], lambda logits: segmentation.loss(logits, planes[:, 3:], torch.ones(1))

    steps = train(run, net, lesson)
    plan = {"input": {"size": SIZE, "normalise": "plain"}, "classes": ["OD"], "thresholds": {"OD": 0.45}}
    publish(run, net, steps, plan, ["IDRiD"], [p.path for p in photos])


if __name__ == "__main__":
    main()
