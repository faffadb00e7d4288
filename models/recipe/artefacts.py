"""What a camera adds to a retina, or hides of it. Each takes a batch with colour from 0 to 1."""

import math
import random

import torch
from torch import Tensor

from . import augment
from .augment import axis, sometimes, uniform


def spots(colour: Tensor, most: int, smallest: float, largest: float) -> Tensor:
    """Round spots from 0 to 1, some with a flat top. Radii are in halves of the picture's width."""

    def each(low: float, high: float) -> Tensor:
        return uniform(colour, low, high, most)[..., 0]

    radius = torch.exp(each(math.log(smallest), math.log(largest)))
    strength = each(0.3, 1) * (each(0, 1) < uniform(colour, 0.1, 1)[..., 0])
    down, across = (torch.exp(-(((axis(colour) - each(-0.9, 0.9)) / radius) ** 2)) for _ in range(2))
    return (((down * strength).mT @ across)[:, None] * uniform(colour, 1, 3)).clamp(max=1)


def dust(colour: Tensor, zoom: float = 1) -> Tensor:
    """Dust dims all channels alike, and blood spares the red. `zoom` is the field over the picture."""
    return colour * (1 - spots(colour, 40, 0.003 * zoom, 0.016 * zoom) * uniform(colour, 0.03, 0.2))


def reflections(colour: Tensor, zoom: float = 1) -> Tensor:
    """Light from a smeared lens is white or blue, where an exudate is yellow."""
    tint = torch.cat([uniform(colour, 0.5, 1), uniform(colour, 0.8, 1), uniform(colour, 0.9, 1.2)], 1)
    glow = spots(colour, 8, 0.008 * zoom, 0.07 * zoom) * uniform(colour, 0.03, 0.25)
    return (colour + glow * tint * (1 - colour)).clamp(0, 1)


def patch(colour: Tensor, centres: Tensor) -> Tensor:
    """How much is hidden around each centre, from 0 to 1, by a small pupil's shadow or a flash."""
    x, y = axis(colour)[None] - centres[:, :1, None, None], axis(colour)[:, None] - centres[:, 1:, None, None]
    angle = uniform(colour, 0, math.pi)
    along, across = x * angle.cos() + y * angle.sin(), y * angle.cos() - x * angle.sin()
    stretch = augment.spreads(colour, 1.4)
    distance = ((along * stretch) ** 2 + (across / stretch) ** 2) / uniform(colour, 0.15, 0.65) ** 2
    return torch.exp(-(distance ** uniform(colour, 0.9, 3))) * uniform(colour, 0.6, 1.3).clamp(max=0.99)


def veil(colour: Tensor, hidden: Tensor) -> Tensor:
    shadow = uniform(colour, -0.05, 0.08).clamp(min=0) * uniform(colour, 0.5, 1.2, 3)
    flash = uniform(colour, 0.55, 1.1) * uniform(colour, 0.75, 1, 3)
    return torch.lerp(colour, torch.where(uniform(colour, 0, 1) < 0.55, shadow, flash), hidden).clamp(0, 1)


def dim_patch(colour: Tensor) -> Tensor:
    """Faint enough that what lies under it can still be seen."""
    return veil(colour, 0.5 * patch(colour, uniform(colour, -0.8, 0.8, 2).flatten(1)))


def other_camera(colour: Tensor, zoom: float = 1) -> Tensor:
    """Everything that must not change a diagnosis."""
    colour = sometimes(0.35, augment.relight, augment.recolour(colour, 1.2))
    colour = sometimes(0.1 / zoom, dim_patch, colour)
    colour = sometimes(0.35, lambda some: dust(some, zoom), colour)
    colour = sometimes(0.25, lambda some: reflections(some, zoom), colour)
    colour = sometimes(0.2, augment.sharpen, sometimes(0.3, augment.grain, colour))
    return sometimes(0.03, augment.swap_channels, colour)


def ruin(colour: Tensor) -> Tensor:
    """As a blink, a small pupil, a cataract or bad focus does. The whole batch gets one kind of fault."""
    fault = random.choice(("cover", "cover", "blur", "blur", "dark", "haze", "glare"))
    if fault == "cover":
        angle = uniform(colour, 0, 2 * math.pi)
        along = axis(colour)[None] * angle.cos() + axis(colour)[:, None] * angle.sin()
        covered = ((along - uniform(colour, -0.3, 0.2)) * random.choice((8, 25, 200))).sigmoid()
        lids = ([0, 0, 0], [0.1, 0.04, 0.02], [0.8, 0.6, 0.5], [0.5, 0.5, 0.5], [1.0, 1, 1])
        lid = torch.tensor(random.choices(lids, k=len(colour)), device=colour.device)[..., None, None]
        return torch.lerp(colour, lid * uniform(colour, 0.6, 1), covered)
    if fault == "blur":
        return augment.soften(colour, random.uniform(4.5, 16))
    if fault == "dark":
        gain = uniform(colour, 0.02, 0.05) / (colour.mean((1, 2, 3), keepdim=True) + 1e-3)
        return (colour * gain * 255).round() / 255
    if fault == "haze":
        return torch.lerp(augment.soften(colour, 32), colour, uniform(colour, 0.03, 0.2))
    return (colour * uniform(colour, 2, 4) + uniform(colour, 0.4, 0.7)).clamp(max=1)
