"""Photos cropped once and kept on disk, since cropping thousands takes minutes."""

import random
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import TypeVar

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from . import sources
from .retina import cut, open_retina
from .sources import Graded
from .training import DEVICE, Run, cached

# Most of the graded photos have no more pixels than this.
SIZE = 512
T = TypeVar("T")


def stacked(make: Callable[[T], NDArray[np.uint8]], items: Sequence[T]) -> Tensor:
    with ProcessPoolExecutor(initializer=torch.set_num_threads, initargs=(1,)) as pool:
        return torch.from_numpy(np.stack(list(pool.map(make, items, chunksize=8))))


def crop_of(path: Path, size: int) -> NDArray[np.uint8]:
    return cut(*open_retina(path), size).numpy()


class Crops:
    def __init__(self, run: Run, name: str, photos: list[Graded], size: int) -> None:
        self.photos = photos
        self.place = {photo.path: n for n, photo in enumerate(photos)}
        self.planes = cached(run, name, lambda: stacked(partial(crop_of, size=size), list(self.place)))

    def of(self, photos: Sequence[Graded]) -> Tensor:
        return torch.stack([self.planes[self.place[photo.path]].to(DEVICE) for photo in photos])


def graded_crops(run: Run) -> Crops:
    return Crops(run, "graded", sources.graded(run.data), SIZE)


def drawer(
    photos: list[Graded], shares: dict[str, float], kind: Callable[[Graded], Hashable]
) -> Callable[[int], list[Graded]]:
    """Draws each data set by its share, and within it the rare kinds of photo more often."""
    counts = Counter((photo.source, kind(photo)) for photo in photos)
    weights = [counts[photo.source, kind(photo)] ** -0.4 for photo in photos]
    totals = {s: sum(w for w, p in zip(weights, photos, strict=True) if p.source == s) for s in shares}
    chances = [w * shares[p.source] / totals[p.source] for w, p in zip(weights, photos, strict=True)]
    cumulative = np.cumsum(chances).tolist()
    return lambda count: random.choices(photos, cum_weights=cumulative, k=count)
