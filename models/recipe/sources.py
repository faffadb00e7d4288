"""The public data sets: their training photos, with validation cut from them by patient.

No test photo or label is loaded here, so the recipe can neither train nor choose on one.
"""

import csv
import re
import zlib
from dataclasses import dataclass, field
from pathlib import Path

from . import diagnoses
from .diagnoses import EDEMA, GRADES, Answers, at_least

TRAINING = "a. Training Set"
VESSEL_SETS = {"chase": "CHASE_DB1", "hrf": "HRF", "fives": "FIVES"}
CREDITS = {
    "IDRiD": ("Porwal et al. 2018", "CC BY 4.0"),
    "DeepDRiD": ("Liu et al. 2022", "CC BY-SA 4.0 (read second-hand)"),
    "ODIR-2019": ("Peking University and Shanggong", "None stated"),
    "JSIEC": ("Cen et al. 2021", "Open access, no standard licence (read second-hand)"),
    "CHASE_DB1": ("Fraz et al. 2012", "CC BY 4.0 (read second-hand)"),
    "HRF": ("Budai et al. 2013", "CC BY 4.0 (read second-hand)"),
    "FIVES": ("Jin et al. 2022", "CC BY 4.0 (read second-hand)"),
    "scikit-image samples": ("scikit-image's contributors", "Per picture; see skimage.data"),
}

ODIR_COLUMNS = {"glaucoma": "glaucoma", "amd": "amd", "myopia": "pathological_myopia"}
UNKNOWN = -1


@dataclass(frozen=True)
class Graded:
    """Each set labels only some things; the rest are UNKNOWN, or missing from `answers`."""

    path: Path
    source: str
    patient: str
    validation: bool
    answers: Answers = field(compare=False)
    healthy: bool
    no_lesions: bool
    clear: int
    good_quality: int = UNKNOWN
    right_eye: int = UNKNOWN


@dataclass(frozen=True)
class Outlined:
    path: Path
    masks: list[Path | None]
    validation: bool


def table(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def held_out(patient: str, one_in: int) -> bool:
    return zlib.crc32(patient.encode()) % one_in == 0


def twins(data: Path) -> list[tuple[str, str]]:
    """Pairs of IDRiD names that are one photograph."""
    return [(row["a"], row["b"]) for row in table(data / "idrid/duplicates.csv")]


def with_twins(data: Path, photos: list[Path]) -> list[Path]:
    """Adds IDRiD's other files of the same photographs, on which a score would flatter the model too."""
    parts = {"A": "A. Segmentation", "B": "B. Disease Grading"}
    splits = {"train": TRAINING, "test": "b. Testing Set"}

    def path_of(name: str) -> Path:
        part, split, stem = name.split("/")
        return data / "idrid" / parts[part] / "1. Original Images" / splits[split] / f"{stem}.jpg"

    pairs = [{path_of(a), path_of(b)} for a, b in twins(data)]
    return photos + [path for pair in pairs if not pair.isdisjoint(photos) for path in pair]


def screened(grade: int) -> Answers:
    """A screening set's grade. Other serious disease is rare in one, except where proliferation causes it."""
    return {**at_least(GRADES, grade), **(diagnoses.NOTHING_SERIOUS if grade < 4 else {})}


def idrid_graded(data: Path) -> list[Graded]:
    root = data / "idrid/B. Disease Grading"
    pairs = twins(data)
    in_test = {a for a, b in pairs if b.startswith("B/test")}
    first = {b: a for a, b in pairs if a.startswith("B/")}
    photos = []
    for row in table(root / "2. Groundtruths/a. IDRiD_Disease Grading_Training Labels.csv"):
        name = f"B/train/{row['Image name']}"
        if row["Image name"] and name not in in_test:
            path = root / "1. Original Images" / TRAINING / f"{row['Image name']}.jpg"
            grade, edema = int(row["Retinopathy grade"]), int(row["Risk of macular edema "])
            answers = {**screened(grade), **at_least(EDEMA, edema), "amd": 0, "myopia": 0, "cloudy_view": 0}
            patient = first.get(name, name)
            photos.append(
                Graded(path, "IDRiD", patient, held_out(patient, 7), answers, not grade, not grade, 1)
            )
    return photos


def deepdrid(data: Path) -> list[Graded]:
    def photo(row: dict[str, str]) -> Graded:
        grade, clarity = int(row["dr_grade"]), int(row["clarity"])
        clear = 1 if clarity >= 6 else 0 if clarity == 1 else UNKNOWN
        return Graded(
            data / "deepdrid" / row["file"],
            "DeepDRiD",
            row["patient_id"],
            held_out(row["patient_id"], 10),
            {**screened(grade), **({} if clear == UNKNOWN else {"cloudy_view": 1 - clear})},
            healthy=not grade,
            no_lesions=not grade,
            clear=clear,
            good_quality=int(row["overall_quality"]),
            right_eye=row["eye"] == "right",
        )

    return [photo(row) for row in table(data / "deepdrid/labels.csv") if row["split"] == "train"]


def odir(data: Path) -> list[Graded]:
    def photo(row: dict[str, str]) -> Graded:
        keywords = {keyword.strip() for keyword in re.split("[,，;]", row["keywords"])}
        answers = {
            **(at_least(GRADES, int(row["dr_grade"])) if row["dr_grade"] else {}),
            **{name: int(row[column]) for name, column in ODIR_COLUMNS.items() if row[column]},
            **diagnoses.from_keywords(keywords),
        }
        return Graded(
            data / "odir" / row["file"],
            "ODIR-2019",
            row["patient_id"],
            held_out(row["patient_id"], 10),
            answers,
            healthy=row["normal"] == "1",
            no_lesions=keywords <= diagnoses.ODIR_WITHOUT_LESIONS,
            clear=clearness(answers),
            right_eye=row["eye"] == "right",
        )

    return [photo(row) for row in table(data / "odir/labels.csv") if row["split"] == "train"]


def clearness(answers: Answers) -> int:
    return 1 - int(answers["cloudy_view"]) if "cloudy_view" in answers else UNKNOWN


def jsiec(data: Path) -> list[Graded]:
    """It names no patients, so each photo stands for one."""
    return [
        Graded(
            data / "jsiec" / row["file"],
            "JSIEC",
            row["file"],
            held_out(row["file"], 8),
            diagnoses.JSIEC[row["diagnosis"]],
            healthy=row["diagnosis"] in ("Normal", "Tessellated fundus"),
            no_lesions=row["diagnosis"] in diagnoses.JSIEC_WITHOUT_LESIONS,
            clear=clearness(diagnoses.JSIEC[row["diagnosis"]]),
        )
        for row in table(data / "jsiec/labels.csv")
        if row["split"] == "train"
    ]


def graded(data: Path) -> list[Graded]:
    return idrid_graded(data) + deepdrid(data) + odir(data) + jsiec(data)


def idrid_lesions(data: Path, classes: list[str]) -> list[Outlined]:
    root = data / "idrid/A. Segmentation"
    masks = {p.stem: p for p in (root / "2. All Segmentation Groundtruths" / TRAINING).rglob("*.tif")}
    return [
        Outlined(path, [masks.get(f"{path.stem}_{c}") for c in classes], index % 9 == 3)
        for index, path in enumerate(sorted((root / "1. Original Images" / TRAINING).glob("*.jpg")))
    ]


def idrid_landmarks(data: Path) -> dict[Path, list[tuple[float, float]]]:
    """Disc and fovea centres, less the photos on which the disc's outline is tested."""
    tables = sorted((data / "idrid/C. Localization").rglob("*Training*.csv"))
    disc, fovea = (
        {
            row["Image No"]: (float(row["X- Coordinate"]), float(row["Y - Coordinate"]))
            for row in table(path)
            if row["Image No"]
        }
        for path in tables
    )
    tested = {b for a, b in twins(data) if a.startswith("A/test")}
    return {
        photo.path: [disc[photo.path.stem], fovea[photo.path.stem]]
        for photo in idrid_graded(data)
        if f"B/train/{photo.path.stem}" not in tested
    }


def vessels(data: Path, without: str | None = None) -> list[Outlined]:
    root = data / "vessels"
    validation = ("chase/Image_10", "hrf/10_")
    return [
        Outlined(root / row["file"], [root / row["mask"]], row["file"].startswith(validation))
        for row in table(root / "labels.csv")
        if row["split"] == "train" and VESSEL_SETS[row["file"].split("/")[0]] != without
    ]
