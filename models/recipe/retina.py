"""Finds and crops the retina. The twin of electron/engine/imaging/retina.ts."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from PIL import Image, ImageOps
from scipy import ndimage, spatial
from torch import Tensor

SKETCH = 512
RIM = 2
BAND = 12


@dataclass(frozen=True)
class Retina:
    """A convex outline and the square around it, in pixels of the upright photo."""

    outline: NDArray[np.float64]
    left: int
    top: int
    side: int


def open_photo(path: Path) -> Image.Image:
    return ImageOps.exif_transpose(Image.open(path)).convert("RGB")


def lit_pixels(sketch: NDArray[np.int16]) -> NDArray[np.bool_]:
    """The pixels that differ from the camera's surround, whether that is black, grey or white."""
    n = max(1, round(min(sketch.shape[:2]) * 0.03))
    ends = (slice(0, n), slice(-n, None))
    corners = [sketch[y, x].reshape(-1, 3) for y in ends for x in ends]
    medians = (np.sort(each, axis=0)[len(each) // 2] for each in (np.concatenate(corners), *corners))
    surround = next((each for each in medians if each.max() <= 40 or each.max() - each.min() <= 12), None)
    if surround is None:
        return np.ones(sketch.shape[:2], bool)
    distance = np.abs(sketch - surround).max(2)
    bright = np.sort(distance, axis=None)[int(distance.size * 0.9)]
    return np.asarray(distance > max(4, 0.07 * bright))


def within_bands(photo: Image.Image) -> tuple[int, int, int, int]:
    """The box left when black rows and columns, or white ones, are taken off the edges."""
    pixels = np.asarray(photo)
    dark, white = pixels.max(2) <= BAND, pixels.min(2) >= 255 - BAND
    left, top, right, bottom = 0, 0, photo.width, photo.height
    for blank in (dark, white, dark):
        part = blank[top:bottom, left:right]
        rows, columns = (np.flatnonzero(~part.all(along)).tolist() for along in (1, 0))
        if rows:
            left, top, right, bottom = (
                left + columns[0],
                top + rows[0],
                left + columns[-1] + 1,
                top + rows[-1] + 1,
            )
    return left, top, right, bottom


def find_retina(whole: Image.Image) -> Retina | None:
    box = within_bands(whole)
    photo = whole.crop(box)
    scale = SKETCH / max(photo.size)
    width, height = (max(1, round(n * scale)) for n in photo.size)
    sketch = np.asarray(photo.resize((width, height), Image.Resampling.BILINEAR), np.int16)
    lit = ndimage.minimum_filter(lit_pixels(sketch), 2 * RIM + 1, mode="nearest")
    lit[[0, -1]] = lit[:, [0, -1]] = False
    labels, _ = ndimage.label(lit, np.ones((3, 3)))
    areas = np.bincount(labels.ravel(), minlength=2)
    areas[0] = 0
    if areas.max() < 0.03 * lit.size:
        return None
    kept = (areas >= 0.1 * areas.max())[labels]
    rows = np.flatnonzero(kept.any(1))
    starts, ends = kept[rows].argmax(1), width - kept[rows, ::-1].argmax(1)
    points = np.concatenate([np.stack([x, y], 1) for x in (starts, ends) for y in (rows, rows + 1)])
    outline = points[spatial.ConvexHull(points).vertices] * np.divide(photo.size, (width, height))
    low, high = outline.min(0), outline.max(0)
    side = round((high - low).max())
    left, top = (round(n) for n in (low + high - side) / 2)
    return Retina(outline + box[:2], left + box[0], top + box[1], side)


def crop(picture: Image.Image, retina: Retina, size: int, resample: Image.Resampling) -> Tensor:
    """The retina's square as bytes, channels first."""
    box = (retina.left, retina.top, retina.left + retina.side, retina.top + retina.side)
    pixels = np.array(picture.crop(box).resize((size, size), resample))
    return torch.from_numpy(np.atleast_3d(pixels)).permute(2, 0, 1)


def inside(retina: Retina, size: int) -> Tensor:
    """One where a pixel of the crop has its centre inside the outline."""
    start = (retina.outline - (retina.left, retina.top)) * size / retina.side
    end = np.roll(start, -1, 0)
    centres = np.arange(size) + 0.5
    y = centres[:, None]
    crosses = (start[:, 1] <= y) != (end[:, 1] <= y)
    rise = np.where(start[:, 1] == end[:, 1], 1, end[:, 1] - start[:, 1])
    x = start[:, 0] + (y - start[:, 1]) / rise * (end[:, 0] - start[:, 0])
    first = np.where(crosses, x, np.inf).min(1, keepdims=True)
    last = np.where(crosses, x, -np.inf).max(1, keepdims=True)
    return torch.from_numpy((centres >= first) & (centres < last))[None].to(torch.uint8)


def cut(photo: Image.Image, retina: Retina, size: int) -> Tensor:
    """Four byte planes: red, green, blue and the inside of the retina."""
    return torch.cat([crop(photo, retina, size, Image.Resampling.LANCZOS), inside(retina, size)])


def open_retina(path: Path) -> tuple[Image.Image, Retina]:
    photo = open_photo(path)
    retina = find_retina(photo)
    if retina is None:
        raise ValueError(f"No retina in {path}")
    return photo, retina
