"""How the grading network and the encoder are both taught grades, edema risk and the other diseases."""

import random
from collections.abc import Hashable

import torch
import torch.nn.functional as F
from torch import Tensor

from . import artefacts, augment, normalise
from .card import Input, publish
from .crops import Crops, drawer, graded_crops
from .diagnoses import DISEASES, EDEMA, GRADES
from .networks import Encoder, Grader
from .probe import fit_heads
from .sources import UNKNOWN, Graded
from .training import DEVICE, Lesson, Run, cached, train, warm_start

SHARES = {"IDRiD": 0.15, "DeepDRiD": 0.27, "ODIR-2019": 0.42, "JSIEC": 0.16}
# Each with its weight in the loss.
QUESTIONS = {
    **dict(zip(GRADES, (0.8, 1.2, 0.6, 0.5), strict=True)),
    **dict(zip(EDEMA, (0.5, 0.8), strict=True)),
    **dict(zip(DISEASES, (1.2, 1.0, 0.5, 1.0, 0.5, 0.5, 0.5, 0.5), strict=True)),
}
# ODIR's grades are derived from keywords and noisy; they are here for its many cameras.
TRUST_IN_GRADES = {"ODIR-2019": 0.5}


def kind(photo: Graded) -> Hashable:
    return tuple(question for question, answer in photo.answers.items() if answer and question not in EDEMA)


def answers(photos: list[Graded]) -> Tensor:
    return torch.tensor([[p.answers.get(q, UNKNOWN) for q in QUESTIONS] for p in photos], dtype=torch.float)


def any_pose() -> Tensor:
    # A narrow field may cut away the lesions that earned the grade, so it is drawn seldom.
    if random.random() < 0.1:
        return augment.pose(random.uniform(1.2, 1.4), 180, 0.2)
    return augment.pose(random.uniform(0.88, 1.12), 180, 0.05)


def augmented(crops: Tensor, given: Input) -> Tensor:
    colour, inside = augment.posed(crops, [any_pose() for _ in crops], given["size"])
    colour = augment.sometimes(0.35, lambda some: augment.coarsen(some, 1.4), artefacts.other_camera(colour))
    inside = augment.sometimes(0.4, lambda some: some * augment.aperture(some), inside)
    return normalise.BY_NAME[given["normalise"]](colour, inside) * augment.spreads(colour, 1.3)


@torch.no_grad()
def features_of(run: Run, net: Grader | Encoder, crops: Crops, photos: list[Graded], given: Input) -> Tensor:
    def of_batch(some: list[Graded]) -> Tensor:
        colour, inside = normalise.planes(crops.of(some))
        colour, inside = augment.resized(colour, given["size"]), F.interpolate(inside, given["size"])
        inputs = normalise.BY_NAME[given["normalise"]](colour, inside)
        with torch.autocast(DEVICE.type, torch.bfloat16, enabled=run.bfloat16):
            features: Tensor = net(inputs.contiguous(memory_format=torch.channels_last))
        return features.float().cpu()

    net.eval()
    size = 1 if DEVICE.type == "cpu" else run.batch
    return torch.cat([of_batch(photos[n : n + size]) for n in range(0, len(photos), size)])


def frozen_features(run: Run, net: Grader | Encoder, crops: Crops, given: Input) -> dict[Graded, Tensor]:
    """As the network gives them before any training. Half of ODIR's commonest eyes are enough."""

    def is_common(photo: Graded) -> bool:
        return photo.source == "ODIR-2019" and not (photo.validation or any(map(photo.answers.get, DISEASES)))

    some = [photo for n, photo in enumerate(crops.photos) if n % 2 or not is_common(photo)]
    features = cached(run, f"{run.name}-features", lambda: features_of(run, net, crops, some, given))
    return dict(zip(some, features, strict=True))


@torch.no_grad()
def hand_over(run: Run, net: Grader | Encoder, unseen: list[Graded], features: Tensor) -> None:
    """For heads.py: the first heads, and their logits for the photos that did not teach them."""
    logits = net.heads(features.to(DEVICE)).cpu()
    names = [str(photo.path.relative_to(run.data)) for photo in unseen]
    torch.save({"rows": net.heads.rows().cpu(), "photos": names, "logits": logits}, run.handover)


def teach(run: Run, net: Grader | Encoder, given: Input) -> None:
    crops = graded_crops(run)
    shares = {name: share for name, share in SHARES.items() if name != run.without}
    used = [photo for photo in crops.photos if photo.source in shares]
    taught = [photo for photo in used if not photo.validation]
    draw = drawer(taught, shares, kind)
    frozen: dict[Graded, Tensor] = {}
    if warm_start(run, net) or isinstance(net, Encoder):
        frozen = frozen_features(run, net, crops, given)
        probed = [photo for photo in taught if photo in frozen]
        features = torch.stack([frozen[photo] for photo in probed])
        fit_heads(net.heads, features.to(DEVICE), answers(probed).to(DEVICE))

    def lesson() -> Lesson[Tensor]:
        photos = draw(run.batch)
        truth = answers(photos)
        weights = torch.tensor([*QUESTIONS.values()]) * (truth != UNKNOWN)
        weights[:, : len(GRADES)] *= torch.tensor([[TRUST_IN_GRADES.get(p.source, 1)] for p in photos])
        smoothed, weights = (truth * 0.99 + 0.005).to(DEVICE), weights.to(DEVICE)

        def loss(features: Tensor) -> Tensor:
            logits = net.heads(features.float())
            return F.binary_cross_entropy_with_logits(logits, smoothed, weights) * len(QUESTIONS)

        return augmented(crops.of(photos), given), loss

    steps = train(run, net, lesson)
    unseen = [photo for photo in crops.photos if photo.validation or photo.source == run.without]
    if run.minutes:
        hand_over(run, net, unseen, features_of(run, net, crops, unseen, given))
    else:
        unseen = [photo for photo in unseen if photo in frozen]
        hand_over(run, net, unseen, torch.stack([frozen[photo] for photo in unseen]))
    plan = {"input": given, "classes": ["features"], "thresholds": {}, "features": net.heads.width}
    publish(run, net, steps, plan, list(shares), [photo.path for photo in used])
