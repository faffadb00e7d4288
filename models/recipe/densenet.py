"""Fine-tunes DenseNet-121 on graded retinas, for Wang's method."""

import random

import numpy as np
import torch
import torch.nn.functional as F
from numpy.typing import NDArray
from PIL import Image
from torch import Tensor

from . import augment, enhancements
from .card import SAMPLE, pattern, probe, write_reference, write_research_network
from .crops import crop_of, drawer, graded_crops
from .diagnoses import GRADES
from .grading import TRUST_IN_GRADES, answers
from .sources import UNKNOWN, Graded
from .training import DEVICE, Lesson, cached, parse_run, train
from .wang_networks import DenseNet

ENHANCED_AT = 512
SIDE = 256
CROP = 224
SHARES = {"IDRiD": 0.45, "DeepDRiD": 0.35, "ODIR-2019": 0.15, "JSIEC": 0.05}
IMAGENET_MEAN = torch.tensor([123.7, 116.3, 103.5])[:, None, None]
IMAGENET_DEVIATION = torch.tensor([58.4, 57.1, 57.4])[:, None, None]


def enhanced(crop: NDArray[np.uint8]) -> Tensor:
    picture = Image.fromarray(enhancements.for_grading(crop)).resize((SIDE, SIDE), Image.Resampling.LANCZOS)
    return torch.from_numpy(np.array(picture))[None]


def any_pose() -> Tensor:
    affine = augment.pose(0.95 * augment.spread(1.1) * SIDE / CROP, 180, 0.03)
    affine[:, 1] += random.uniform(-0.15, 0.15) * affine[:, 0]
    return affine


def grade_of(photo: Graded) -> float:
    return sum(photo.answers.get(question, 0) for question in GRADES)


def main() -> None:
    run = parse_run("densenet", minutes=60, batch=16, rate=3e-4)
    crops = graded_crops(run)
    pictures = cached(run, "enhanced", lambda: torch.stack([enhanced(c.numpy()) for c in crops.planes]))
    used = [photo for photo in crops.photos if GRADES[1] in photo.answers]
    draw = drawer([photo for photo in used if not photo.validation], SHARES, grade_of)
    net = DenseNet(len(GRADES))

    def lesson() -> Lesson[Tensor]:
        photos = draw(run.batch)
        truth = answers(photos)[:, : len(GRADES)]
        weights = torch.tensor([[TRUST_IN_GRADES.get(p.source, 1)] for p in photos]) * (truth != UNKNOWN)
        grey = augment.warp(
            pictures[[crops.place[p.path] for p in photos]], [any_pose() for _ in photos], CROP
        )

        def loss(features: Tensor) -> Tensor:
            logits = net.heads(features.float())
            return F.binary_cross_entropy_with_logits(logits, truth.clamp(0).to(DEVICE), weights.to(DEVICE))

        return (grey - IMAGENET_MEAN) / IMAGENET_DEVIATION, loss

    steps = train(run, net, lesson)
    folder = run.out / run.name
    write_research_network(run, folder, net.cpu(), steps, list(SHARES), [photo.path for photo in used])
    with torch.no_grad():
        features = net(pattern(CROP)[None, :3] / 64 - 2)
    sample = enhanced(crop_of(SAMPLE, ENHANCED_AT))
    write_reference(folder, {"features": probe(features), "sample": probe(sample)})


if __name__ == "__main__":
    main()
