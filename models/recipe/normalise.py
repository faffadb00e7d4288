"""Turns a crop into a network's input. The twin of electron/engine/networks/normalise.ts."""

import torch.nn.functional as F
from torch import Tensor

GRID = 64
GAIN = 8.0


def planes(cut: Tensor) -> tuple[Tensor, Tensor]:
    """Colour from 0 to 1, and the inside of the retina."""
    return cut[:3].float() / 255, cut[3:].float()


def plain(colour: Tensor, inside: Tensor) -> Tensor:
    return colour * inside * 4 - 1


def local_contrast(colour: Tensor, inside: Tensor) -> Tensor:
    """Each pixel less its neighbourhood, relative to the exposure: what differs by camera goes."""
    size = colour.shape[-1]

    def smooth(x: Tensor) -> Tensor:
        x = F.avg_pool2d(x[None], size // GRID)
        return F.avg_pool2d(F.avg_pool2d(x, 5, 1, 2), 5, 1, 2)

    lit = colour * inside
    coarse = smooth(lit) / (smooth(inside) + 1e-4)
    background = F.interpolate(coarse, (size, size), mode="bilinear")[0]
    exposure = lit.mean() / (inside.mean() + 1e-4)
    return ((colour - background) * inside * (GAIN / (exposure + 0.05))).clamp(-6, 6)
