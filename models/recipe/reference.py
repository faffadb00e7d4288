"""Lists the validation photos for scripts/models/fitHeads.ts, and picks the reference set among them."""

import zlib
from collections import Counter
from pathlib import Path

from . import sources
from .diagnoses import DISEASES, EDEMA, GRADES
from .grading import TRUST_IN_GRADES
from .sources import Graded

# An eye takes 55 kB. These are the most from one data set.
MOST = {"referable": 30, "healthy": 18, "cloudy_view": 6}
MOST_OF_A_DISEASE = 12


def shows(photo: Graded) -> list[str]:
    referable = photo.answers.get("grade-2") == 1 and photo.source not in TRUST_IN_GRADES
    # The rarest first, since training draws an eye by the first thing that it shows.
    return [d for d in reversed(DISEASES) if photo.answers.get(d) == 1] + ["referable"] * referable


def for_engine(data: Path) -> list[dict[str, object]]:
    photos = [photo for photo in sources.graded(data) if photo.validation]
    taken: Counter[tuple[str, str]] = Counter()
    halves: dict[tuple[str, str], str] = {}
    listed: list[dict[str, object]] = []
    for photo in sorted(photos, key=lambda each: zlib.crc32(each.path.name.encode())):
        kind = next(iter(shows(photo)), "healthy" if photo.healthy and photo.clear == 1 else "")
        reference = None
        if kind and taken[photo.source, kind] < MOST.get(kind, MOST_OF_A_DISEASE):
            taken[photo.source, kind] += 1
            half = ("judging", "rehearsed")[taken[photo.source, kind] % 2]
            reference = {
                "shows": shows(photo),
                "half": halves.setdefault((photo.source, photo.patient), half),
            }
        graded = photo.source not in TRUST_IN_GRADES and photo.answers.get("other_abnormality") != 1
        answers = [photo.answers.get(question) if graded else None for question in (*GRADES, *EDEMA)]
        if reference or answers[0] is not None:
            listed.append({"path": str(photo.path), "answers": answers, "reference": reference})
    return listed
