"""Trains the network that grades retinopathy from 0 to 4."""

import random
from collections import Counter
from pathlib import Path

import torch
import torch.nn.functional as F
from torch import Tensor

from . import augment, normalise, sources
from .card import publish
from .networks import Grader
from .retina import cut, open_retina
from .sources import Graded
from .training import batch, cached, parse_run, train

SIZE = 512
# ODIR's grades are derived from keywords and noisy; it is here for its many cameras.
SHARE = {"IDRiD": 0.36, "DeepDRiD": 0.42, "ODIR-2019": 0.22}
SENSITIVITY = 0.93

Crops = list[tuple[Graded, Tensor]]


def prepare(data: Path) -> Crops:
    odir = [p for n, p in enumerate(sources.odir(data)) if not p.validation and (p.grade or n % 3 == 0)]
    photos = sources.idrid_graded(data) + sources.deepdrid(data) + odir
    return [(photo, cut(*open_retina(photo.path), SIZE)) for photo in photos]


def chances_of_drawing(crops: Crops) -> list[float]:
    """Each source gets its share, and within it rare grades come up more often."""
    counts = Counter((p.source, p.grade) for p, _ in crops)
    totals = {s: sum(n**0.7 for (of, _), n in counts.items() if of == s) for s in SHARE}
    return [SHARE[p.source] * counts[p.source, p.grade] ** -0.3 / totals[p.source] for p, _ in crops]


def augmented(crop: Tensor) -> Tensor:
    planes = augment.warp(crop, augment.pose(random.uniform(0.95, 1.18), 180, 0.04), SIZE)
    colour = augment.recolour(planes[:3] / 255)
    if random.random() < 0.15:
        colour = augment.soften(colour, random.uniform(1.1, 1.6))
    return normalise.local_contrast(colour, (planes[3:] > 0.99).float()) * augment.spread(1.3)


def ordinal_loss(logits: Tensor, grades: Tensor) -> Tensor:
    """Cross-entropy, plus a cost that grows with the distance from the true grade."""
    misplaced = (logits.softmax(1) - F.one_hot(grades, 5)).cumsum(1)
    return F.cross_entropy(logits, grades, label_smoothing=0.03) + misplaced.square().sum(1).mean()


@torch.no_grad()
def referral_threshold(net: Grader, crops: Crops) -> float:
    """The highest threshold, up to even odds, that keeps the sensitivity on validation."""
    inputs = (normalise.local_contrast(*normalise.planes(crop)) for _, crop in crops)
    chance = torch.cat([net(batch([x])).softmax(1)[:, 2:].sum(1).cpu() for x in inputs])
    referable = torch.tensor([photo.grade >= 2 for photo, _ in crops])
    threshold = round(min(0.5, float(chance[referable].quantile(1 - SENSITIVITY))), 2)
    print("validation specificity", float((chance[~referable] < threshold).float().mean()))
    return threshold


def main() -> None:
    run = parse_run("grader", minutes=95)
    crops = cached(run, lambda: prepare(run.data))
    training = [c for c in crops if not c[0].validation]
    chances = chances_of_drawing(training)
    net = Grader()

    def loss() -> Tensor:
        chosen = random.choices(training, chances, k=10)
        logits = net(batch([augmented(crop) for _, crop in chosen]))
        return ordinal_loss(logits, batch([torch.tensor(photo.grade) for photo, _ in chosen]))

    steps = train(run, net, loss, rate=4e-4)
    threshold = referral_threshold(net, [c for c in crops if c[0].validation])
    publish(
        run,
        net,
        steps,
        {
            "input": {"size": SIZE, "normalise": "local-contrast"},
            "classes": ["0", "1", "2", "3", "4"],
            "thresholds": {"referable": threshold},
        },
        list(SHARE),
        [photo.path for photo, _ in crops],
    )


if __name__ == "__main__":
    main()
