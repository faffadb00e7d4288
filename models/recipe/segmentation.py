"""What the disc, vessel and lesion models share: masks as planes, the loss and thresholds."""

from pathlib import Path

import torch
import torch.nn.functional as F
from PIL import Image
from torch import Tensor, nn

from .retina import Retina, crop
from .training import DEVICE


def mask_plane(path: Path | None, retina: Retina, size: int) -> Tensor:
    if path is None:
        return torch.zeros(1, size, size, dtype=torch.uint8)
    # IDRiD's masks are red, and one of them has an alpha channel.
    mask = Image.open(path).convert("RGB").getchannel("R").point(lambda v: 255 * (v > 0))
    return crop(mask, retina, size, Image.Resampling.BOX)


def loss(logits: Tensor, truth: Tensor, rarity: Tensor) -> Tensor:
    """Cross-entropy that weights rare classes up, plus Dice."""
    logits, truth, weight = logits.float(), truth.to(DEVICE), rarity.to(DEVICE)[:, None, None]
    chance = logits.sigmoid()
    dice: Tensor = (2 * (chance * truth).sum((0, 2, 3)) + 1) / ((chance + truth).sum((0, 2, 3)) + 1)
    return 5 * F.binary_cross_entropy_with_logits(logits, truth, pos_weight=weight) + 1 - dice.mean()


@torch.no_grad()
def best_thresholds(net: nn.Module, validation: list[tuple[Tensor, Tensor]]) -> list[float]:
    """For each class, the probability that gives the best Dice on these inputs and their masks."""
    counts = torch.zeros(len(validation[0][1]), 2, 100, dtype=torch.float64)
    for given, masks in validation:
        chances = net(given[None].float().to(DEVICE))[0].sigmoid().cpu()
        for count, chance, truth in zip(counts, chances, masks.cpu(), strict=True):
            bins = (chance * 100).long().clamp(max=99) + 100 * (truth > 127)
            count += torch.bincount(bins.flatten(), minlength=200).view(2, 100)
    false, true = counts.flip(2).cumsum(2).flip(2).unbind(1)
    dice = 2 * true / (true + false + true[:, :1])
    print("validation Dice", dice.amax(1).tolist())
    # A handful of photos cannot justify an extreme threshold.
    return [(int(row[30:71].argmax()) + 30) / 100 for row in dice]
