"""Trains the network that judges the field: retina or not, its quality, its eye and its landmarks."""

import math
import random
from dataclasses import dataclass, replace
from pathlib import Path

import torch
from torch import Tensor

from . import augment, impostors, normalise, sources
from .card import publish
from .networks import FieldNet
from .retina import cut, open_retina
from .sources import UNKNOWN, Graded
from .training import batch, cached, known_loss, parse_run, train, warm_start

SIZE = 256
STORED = 320
STRIDE = 8
AXIS = (torch.arange(SIZE) + 0.5) / SIZE * 2 - 1
CELLS = AXIS.view(-1, STRIDE).mean(1)
BATCH = {"IDRiD": 3, "DeepDRiD": 5, "ODIR-2019": 2}

Sample = tuple[Tensor, Tensor, Tensor]


@dataclass(frozen=True)
class Field:
    photo: Graded
    crop: Tensor
    # Disc and fovea, from -1 to 1 across the crop. NaN where unknown.
    landmarks: Tensor


def candidates(data: Path) -> list[Graded]:
    landmarks = sources.idrid_landmarks(data)
    marked = [p for p in sources.idrid_graded(data) if p.path in landmarks]
    return marked + sources.deepdrid(data) + sources.odir(data)


def prepare(data: Path) -> list[Field]:
    landmarks = sources.idrid_landmarks(data)
    fields = []
    for n, photo in enumerate(candidates(data)):
        if photo.source == "ODIR-2019" and n % 5:
            continue
        picture, retina = open_retina(photo.path)
        points = torch.full((2, 2), math.nan)
        if photo.path in landmarks:
            corner = torch.tensor([retina.left, retina.top])
            points = (torch.tensor(landmarks[photo.path]) - corner) / retina.side * 2 - 1
            photo = replace(photo, right_eye=int(points[0, 0] > points[1, 0]))
        fields.append(Field(photo, cut(picture, retina, STORED), points))
    return fields


@torch.no_grad()
def model_labelled(net: FieldNet, field: Field) -> Field:
    """Only IDRiD marks landmarks. Other cameras get those that the starting model is sure of."""
    if field.photo.source == "IDRiD":
        return field
    planes = augment.warp(field.crop, torch.eye(2, 3), SIZE)
    heat = net(batch([normalise.plain(planes[:3] / 255, (planes[3:] > 0.99).float())]))[0][0].sigmoid().cpu()
    peak = heat.amax((1, 2), keepdim=True)
    weights = (heat - peak / 2).clamp(min=0)
    weights = weights / weights.sum((1, 2), keepdim=True)
    points = torch.stack([weights.sum(1) @ CELLS, weights.sum(2) @ CELLS], 1)
    return replace(field, landmarks=points.masked_fill(peak[:, 0] < 0.55, math.nan))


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
    distance = (CELLS[None] - points[:, :1, None]) ** 2 + (CELLS[:, None] - points[:, 1:, None]) ** 2
    return torch.exp(-distance / (2 * 0.075**2)).nan_to_num(UNKNOWN)


def no_maps() -> Tensor:
    return torch.full((2, len(CELLS), len(CELLS)), float(UNKNOWN))


def retina_sample(field: Field) -> Sample:
    """An input, its maps and its four scores. Zooming in stands for 30° and disc-centred fields."""
    photo = field.photo
    # A quality label holds only for the photo much as it was taken.
    gentle = photo.good_quality != UNKNOWN and random.random() < 0.65
    narrow = not gentle and random.random() < 0.45
    zoom = random.uniform(1.1, 1.7) if narrow else random.uniform(0.95, 1.05)
    affine = augment.pose(zoom, 20, 1.1 - 1 / zoom if narrow else 0.03)
    if narrow and random.random() < 0.4 and not field.landmarks[0].isnan().any():
        affine[:, 2] = field.landmarks[0].clamp(-0.55, 0.55)
    planes = augment.warp(field.crop, affine, SIZE)
    colour, inside = augment.recolour(planes[:3] / 255, 0.4 if gentle else 1.5), (planes[3:] > 0.99).float()
    maps = heatmaps((field.landmarks - affine[:, 2]) @ torch.inverse(affine[:, :2]).T)
    mirrored = bool(torch.det(affine[:, :2]) < 0)
    right_eye = photo.right_eye ^ mirrored
    scores = [1, 1 if photo.clear else UNKNOWN, photo.good_quality if gentle else UNKNOWN, right_eye]
    if not gentle:
        inside = inside * augment.aperture(SIZE)
        if random.random() < 0.25:
            colour, maps, scores = spoil(colour), no_maps(), [1, 0, 0, UNKNOWN]
            inside = inside * (colour.amax(0) > 0.004)
        if random.random() < 0.05:
            colour = colour[1:2].expand(3, -1, -1)
    return normalise.plain(colour, inside), maps, torch.tensor(scores).float()


def main() -> None:
    run = parse_run("field", minutes=14)
    shares = {name: n for name, n in BATCH.items() if name != run.without}
    fields = [f for f in cached(run, lambda: prepare(run.data)) if not f.photo.validation]
    pictures = impostors.samples()
    net = FieldNet()
    if warm_start(run, net):
        fields = [model_labelled(net.eval(), field) for field in fields]
    pools = {source: [f for f in fields if f.photo.source == source] for source in shares}

    def impostor_sample() -> Sample:
        colour = augment.recolour(impostors.impostor(pictures, SIZE))
        frame = (AXIS.abs() < random.uniform(0.55, 1.2)).float().expand(1, SIZE, SIZE)
        inside = random.choice((augment.aperture(SIZE), augment.aperture(SIZE), frame, frame.mT))
        if random.random() < 0.5:
            colour, inside = impostors.ball(pictures, SIZE)
        return normalise.plain(colour, inside), no_maps(), torch.tensor([0.0, UNKNOWN, UNKNOWN, UNKNOWN])

    def loss() -> Tensor:
        samples = [retina_sample(f) for source, n in shares.items() for f in random.sample(pools[source], n)]
        samples += [impostor_sample() for _ in range(3)]
        inputs, true_maps, true_scores = (batch(list(part)) for part in zip(*samples, strict=True))
        maps, scores = net(inputs)
        each = [known_loss(logits, truth) for logits, truth in zip(scores.T, true_scores.T, strict=True)]
        return 30 * known_loss(maps, true_maps) + torch.stack(each).sum() / 2

    steps = train(run, net, loss, rate=3e-4 if run.start else 6e-4)
    publish(
        run,
        net,
        steps,
        {
            "input": {"size": SIZE, "normalise": "plain"},
            "classes": ["disc", "fovea", "retina", "gradable", "quality", "right-eye"],
            "thresholds": {"disc": 0.25, "fovea": 0.25, "retina": 0.5, "gradable": 0.5},
        },
        [*shares, "scikit-image samples"],
        [p.path for p in candidates(run.data)],
    )


if __name__ == "__main__":
    main()
