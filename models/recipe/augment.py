"""Random changes that imitate other cameras, fields and exposures.

Each takes a batch with colour from 0 to 1, and changes every picture differently, on the batch's own device.
"""

import io
import math
import random
from collections.abc import Callable

import torch
import torch.nn.functional as F
from PIL import Image
from torch import Tensor


def spread(limit: float) -> float:
    """A factor between 1/limit and limit."""
    return math.exp(random.uniform(-1, 1) * math.log(limit))


def uniform(pictures: Tensor, low: float, high: float, channels: int = 1) -> Tensor:
    """A number for each picture, or for each of its channels."""
    return low + (high - low) * torch.rand(len(pictures), channels, 1, 1, device=pictures.device)


def normal(pictures: Tensor, channels: int = 1, side: int = 1) -> Tensor:
    return torch.randn(len(pictures), channels, side, side, device=pictures.device)


def spreads(pictures: Tensor, limit: float) -> Tensor:
    return torch.exp(uniform(pictures, -1, 1) * math.log(limit))


def axis(pictures: Tensor) -> Tensor:
    """The centres of the pixels along one side, from -1 to 1."""
    size = pictures.shape[-1]
    return (torch.arange(size, device=pictures.device) + 0.5) / size * 2 - 1


def sometimes(chance: float, change: Callable[[Tensor], Tensor], pictures: Tensor) -> Tensor:
    chosen = [n for n in range(len(pictures)) if random.random() < chance]
    if not chosen:
        return pictures
    index = torch.tensor(chosen, device=pictures.device)
    return pictures.index_copy(0, index, change(pictures[index]))


def pose(zoom: float, degrees: float, shift: float = 0) -> Tensor:
    """An affine map from output to input, both running from -1 to 1. Half are mirrored."""
    angle = math.radians(random.uniform(-degrees, degrees))
    cos, sin = math.cos(angle) / zoom, math.sin(angle) / zoom
    across = random.choice((-1, 1)) * spread(1.08)
    dx, dy = (random.uniform(-shift, shift) for _ in range(2))
    return torch.tensor([[cos * across, -sin, dx], [sin * across, cos, dy]])


def warp(planes: Tensor, poses: list[Tensor], size: int, mode: str = "bilinear") -> Tensor:
    affines = torch.stack(poses).to(planes.device)
    grid = F.affine_grid(affines, [len(planes), 1, size, size], align_corners=False)
    return F.grid_sample(planes.float(), grid, mode, align_corners=False)


def posed(crops: Tensor, poses: list[Tensor], size: int) -> tuple[Tensor, Tensor]:
    """The colour and the inside of byte crops. Bicubic, since bilinear blurs a microaneurysm away."""
    colour = (warp(crops[:, :3], poses, size, "bicubic") / 255).clamp(0, 1)
    return colour, (warp(crops[:, 3:4], poses, size) > 0.99).float()


def quarter_turn(planes: Tensor) -> Tensor:
    turned = planes.rot90(random.randrange(4), (-2, -1))
    return turned.flip(-1) if random.random() < 0.5 else turned


def recolour(colour: Tensor, strength: float = 1) -> Tensor:
    """Another white balance, tone curve and saturation."""
    grey = colour.mean(1, keepdim=True)
    colour = grey + (colour - grey) * uniform(colour, 1 - 0.4 * strength, 1 + 0.1 * strength)
    gains = torch.exp(strength * (0.12 * normal(colour, 3) + 0.15 * normal(colour)))
    return (colour.clamp(min=1e-4) ** spreads(colour, 1 + 0.25 * strength) * gains).clamp(0, 1)


def recontrast(contrast: Tensor) -> Tensor:
    """The same for normalised crops, whose three channels are contrasts."""
    gains = torch.diag_embed(torch.exp(0.18 * normal(contrast, 3)).flatten(1))
    mixing = gains + 0.08 * normal(contrast, 1, 3)[:, 0]
    mixed = torch.einsum("nij,njhw->nihw", mixing, contrast) * spreads(contrast, 1.5)
    return mixed + torch.randn_like(mixed) * uniform(mixed, -0.08, 0.08).clamp(min=0)


def resized(pictures: Tensor, size: int) -> Tensor:
    smaller = size < pictures.shape[-1]
    return F.interpolate(pictures, (size, size), mode="bicubic", antialias=smaller).clamp(0, 1)


def soften(pictures: Tensor, factor: float) -> Tensor:
    """Loses the detail finer than `factor` pixels."""
    size = pictures.shape[-1]
    small = F.interpolate(pictures, round(size / factor), mode="bilinear", antialias=True)
    return resized(small, size)


def sharpen(colour: Tensor) -> Tensor:
    """As many cameras do before they save."""
    return (colour + (colour - soften(colour, 2.5)) * uniform(colour, 0.2, 1.2)).clamp(0, 1)


def relight(colour: Tensor) -> Tensor:
    """Uneven light, and the haze of a cloudy lens."""
    gain = F.interpolate(torch.exp(0.18 * normal(colour, 1, 4)), colour.shape[2:], mode="bicubic")
    haze = colour.mean((2, 3), keepdim=True) * 0.6 + 0.2
    return torch.lerp(colour * gain, haze, uniform(colour, 0, 0.3)).clamp(0, 1)


def grain(colour: Tensor) -> Tensor:
    noise = torch.randn_like(colour) + torch.randn_like(colour[:, :1])
    return (colour + noise * uniform(colour, 0.001, 0.008)).clamp(0, 1)


def compress(colour: Tensor) -> Tensor:
    """Rounds the frequencies of each 8 by 8 block, as JPEG does. The side must be a multiple of 8."""
    count, _, size, _ = colour.shape
    n = torch.arange(8, device=colour.device)
    cosines = (
        torch.cos((n[None] + 0.5) * n[:, None] * math.pi / 8) * torch.where(n > 0, 0.5, 8**-0.5)[:, None]
    )
    rows = [[0.299, 0.587, 0.114], [-0.169, -0.331, 0.5], [0.5, -0.419, -0.081]]
    to_luma, back = (m.to(colour.device) for m in (torch.tensor(rows), torch.tensor(rows).inverse()))
    blocks = torch.einsum("ij,njhw->nihw", to_luma, colour).reshape(count, 3, size // 8, 8, size // 8, 8)
    frequencies = cosines @ blocks.transpose(3, 4) @ cosines.T
    coarseness = uniform(colour, 0.05, 0.4) * torch.tensor([1, 1.6, 1.6], device=colour.device)[:, None, None]
    step = coarseness[..., None, None] * (10 + 6 * (n[None] + n[:, None])) / 255
    blocks = cosines.T @ ((frequencies / step).round() * step) @ cosines
    return torch.einsum("ij,njhw->nihw", back, blocks.transpose(3, 4).reshape(colour.shape)).clamp(0, 1)


def coarsen(colour: Tensor, most: float) -> Tensor:
    """As a camera with up to `most` times fewer pixels across would have saved it."""
    size = colour.shape[-1]
    return resized(compress(resized(colour, round(size / random.uniform(1, most) / 8) * 8)), size)


def swap_channels(colour: Tensor) -> Tensor:
    """Some programs write blue where red belongs."""
    return colour.flip(1)


def aperture(pictures: Tensor) -> Tensor:
    """A camera's round opening, which some sensors cut at top and bottom."""
    along = axis(pictures)
    circle = along[None] ** 2 + along[:, None] ** 2 < 1
    return (circle & (along[:, None].abs() < uniform(pictures, 0.7, 1.3))).float()


def resave(photo: Image.Image, width: int, kind: str, quality: int) -> Image.Image:
    """One photo as a smaller camera would have stored it."""
    file = io.BytesIO()
    size = (width, round(photo.height * width / photo.width))
    photo.resize(size, Image.Resampling.LANCZOS, reducing_gap=2).save(file, kind, quality=quality)
    return Image.open(file).convert("RGB")
