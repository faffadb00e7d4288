"""Small patches of photos with outlined vessels."""

import random
from dataclasses import dataclass

import torch
from PIL import Image
from torch import Tensor

from . import augment, normalise
from .retina import cut, open_retina
from .segmentation import mask_plane
from .sources import Outlined

# Width, format and quality of a smaller camera's file.
Copy = tuple[int, str, int]


@dataclass(frozen=True)
class Example:
    """A normalised photo and its lesser copies, with the share of each pixel in each class."""

    copies: Tensor
    truth: Tensor
    validation: bool


def example(photo: Outlined, size: int, copies: list[Copy]) -> Example:
    picture, retina = open_retina(photo.path)
    pictures = [picture]
    for width, kind, quality in copies:
        smaller = augment.resave(picture, width, kind, quality)
        pictures.append(smaller.resize(picture.size, Image.Resampling.BICUBIC))
    inputs = normalise.local_contrast(
        *normalise.planes(torch.stack([cut(p, retina, size) for p in pictures]))
    )
    truth = torch.cat([mask_plane(mask, retina, size) for mask in photo.masks])
    return Example(inputs.half(), truth, photo.validation)


def patch(source: Example, size: int) -> Tensor:
    """An augmented square: three input channels, then the classes."""
    turned = random.random() < 0.6
    span = size * 3 // 2 if turned else size
    top, left = (random.randint(0, source.truth.shape[-1] - span) for _ in range(2))
    window = (slice(None), slice(top, top + span), slice(left, left + span))
    copy = source.copies[0 if random.random() < 0.4 else random.randrange(len(source.copies))]
    planes = torch.cat([copy[window].float(), source.truth[window] / 255])[None]
    if turned:
        planes = augment.warp(planes, [augment.pose(1.55 * augment.spread(1.4), 45)], size)
    planes = augment.quarter_turn(planes)
    return torch.cat([augment.recontrast(planes[:, :3]), planes[:, 3:]], 1)[0]
