"""Trains the trunk that serves the grade, the edema risk and the other diseases, and its first heads."""

import json
import random
from collections import Counter
from collections.abc import Hashable, Iterator
from pathlib import Path

import torch
import torch.nn.functional as F
from torch import Tensor

from . import augment, normalise, sources
from .card import publish
from .networks import Grader
from .retina import cut, open_retina
from .sources import UNKNOWN, Graded
from .training import batch, cached, parse_run, train

SIZE = 512
BATCH = {"IDRiD": 2, "DeepDRiD": 4, "ODIR-2019": 4}
# ODIR's grades are derived from keywords and noisy; they are here for its many cameras.
TRUST = {"IDRiD": 1.0, "DeepDRiD": 1.0, "ODIR-2019": 0.5}

# Each with its weight in the loss.
QUESTIONS = {
    **{"grade-1": 0.6, "grade-2": 1.0, "grade-3": 0.6, "grade-4": 0.5, "edema-1": 0.3, "edema-2": 0.5},
    **dict.fromkeys(sources.DISEASES, 1.2),
}

Crop = tuple[Graded, Tensor]


def prepare(data: Path) -> list[Crop]:
    photos = sources.idrid_graded(data) + sources.deepdrid(data) + sources.odir(data)
    return [(photo, cut(*open_retina(photo.path), SIZE)) for photo in photos]


def kind(photo: Graded) -> Hashable:
    return photo.diseases if 1 in photo.diseases else (max(photo.grade, 0), photo.healthy)


def draws(crops: list[Crop]) -> Iterator[Crop]:
    """Shuffled passes in which rare grades and diseases come up more often."""
    counts = Counter(kind(photo) for photo, _ in crops)
    while True:
        repeats = [(len(crops) / counts[kind(photo)]) ** 0.4 for photo, _ in crops]
        boosts = [0.6 if 1 in photo.diseases else 0.3 for photo, _ in crops]
        order = [
            crop
            for crop, n, boost in zip(crops, repeats, boosts, strict=True)
            for _ in range(int(min(n * boost, 2) + random.random()))
        ]
        random.shuffle(order)
        yield from order


def augmented(crop: Tensor) -> Tensor:
    # A narrow field may cut away the lesions that earned the grade, so it is drawn seldom.
    narrow = random.random() < 0.1
    zoom = random.uniform(1.2, 1.45) if narrow else random.uniform(0.92, 1.12)
    planes = augment.warp(crop, augment.pose(zoom, 180, 0.2 if narrow else 0.04), SIZE)
    colour, inside = augment.recolour(planes[:3] / 255), (planes[3:] > 0.99).float()
    if random.random() < 0.3:
        colour = augment.relight(colour)
    if random.random() < 0.15:
        colour = augment.soften(colour, random.uniform(1.1, 1.8))
    if random.random() < 0.2:
        colour = augment.compress(colour, random.randint(60, 95))
    if narrow or random.random() < 0.3:
        inside = inside * augment.aperture(SIZE)
    return normalise.local_contrast(colour, inside) * augment.spread(1.3)


def answers(photo: Graded) -> Tensor:
    """A yes, no or unknown for each of QUESTIONS. Asking "at least this grade?" keeps the grades in order."""

    def at_least(level: int, top: int) -> list[int]:
        return [UNKNOWN if level == UNKNOWN else int(level > below) for below in range(top)]

    return torch.tensor([*at_least(photo.grade, 4), *at_least(photo.edema, 2), *photo.diseases]).float()


def hand_over(net: Grader, photos: list[Graded], path: Path) -> None:
    """For scripts/models/fitHeads.ts, which finishes the heads. ODIR's grades are too noisy to tune on."""

    def head(rows: slice, chosen: list[Graded]) -> dict[str, object]:
        weights = zip(net.heads.weight[rows].tolist(), net.heads.bias[rows].tolist(), strict=True)
        return {
            "classes": list(QUESTIONS)[rows],
            "rows": [{"weights": w, "bias": b} for w, b in weights],
            "validation": [
                {
                    "path": str(photo.path),
                    "patient": f"{photo.source} {photo.path.stem.removeprefix('IDRiD_').split('_')[0]}",
                    "answers": [None if a == UNKNOWN else a for a in answers(photo)[rows].tolist()],
                }
                for photo in chosen
                if photo.validation
            ],
        }

    odir, others = ([p for p in photos if (p.source == "ODIR-2019") == side] for side in (True, False))
    path.write_text(json.dumps({"grade": head(slice(6), others), "diseases": head(slice(6, None), odir)}))


def main() -> None:
    run = parse_run("grader", minutes=90)
    shares = {name: n for name, n in BATCH.items() if name != run.without}
    crops = [c for c in cached(run, lambda: prepare(run.data)) if c[0].source in shares]
    streams = {s: draws([c for c in crops if c[0].source == s and not c[0].validation]) for s in shares}
    net = Grader(len(QUESTIONS))
    if run.start:
        net.trunk.settle()

    def loss() -> Tensor:
        chosen = [next(streams[source]) for source, n in shares.items() for _ in range(n)]
        features = F.dropout(net(batch([augmented(crop) for _, crop in chosen])), 0.2)
        truth = batch([answers(photo) for photo, _ in chosen])
        weights = batch([torch.tensor([*QUESTIONS.values()]) for _ in chosen]) * (truth != UNKNOWN)
        weights[:, :4] *= batch([torch.tensor([TRUST[photo.source]]) for photo, _ in chosen])
        smoothed = truth * 0.98 + 0.01
        return F.binary_cross_entropy_with_logits(net.heads(features), smoothed, weights) * len(QUESTIONS)

    steps = train(run, net, loss, rate=4e-4)
    publish(
        run,
        net,
        steps,
        {
            "input": {"size": SIZE, "normalise": "local-contrast"},
            "classes": ["features"],
            "thresholds": {},
        },
        list(shares),
        [photo.path for photo, _ in crops],
    )
    hand_over(net, [photo for photo, _ in crops], run.work / "heads.json")


if __name__ == "__main__":
    main()
