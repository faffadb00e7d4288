"""Trains the network that judges the field: is it a retina, can it be graded, where is the fovea."""

import math
import random
from dataclasses import dataclass
from pathlib import Path

import torch
import torch.nn.functional as F
from torch import Tensor

from . import augment, impostors, normalise, sources
from .card import publish
from .networks import FieldNet
from .retina import cut, open_retina
from .training import batch, cached, parse_run, train

SIZE = 256
STORED = 320
STRIDE = 8
UNKNOWN = -1.0
AXIS = (torch.arange(SIZE) + 0.5) / SIZE * 2 - 1


@dataclass(frozen=True)
class Field:
    crop: Tensor
    # Disc and fovea, from -1 to 1 across the crop.
    landmarks: Tensor | None
    clear: bool


def chosen_photos(data: Path) -> list[sources.Graded]:
    landmarks = sources.idrid_landmarks(data)
    photos = [p for p in sources.idrid_graded(data) if p.path in landmarks]
    return [p for p in photos + sources.deepdrid(data)[::3] + sources.odir(data)[::5] if not p.validation]


def prepare(data: Path) -> list[Field]:
    landmarks = sources.idrid_landmarks(data)
    fields = []
    for photo in chosen_photos(data):
        picture, retina = open_retina(photo.path)
        points = None
        if photo.path in landmarks:
            corner = torch.tensor([retina.left, retina.top])
            points = (torch.tensor(landmarks[photo.path]) - corner) / retina.side * 2 - 1
        fields.append(Field(cut(picture, retina, STORED), points, photo.clear))
    return fields


def aperture() -> Tensor:
    """A camera's round opening, which some sensors cut at top and bottom."""
    circle = AXIS[None] ** 2 + AXIS[:, None] ** 2 < 1
    return (circle & (AXIS[:, None].abs() < random.choice((1, 1, 0.83, 0.7))))[None].float()


def spoil(colour: Tensor) -> Tensor:
    """Ruins a photo the way that a blink, a small pupil, a cataract or bad focus does."""
    fault = random.choice(("cover", "cover", "blur", "blur", "dark", "haze", "glare"))
    if fault == "cover":
        angle = random.uniform(0, 2 * math.pi)
        along = AXIS[None] * math.cos(angle) + AXIS[:, None] * math.sin(angle)
        covered = ((along - random.uniform(-0.3, 0.2)) * random.choice((8, 25, 200))).sigmoid()
        lid = torch.tensor(random.choice(([0, 0, 0], [0.1, 0.04, 0.02], [0.8, 0.6, 0.5], [1, 1, 1])))
        return colour * (1 - covered) + lid[:, None, None] * random.uniform(0.6, 1) * covered
    if fault == "blur":
        return augment.soften(colour, random.uniform(4.5, 16))
    if fault == "dark":
        return (colour * random.uniform(0.02, 0.05) / (colour.mean() + 1e-3) * 255).round() / 255
    if fault == "haze":
        return torch.lerp(augment.soften(colour, 32), colour, random.uniform(0.03, 0.2))
    return (colour * random.uniform(2, 4) + random.uniform(0.4, 0.7)).clamp(max=1)


def heatmaps(points: Tensor) -> Tensor:
    cells = AXIS.view(-1, STRIDE).mean(1)
    distance = (cells[None] - points[:, :1, None]) ** 2 + (cells[:, None] - points[:, 1:, None]) ** 2
    return torch.exp(-distance / (2 * 0.075**2))


def retina_sample(field: Field) -> tuple[Tensor, Tensor, Tensor]:
    """An input, its maps and its two scores. Zooming in stands for 30° and disc-centred fields."""
    zoom = random.uniform(1.1, 1.6) if random.random() < 0.4 else random.uniform(0.95, 1.05)
    affine = augment.pose(zoom, 25, max(0.03, 1.1 - 1 / zoom if zoom > 1.1 else 0))
    planes = augment.warp(field.crop, affine, SIZE)
    colour, inside = augment.recolour(planes[:3] / 255, 1.5), (planes[3:] > 0.99) * aperture()
    maps = torch.full((2, SIZE // STRIDE, SIZE // STRIDE), UNKNOWN)
    gradable = 1.0 if field.clear else UNKNOWN
    if random.random() < (0.15 if field.landmarks is not None else 0.4):
        colour, gradable = spoil(colour), 0.0
        inside = inside * (colour.amax(0) > 0.004)
    elif field.landmarks is not None:
        maps = heatmaps((field.landmarks - affine[:, 2]) @ torch.inverse(affine[:, :2]).T)
    if random.random() < 0.05:
        colour = colour[1:2].expand(3, -1, -1)
    return normalise.plain(colour, inside), maps, torch.tensor([1.0, gradable])


def known_loss(logits: Tensor, truth: Tensor) -> Tensor:
    known = truth != UNKNOWN
    each = F.binary_cross_entropy_with_logits(logits, truth.clamp(min=0), reduction="none")
    return (each * known).sum() / known.sum().clamp(min=1)


def main() -> None:
    run = parse_run("field", minutes=16)
    fields = cached(run, lambda: prepare(run.data))
    marked = [f for f in fields if f.landmarks is not None]
    unmarked = [f for f in fields if f.landmarks is None]
    pictures = impostors.samples()
    net = FieldNet()

    def impostor_sample() -> tuple[Tensor, Tensor, Tensor]:
        colour = augment.recolour(impostors.impostor(pictures, SIZE))
        frame = (AXIS.abs() < random.uniform(0.55, 1.2)).float().expand(1, SIZE, SIZE)
        inside = random.choice((aperture(), aperture(), frame, frame.mT))
        maps = torch.full((2, SIZE // STRIDE, SIZE // STRIDE), UNKNOWN)
        return normalise.plain(colour, inside), maps, torch.tensor([0.0, UNKNOWN])

    def loss() -> Tensor:
        samples = [retina_sample(f) for f in random.sample(marked, 5) + random.sample(unmarked, 5)]
        samples += [impostor_sample() for _ in range(2)]
        inputs, true_maps, true_scores = (batch(list(part)) for part in zip(*samples, strict=True))
        maps, scores = net(inputs)
        return 30 * known_loss(maps, true_maps) + known_loss(scores, true_scores)

    steps = train(run, net, loss, rate=6e-4)
    publish(
        run,
        net,
        steps,
        {
            "input": {"size": SIZE, "normalise": "plain"},
            "classes": ["disc", "fovea", "retina", "gradable"],
            "thresholds": {"disc": 0.25, "fovea": 0.25, "retina": 0.5, "gradable": 0.5},
        },
        ["IDRiD", "DeepDRiD", "ODIR-2019", "scikit-image samples"],
        [p.path for p in chosen_photos(run.data)],
    )


if __name__ == "__main__":
    main()
