"""Random changes that imitate other cameras, fields and exposures."""

import io
import math
import random

import numpy as np
import torch
import torch.nn.functional as F
from PIL import Image
from torch import Tensor


def spread(limit: float) -> float:
    """A factor between 1/limit and limit."""
    return math.exp(random.uniform(-1, 1) * math.log(limit))


def pose(zoom: float, degrees: float, shift: float = 0) -> Tensor:
    """An affine map from output to input, both running from -1 to 1. Half are mirrored."""
    angle = math.radians(random.uniform(-degrees, degrees))
    cos, sin = math.cos(angle) / zoom, math.sin(angle) / zoom
    across = random.choice((-1, 1)) * spread(1.08)
    dx, dy = (random.uniform(-shift, shift) for _ in range(2))
    return torch.tensor([[cos * across, -sin, dx], [sin * across, cos, dy]])


def warp(planes: Tensor, affine: Tensor, size: int) -> Tensor:
    grid = F.affine_grid(affine[None], [1, 1, size, size], align_corners=False)
    return F.grid_sample(planes[None].float(), grid, align_corners=False)[0]


def quarter_turn(planes: Tensor) -> Tensor:
    turned = planes.rot90(random.randrange(4), (1, 2))
    return turned.flip(2) if random.random() < 0.5 else turned


def recolour(colour: Tensor, strength: float = 1) -> Tensor:
    """Another white balance, tone curve and saturation, on colour from 0 to 1."""
    grey = colour.mean(0, keepdim=True)
    colour = grey + (colour - grey) * random.uniform(1 - 0.4 * strength, 1 + 0.1 * strength)
    gains = torch.exp(strength * (0.12 * torch.randn(3, 1, 1) + 0.15 * torch.randn(1)))
    return (colour.clamp(min=1e-4) ** spread(1 + 0.25 * strength) * gains).clamp(0, 1)


def recontrast(contrast: Tensor) -> Tensor:
    """The same for a normalised crop, whose three channels are contrasts."""
    mixing = torch.diag(torch.exp(0.18 * torch.randn(3))) + 0.08 * torch.randn(3, 3)
    mixed = torch.einsum("ij,jhw->ihw", mixing * spread(1.5), contrast)
    return mixed + torch.randn_like(mixed) * random.choice((0, 0, 0.04, 0.08))


def soften(colour: Tensor, factor: float) -> Tensor:
    """Loses the detail finer than `factor` pixels."""
    small = F.interpolate(colour[None], scale_factor=1 / factor, mode="bilinear", antialias=True)
    return F.interpolate(small, colour.shape[1:], mode="bicubic")[0].clamp(0, 1)


def relight(colour: Tensor) -> Tensor:
    """Uneven light, and the haze of a cloudy lens."""
    gain = F.interpolate(torch.exp(0.18 * torch.randn(1, 1, 4, 4)), colour.shape[1:], mode="bicubic")[0]
    haze = colour.mean((1, 2), keepdim=True) * 0.6 + 0.2
    return torch.lerp(colour * gain, haze, random.uniform(0, 0.25)).clamp(0, 1)


def compress(colour: Tensor, quality: int) -> Tensor:
    file = io.BytesIO()
    pixels = (colour * 255).round().byte().permute(1, 2, 0).numpy()
    Image.fromarray(pixels).save(file, "JPEG", quality=quality)
    return torch.from_numpy(np.array(Image.open(file))).permute(2, 0, 1) / 255


def aperture(size: int) -> Tensor:
    """A camera's round opening, which some sensors cut at top and bottom."""
    axis = (torch.arange(size) + 0.5) / size * 2 - 1
    circle = axis[None] ** 2 + axis[:, None] ** 2 < 1
    return (circle & (axis[:, None].abs() < random.choice((1, 1, 0.83, 0.7))))[None].float()


def resave(photo: Image.Image, width: int, kind: str, quality: int) -> Image.Image:
    """The photo as a smaller camera would have stored it."""
    file = io.BytesIO()
    size = (width, round(photo.height * width / photo.width))
    photo.resize(size, Image.Resampling.LANCZOS, reducing_gap=2).save(file, kind, quality=quality)
    return Image.open(file).convert("RGB")
