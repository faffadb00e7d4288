"""Trains the network that judges the field: retina or not, quality, eye, landmarks and macula."""

import math
import random
from pathlib import Path

import torch
import torch.nn.functional as F
from torch import Tensor

from . import artefacts, augment, impostors, normalise, sources
from .augment import sometimes
from .card import publish
from .crops import Crops, drawer, graded_crops, stacked
from .networks import FieldNet
from .retina import open_retina
from .sources import UNKNOWN, Graded
from .training import DEVICE, Lesson, Run, cached, known_loss, parse_run, train, warm_start

SIZE = 256
CELLS = ((torch.arange(32) + 0.5) / 16 - 1).to(DEVICE)
SCORES = ["retina", "gradable", "quality", "right-eye", "macula"]
RETINA, GRADABLE, QUALITY, RIGHT_EYE, MACULA = range(len(SCORES))
SHARES = {"IDRiD": 0.2, "DeepDRiD": 0.35, "ODIR-2019": 0.28, "JSIEC": 0.17}
IMPOSTORS = 4000

# Inputs, maps of disc and fovea, and scores.
Samples = tuple[Tensor, Tensor, Tensor]
# Disc and fovea, from -1 to 1 across the crop. NaN where unknown.
Landmarks = dict[Path, Tensor]


def marked_landmarks(run: Run) -> Landmarks:
    found = {}
    for path, points in sources.idrid_landmarks(run.data).items():
        _, retina = open_retina(path)
        found[path] = (torch.tensor(points) - torch.tensor([retina.left, retina.top])) / retina.side * 2 - 1
    return found


@torch.no_grad()
def model_labelled(net: FieldNet, crops: Tensor) -> Tensor:
    """Only IDRiD marks landmarks. Other cameras get those that the starting model is sure of."""
    colour, inside = normalise.planes(crops)
    heat = net(normalise.plain(augment.resized(colour, SIZE), F.interpolate(inside, SIZE)))[0].sigmoid()
    peak = heat.amax((2, 3), keepdim=True)
    weights = (heat - peak / 2).clamp(min=0)
    weights = weights / weights.sum((2, 3), keepdim=True)
    points = torch.stack([weights.sum(2) @ CELLS, weights.sum(3) @ CELLS], 2)
    return points.masked_fill(peak[..., 0] < 0.5, math.nan).cpu()


def bump(axis: Tensor, points: Tensor, radius: float) -> Tensor:
    """A map for each point of each picture. NaN where the point is unknown."""
    x, y = (points[..., n, None, None] for n in range(2))
    return torch.exp(-((axis[None] - x) ** 2 + (axis[:, None] - y) ** 2) / (2 * radius**2))


def around(fovea: Tensor, planes: Tensor, radius: float) -> Tensor:
    weights = bump(augment.axis(planes), fovea[:, None], radius)
    return (planes.mean(1, keepdim=True) * weights).sum((1, 2, 3)) / (weights.sum((1, 2, 3)) + 1e-9)


def macula_shown(fovea: Tensor, colour: Tensor, inside: Tensor) -> Tensor:
    """Whether the fovea lies well within the field, and in no shadow of the photo's own."""
    within = around(fovea, inside, 0.08) * (fovea.abs().amax(1) < 0.97)
    mean = (colour * inside).mean((1, 2, 3)) / (inside.mean((1, 2, 3)) + 1e-6)
    light = around(fovea, colour * inside, 0.1) / (around(fovea, inside, 0.1) * mean + 1e-6)
    shown = torch.where((within > 0.93) & (light > 0.42), 1, UNKNOWN)
    return torch.where((within < 0.7) | (light < 0.3), 0, shown)


def any_pose(disc: Tensor) -> Tensor:
    """Zooming in stands for 30° fields, disc-centred ones, and those of the periphery."""
    if random.random() < 0.5:
        return augment.pose(random.uniform(0.97, 1.1), 20, 0.03)
    zoom = random.uniform(1.1, random.choice((1.6, 2.3)))
    affine = augment.pose(zoom, 20)
    angle, reach = random.uniform(0, 2 * math.pi), (1.1 - 1 / zoom) * random.random() ** 0.3
    affine[:, 2] = torch.tensor([math.cos(angle), math.sin(angle)]) * reach
    if random.random() < 0.3 and not disc.isnan().any():
        affine[:, 2] = (disc * random.uniform(1, 1.4)).clamp(-0.6, 0.6)
    return affine


def retinas(photos: list[Graded], crops: Crops, landmarks: Landmarks, gentle: bool) -> Samples:
    """`gentle` leaves each photo much as it was taken, since only then does its quality label hold."""
    points = torch.stack([landmarks[photo.path] for photo in photos])
    poses = [augment.pose(augment.spread(1.04), 20, 0.02) if gentle else any_pose(p[0]) for p in points]
    affines = torch.stack(poses)
    mirrored = (torch.det(affines[..., :2]) < 0).tolist()
    scores = torch.full((len(photos), len(SCORES)), float(UNKNOWN))
    for row, photo, (disc, fovea), flipped in zip(scores, photos, points, mirrored, strict=True):
        right = int(disc[0] > fovea[0]) if photo.source == "IDRiD" else photo.right_eye
        row[RETINA], row[GRADABLE] = 1, photo.clear
        row[QUALITY] = photo.good_quality if gentle else UNKNOWN
        row[RIGHT_EYE] = right if right == UNKNOWN else right ^ flipped
        # ODIR's photos are centred on the macula, also where the fovea is too faint to find.
        row[MACULA] = 1 if gentle and photo.source == "ODIR-2019" and photo.clear == 1 else UNKNOWN
    points = ((points - affines[:, None, :, 2]) @ affines[..., :2].inverse().mT).to(DEVICE)
    scores, fovea = scores.to(DEVICE), points[:, 1]

    colour, inside = augment.posed(crops.of(photos), poses, 2 * SIZE)
    colour, inside = augment.resized(colour, SIZE), F.interpolate(inside, SIZE)
    if not gentle:
        inside = inside * augment.aperture(inside)
    known = ~fovea.isnan().any(1)
    scores[:, MACULA] = torch.where(known, macula_shown(fovea, colour, inside), scores[:, MACULA])
    colour = augment.recolour(colour, 0.4) if gentle else artefacts.other_camera(colour)
    if not gentle:
        colour = sometimes(0.05, lambda some: some[:, 1:2].expand(-1, 3, -1, -1), colour)
        colour, scores = partly_hidden(colour, fovea, scores)
    maps = bump(CELLS, points, 0.075).nan_to_num(UNKNOWN)
    return torch.cat([colour, inside], 1), maps, scores


def partly_hidden(colour: Tensor, fovea: Tensor, scores: Tensor) -> tuple[Tensor, Tensor]:
    """Puts a shadow or a flash on some, as often beside the macula as on it."""
    centres = (
        fovea.nan_to_num(0) + torch.randn_like(fovea) * augment.uniform(colour, -0.3, 0.8).flatten(1).abs()
    )
    chosen = augment.uniform(colour, 0, 1) < 0.45
    hidden = artefacts.patch(colour, centres) * chosen
    share, touched, scores = around(fovea, hidden, 0.08), chosen.flatten(), scores.clone()
    macula = torch.where(share > 0.72, 0, torch.where(share < 0.35, scores[:, MACULA], UNKNOWN))
    scores[:, MACULA] = torch.where(touched & (scores[:, MACULA] != 0), macula, scores[:, MACULA])
    scores[:, GRADABLE] = torch.where(hidden.mean((1, 2, 3)) > 0.08, UNKNOWN, scores[:, GRADABLE])
    return artefacts.veil(colour, hidden), scores


def unmapped(planes: Tensor, **answers: int) -> Samples:
    scores = torch.tensor([float(answers.get(name, UNKNOWN)) for name in SCORES], device=DEVICE)
    maps = torch.full((len(planes), 2, len(CELLS), len(CELLS)), float(UNKNOWN), device=DEVICE)
    return planes, maps, scores.expand(len(planes), -1)


def ruined(planes: Tensor) -> Samples:
    colour = torch.cat([artefacts.ruin(some) for some in planes[:, :3].chunk(4)])
    inside = planes[:, 3:] * (colour.amax(1, keepdim=True) > 0.004)
    return unmapped(torch.cat([colour, inside], 1), retina=1, gradable=0, quality=0)


def main() -> None:
    run = parse_run("field", minutes=60, batch=16, rate=4e-4)
    crops = graded_crops(run)
    pictures = cached(run, "impostors", lambda: stacked(impostors.planes, range(IMPOSTORS)))
    marked = cached(run, "landmarks", lambda: marked_landmarks(run))
    shares = {name: share for name, share in SHARES.items() if name != run.without}
    used = [p for p in crops.photos if p.source in shares and (p.source != "IDRiD" or p.path in marked)]
    taught = [photo for photo in used if not photo.validation]
    net = FieldNet(len(SCORES), run.pretrained)

    guessed = torch.full((len(taught), 2, 2), math.nan)
    if warm_start(run, net):
        chunks = [taught[n : n + run.batch] for n in range(0, len(taught), run.batch)]
        guessed = torch.cat([model_labelled(net.eval(), crops.of(chunk)) for chunk in chunks])
    # In a cloudy eye, a reflection passes for the disc.
    guessed[[photo.clear == 0 for photo in taught]] = math.nan
    landmarks = dict(zip((photo.path for photo in taught), guessed, strict=True)) | marked
    draw = drawer(taught, shares, lambda photo: photo.clear)

    def lesson() -> Lesson[tuple[Tensor, Tensor]]:
        eighth = run.batch // 8
        gentle = retinas(draw(3 * eighth), crops, landmarks, gentle=True)
        colour, inside = normalise.planes(pictures[random.sample(range(IMPOSTORS), eighth)].to(DEVICE))
        others = augment.quarter_turn(torch.cat([augment.recolour(colour), inside], 1))
        groups = [
            gentle,
            retinas(draw(4 * eighth), crops, landmarks, gentle=False),
            ruined(gentle[0][:eighth]),
            unmapped(others, retina=0, macula=0),
        ]
        planes, true_maps, true_scores = (torch.cat(part) for part in zip(*groups, strict=True))

        def loss(outputs: tuple[Tensor, Tensor]) -> Tensor:
            maps, scores = outputs
            each = [known_loss(logits, truth) for logits, truth in zip(scores.T, true_scores.T, strict=True)]
            return 30 * known_loss(maps, true_maps) + torch.stack(each).sum() / 2

        return normalise.plain(planes[:, :3], planes[:, 3:]), loss

    steps = train(run, net, lesson)
    plan = {
        "input": {"size": SIZE, "normalise": "plain"},
        "classes": ["disc", "fovea", *SCORES],
        "thresholds": {"disc": 0.25, "fovea": 0.25, "retina": 0.5, "gradable": 0.5, "macula": 0.5},
    }
    publish(run, net, steps, plan, [*shares, "scikit-image samples"], [photo.path for photo in used])


if __name__ == "__main__":
    main()
