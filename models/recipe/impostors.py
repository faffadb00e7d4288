"""Pictures that are not of a retina, many of them made round and reddish to look like one."""

import random
import string
from functools import cache

import numpy as np
import skimage
import torch
import torch.nn.functional as F
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont
from torch import Tensor

from . import augment

SIZE = 256
SAMPLES = (
    *("astronaut", "brick", "camera", "cat", "cell", "coffee", "coins", "colorwheel", "grass", "gravel"),
    *("hubble_deep_field", "immunohistochemistry", "logo", "moon", "page", "rocket", "text"),
)


@cache
def samples() -> list[Image.Image]:
    pictures = [getattr(skimage.data, name)() for name in SAMPLES]
    return [Image.fromarray(p).convert("RGB") for p in [*pictures, skimage.data.stereo_motorcycle()[0]]]


def any_colour(low: int = 0, high: int = 255) -> tuple[int, int, int]:
    return random.randint(low, high), random.randint(low, high), random.randint(low, high)


def drawing(size: int) -> Image.Image:
    """A page of text, or a chart of lines and shapes."""
    page = Image.new("RGB", (size, size), any_colour(random.choice((0, 210))))
    pen = ImageDraw.Draw(page)
    if random.random() < 0.5:
        height = random.randint(6, 24)
        font, ink, left = ImageFont.load_default(height), any_colour(0, 90), random.randrange(60)
        for top in range(random.randrange(40), size, int(height * random.uniform(1.2, 3))):
            words = "".join(random.choices(string.ascii_letters + " " * 10, k=random.randint(5, 60)))
            pen.text((left, top), words, ink, font)
        return page
    for _ in range(random.randint(2, 30)):
        x, y, w, h = (random.randrange(size) for _ in range(4))
        pen.line((x, y, w, h), any_colour(), random.randint(1, 6))
        shape = random.choice((pen.ellipse, pen.rectangle))
        shape((x, y, x + w // 3, y + h // 3), any_colour())
    return page


def texture(size: int) -> Image.Image:
    """Clouds, gradients or veined marble: smooth, like a fundus, but with no vessel tree."""
    octaves = [(cells, cells ** -random.uniform(0.7, 2)) for cells in (2, 4, 8, 16, 32, 64)]
    noise = torch.stack(
        [F.interpolate(torch.randn(1, 3, n, n), size, mode="bicubic")[0] * weight for n, weight in octaves]
    ).sum(0)
    noise = noise / noise.std()
    if random.random() < 0.4:
        noise = (noise[:1] * random.uniform(1, 5)).sin().abs().sqrt().expand(3, -1, -1) * 2 - 1.5
    colour = torch.rand(3, 1, 1) + noise * random.uniform(0.03, 0.25)
    return Image.fromarray((colour.clamp(0, 1) * 255).byte().permute(1, 2, 0).numpy())


def impostor(size: int) -> Tensor:
    """Colour from 0 to 1."""
    if random.random() < 0.3:
        picture = random.choice((drawing, texture))(size)
    else:
        picture = random.choice(samples())
        side = round(min(picture.size) * random.uniform(0.15, 1))
        left, top = (random.randint(0, n - side) for n in picture.size)
        picture = picture.resize((size, size), box=(left, top, left + side, top + side))
    colour = augment.quarter_turn(torch.from_numpy(np.array(picture)).permute(2, 0, 1) / 255)
    if random.random() < 0.5:
        red = torch.tensor([1, random.uniform(0.3, 0.7), random.uniform(0.05, 0.4)])[:, None, None]
        depth = random.uniform(0.3, 1)
        return (colour.mean(0) * depth + (1 - depth) * 0.8) * red
    return colour[torch.randperm(3)] if random.random() < 0.5 else colour


def ball(size: int) -> tuple[Tensor, Tensor]:
    """A fruit or a planet, and its outline. A dense cataract is as plain, but has no shine or peel."""
    axis = (torch.arange(size) + 0.5) / size * 2 - 1
    x, y = (along * max(1, random.uniform(0.85, 1.2)) for along in (axis[None], axis[:, None]))
    lumps = [(k * torch.atan2(y, x) + random.uniform(0, 7)).cos() / k for k in (2, 3, 5)]
    radius = (x**2 + y**2).sqrt() * (1 + random.uniform(0, 0.12) * torch.stack(lumps).sum(0))
    light = F.normalize(torch.tensor([random.gauss(0, 0.4), random.gauss(0, 0.4), 1]), dim=0)
    facing = (x * light[0] + y * light[1] + (1 - radius**2).clamp(min=0).sqrt() * light[2]).clamp(min=0)
    hue = torch.tensor([1, random.uniform(0.1, 0.9), random.uniform(0, 0.3)])[:, None, None]
    skin = torch.lerp(
        hue if random.random() < 0.8 else torch.rand(3, 1, 1), impostor(size), random.random() ** 2
    )
    peel = 1 + augment.soften(torch.rand(1, 1, size, size), random.uniform(1, 4))[0].sub(
        0.5
    ) * random.uniform(0, 0.4)
    shine = facing ** random.uniform(8, 80) * random.uniform(0, 0.6)
    shaded = skin * torch.lerp(torch.ones(1), facing, random.uniform(0.2, 0.9)) + shine
    return (shaded * peel).clamp(0, 1), (radius < 1)[None].float()


def planes(seed: int) -> NDArray[np.uint8]:
    """Like a crop: red, green, blue, and what a search for the retina would take for its inside."""
    random.seed(seed)
    torch.manual_seed(seed)
    colour = impostor(SIZE)
    frame = (augment.axis(colour).abs() < random.uniform(0.55, 1.2)).float().expand(1, SIZE, SIZE)
    inside = random.choice((augment.aperture(colour[None])[0], frame, frame.mT))
    if random.random() < 0.35:
        colour, inside = ball(SIZE)
    return torch.cat([colour * 255, inside]).byte().numpy()
