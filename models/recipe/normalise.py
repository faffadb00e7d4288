"""Turns a batch of crops into a network's input. The twin of electron/engine/networks/normalise.ts."""

import torch
import torch.nn.functional as F
from torch import Tensor

from .enhancements import for_vessels

GRID = 64
GAIN = 8.0
SHADE = 0.2


def planes(crops: Tensor) -> tuple[Tensor, Tensor]:
    """Colour from 0 to 1, and the inside of the retina."""
    return crops[:, :3].float() / 255, crops[:, 3:].float()


def plain(colour: Tensor, inside: Tensor) -> Tensor:
    return colour * inside * 4 - 1


def local_contrast(colour: Tensor, inside: Tensor, shade: float = 0, grid: int = GRID) -> Tensor:
    """Each pixel less its neighbourhood, relative to the exposure: what differs by camera goes."""
    size = colour.shape[-1]

    def smooth(x: Tensor) -> Tensor:
        x = F.avg_pool2d(x, size // grid)
        return F.avg_pool2d(F.avg_pool2d(x, 5, 1, 2), 5, 1, 2)

    lit = colour * inside
    mean = lit.mean((2, 3), keepdim=True) / (inside.mean((2, 3), keepdim=True) + 1e-4)
    coarse = smooth(lit) / (smooth(inside) + 1e-4) * (1 - shade) + mean * shade
    background = F.interpolate(coarse, (size, size), mode="bilinear")
    exposure = mean.mean(1, keepdim=True)
    return ((colour - background) * inside * (GAIN / (exposure + 0.05))).clamp(-6, 6)


def shaded_contrast(colour: Tensor, inside: Tensor) -> Tensor:
    """Keeps a little of the broad shading too, in which a detachment or a pale retina shows."""
    return local_contrast(colour, inside, SHADE)


def equalised_grey(colour: Tensor, inside: Tensor) -> Tensor:
    crops = torch.cat([(colour * 255).round(), inside], 1).byte().numpy()
    return plain(*planes(torch.stack([torch.from_numpy(for_vessels(crop)) for crop in crops])))


BY_NAME = {
    "plain": plain,
    "equalised-grey": equalised_grey,
    "local-contrast": local_contrast,
    "shaded-contrast": shaded_contrast,
}
