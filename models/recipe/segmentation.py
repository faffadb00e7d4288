"""What the vessel and lesion models share: crops of outlined photos, the loss and thresholds."""

import random
from dataclasses import dataclass
from pathlib import Path

import torch
import torch.nn.functional as F
from PIL import Image
from torch import Tensor, nn

from . import augment, normalise
from .retina import Retina, crop, cut, open_retina
from .sources import Outlined
from .training import batch

# Width, format and quality of a smaller camera's file.
Copy = tuple[int, str, int]


@dataclass(frozen=True)
class Example:
    """A normalised photo and its lesser copies, with the share of each pixel in each class."""

    copies: list[Tensor]
    truth: Tensor
    spots: list[Tensor]
    validation: bool


def mask_plane(path: Path | None, retina: Retina, size: int) -> Tensor:
    if path is None:
        return torch.zeros(1, size, size, dtype=torch.uint8)
    # IDRiD's masks are red, and one of them has an alpha channel.
    mask = Image.open(path).convert("RGB").getchannel("R").point(lambda v: 255 * (v > 0))
    return crop(mask, retina, size, Image.Resampling.BOX)


def example(photo: Outlined, size: int, copies: list[Copy]) -> Example:
    picture, retina = open_retina(photo.path)
    pictures = [picture]
    for width, kind, quality in copies:
        smaller = augment.resave(picture, width, kind, quality)
        pictures.append(smaller.resize(picture.size, Image.Resampling.BICUBIC))
    inputs = [normalise.local_contrast(*normalise.planes(cut(p, retina, size))) for p in pictures]
    truth = torch.cat([mask_plane(mask, retina, size) for mask in photo.masks])
    spots = [(plane > 127).nonzero().short() for plane in truth]
    return Example([x.half() for x in inputs], truth, spots, photo.validation)


def patch(source: Example, centre: tuple[int, int], size: int) -> Tensor:
    """An augmented square near `centre`: three input channels, then the classes."""
    turned = random.random() < 0.6
    span = size * 3 // 2 if turned else size
    limit = source.truth.shape[-1] - span
    jitter = size * 2 // 5
    top, left = (min(max(c + random.randint(-jitter, jitter) - span // 2, 0), limit) for c in centre)
    window = (slice(None), slice(top, top + span), slice(left, left + span))
    copy = source.copies[0] if random.random() < 0.4 else random.choice(source.copies)
    planes = torch.cat([copy[window].float(), source.truth[window] / 255])
    if turned:
        planes = augment.warp(planes, augment.pose(1.55 * augment.spread(1.4), 45), size)
    planes = augment.quarter_turn(planes)
    return torch.cat([augment.recontrast(planes[:3]), planes[3:]])


def anywhere(source: Example) -> tuple[int, int]:
    size = source.truth.shape[-1]
    return random.randint(size // 8, size * 7 // 8), random.randrange(size)


def loss(net: nn.Module, patches: list[Tensor], rarity: Tensor) -> Tensor:
    """Cross-entropy that weights rare classes up, plus Dice."""
    logits = net(batch([p[:3] for p in patches])).float()
    truth = batch([p[3:] for p in patches])
    weight = rarity.to(truth.device)[:, None, None]
    chance = logits.sigmoid()
    dice: Tensor = (2 * (chance * truth).sum((0, 2, 3)) + 1) / ((chance + truth).sum((0, 2, 3)) + 1)
    return 5 * F.binary_cross_entropy_with_logits(logits, truth, pos_weight=weight) + 1 - dice.mean()


@torch.no_grad()
def best_thresholds(net: nn.Module, examples: list[Example]) -> list[float]:
    """For each class, the probability that gives the best Dice on the validation photos."""
    counts = torch.zeros(len(examples[0].truth), 2, 100, dtype=torch.float64)
    for source in (e for e in examples if e.validation):
        chances = net(batch([source.copies[0].float()]))[0].sigmoid().cpu()
        for count, chance, truth in zip(counts, chances, source.truth, strict=True):
            bins = (chance * 100).long().clamp(max=99) + 100 * (truth > 127)
            count += torch.bincount(bins.flatten(), minlength=200).view(2, 100)
    false, true = counts.flip(2).cumsum(2).flip(2).unbind(1)
    dice = 2 * true / (true + false + true[:, :1])
    print("validation Dice", dice.amax(1).tolist())
    # A handful of photos cannot justify an extreme threshold.
    return [(int(row[30:71].argmax()) + 30) / 100 for row in dice]
