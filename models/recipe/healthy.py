"""Prints the photos for the reference set's healthy eyes, as JSON for scripts/models/writeHealthyEyes.ts."""

import argparse
import json
import zlib
from pathlib import Path

from . import sources
from .sources import Graded

MOST_PER_SOURCE = 23


def patient_of(photo: Graded) -> str:
    return photo.path.stem.removeprefix("IDRiD_").split("_")[0]


def chosen(photos: list[Graded]) -> list[Path]:
    """A clear validation photo for each patient, of those who have no eye among the diseased ones."""
    diseased = {patient_of(photo) for photo in photos if photo.grade >= 2 or 1 in photo.diseases}
    usable = [p for p in photos if p.validation and p.healthy and p.clear and patient_of(p) not in diseased]
    usable.sort(key=lambda photo: zlib.crc32(photo.path.name.encode()))
    return list({patient_of(photo): photo.path for photo in usable}.values())[:MOST_PER_SOURCE]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    data = parser.parse_args().data.resolve()
    copies = {name for pair in sources.twins(data) for name in pair}
    idrid = [photo for photo in sources.idrid_graded(data) if f"B/train/{photo.path.stem}" not in copies]
    sets = [idrid, sources.deepdrid(data), sources.odir(data)]
    print(json.dumps([str(path) for photos in sets for path in chosen(photos)]))


if __name__ == "__main__":
    main()
