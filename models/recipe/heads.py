"""Writes the two heads from what the grading network and the encoder handed over.

They are calibrated on validation photos. The thresholds must also hold on a new camera, so they are chosen
on a whole data set where both networks were also trained `--without` it.
"""

import argparse
import hashlib
import json
import math
from pathlib import Path

import torch
from torch import Tensor

from . import calibration, reference, sources
from .diagnoses import DISEASES, EDEMA, GRADES, SERIOUS
from .grading import QUESTIONS, SHARES, TRUST_IN_GRADES, answers
from .sources import UNKNOWN, Graded
from .training import label_of

NETWORKS = ("grader", "encoder")
LESION_MEASURES = 15
# No threshold for glaucoma both spared one left-out camera's healthy eyes and caught another's large cups.
EFFECTS = {**dict.fromkeys(SERIOUS, "refers"), "cloudy_view": "ungradable", "glaucoma": "none"}


def handed_over(work: Path, known: dict[str, Graded], without: str | None) -> dict[Graded, Tensor]:
    """The logits, by question and network, of the photos that did not teach those two networks."""
    paths = [work / f"{label_of(name, without)}.heads" for name in NETWORKS]
    if not all(path.exists() for path in paths):
        return {}
    handed = [torch.load(path) for path in paths]
    logits = torch.stack([each["logits"] for each in handed], 2)
    return dict(zip(map(known.__getitem__, handed[0]["photos"]), logits, strict=True))


def trusted_answers(photos: list[Graded]) -> Tensor:
    truth = answers(photos)
    truth[[photo.source in TRUST_IN_GRADES for photo in photos], : len(GRADES)] = UNKNOWN
    return truth


def write_head(folder: Path, task: str, rows: Tensor, described: dict[str, object]) -> None:
    grader, encoder = (json.loads((folder / name / "card.json").read_text()) for name in NETWORKS)
    weights = rows.numpy().tobytes()
    card = {
        "task": task,
        "generation": grader["generation"],
        "sha256": hashlib.sha256(weights).hexdigest(),
        "grader": grader["sha256"],
        "encoder": encoder["sha256"],
        "inputs": {"grader": grader["features"], "lesions": LESION_MEASURES, "encoder": encoder["features"]},
        **described,
        "training": {
            **grader["training"],
            "encoder": " and ".join(c["training"]["encoder"] for c in (grader, encoder)),
        },
        "results": [],
    }
    seen = {line for name in NETWORKS for line in (folder / name / "seen.txt").read_text().splitlines(True)}
    (folder / task).mkdir(exist_ok=True)
    (folder / task / "weights.bin").write_bytes(weights)
    (folder / task / "card.json").write_text(json.dumps(card, indent=2) + "\n")
    (folder / task / "seen.txt").write_text("".join(sorted(seen)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--work", type=Path, required=True)
    parser.add_argument("--out", type=Path, default=Path(__file__).parent.parent, help="holds both networks")
    given = parser.parse_args()
    known = {str(photo.path.relative_to(given.data)): photo for photo in sources.graded(given.data)}
    validation = handed_over(given.work, known, None)
    logits, truth = torch.stack([*validation.values()]), trusted_answers([*validation])
    mixings = torch.stack([calibration.mixing(logits[:, q], truth[:, q]) for q in range(len(QUESTIONS))])

    unseen = validation | {
        photo: each
        for source in SHARES
        for photo, each in handed_over(given.work, known, source).items()
        if photo.source == source
    }
    photos, logits, truth = [*unseen], torch.stack([*unseen.values()]), trusted_answers([*unseen])
    chances = dict(
        zip(QUESTIONS, ((logits * mixings[:, :2]).sum(2) + mixings[:, 2]).sigmoid().T, strict=True)
    )

    grader, encoder = (
        torch.load(given.work / f"{name}.heads")["rows"] * mixings[:, n, None]
        for n, name in enumerate(NETWORKS)
    )
    bias = grader[:, -1:] + encoder[:, -1:] + mixings[:, 2:]
    rows = torch.cat([grader[:, :-1], torch.zeros(len(bias), LESION_MEASURES), encoder[:, :-1], bias], 1)

    # Edema is left out, since networks trained without IDRiD never learnt it. It can only refer more.
    referable = torch.stack([chances[question] for question in GRADES[1:]]).amax(0)
    cameras = [torch.tensor([p.source == s for p in photos]) & (truth[:, 1] == 1) for s in SHARES]
    threshold = calibration.referral_threshold([referable[ill] for ill in cameras if ill.any()])
    classes = [*GRADES, *EDEMA]
    thresholds = {"referable": math.floor(threshold * 1000) / 1000}
    write_head(given.out, "grade", rows[: len(classes)], {"classes": classes, "thresholds": thresholds})

    healthy = [photo.healthy for photo in photos]
    thresholds = {
        flag: round(calibration.flag_threshold(flag, chances[flag][healthy]), 3) for flag in DISEASES
    }
    described: dict[str, object] = {"classes": DISEASES, "thresholds": thresholds, "effects": EFFECTS}
    write_head(given.out, "diseases", rows[len(classes) :], described)
    (given.work / "validation.json").write_text(json.dumps(reference.for_engine(given.data.resolve())))


if __name__ == "__main__":
    main()
