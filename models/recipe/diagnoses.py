"""What each data set's words mean for the heads' questions. A missing answer is unknown."""

from collections.abc import Mapping

Answers = Mapping[str, float]

SERIOUS = ("other_abnormality", "vein_occlusion", "retinal_detachment", "macular_disease")
DISEASES = ("glaucoma", "amd", "myopia", *SERIOUS, "cloudy_view")
GRADES = ("grade-1", "grade-2", "grade-3", "grade-4")
EDEMA = ("edema-1", "edema-2")

NOTHING_SERIOUS: Answers = dict.fromkeys(SERIOUS, 0)
NO_DISEASE: Answers = dict.fromkeys(DISEASES, 0)


def at_least(questions: tuple[str, ...], level: int) -> Answers:
    """Asking "at least this grade?" keeps the grades in order."""
    return {question: int(level > below) for below, question in enumerate(questions)}


def without(answers: Answers, *questions: str) -> Answers:
    return {question: answer for question, answer in answers.items() if question not in questions}


HEALTHY: Answers = {**NO_DISEASE, **at_least(GRADES, 0)}
OTHER: Answers = {**without(HEALTHY, "glaucoma", "cloudy_view"), "other_abnormality": 1}
MACULAR: Answers = {**without(OTHER, "amd"), "macular_disease": 1}
# Retinopathy causes these too, so they say nothing against it.
PERHAPS_DIABETIC: Answers = {"other_abnormality": 1, "myopia": 0}

JSIEC: dict[str, Answers] = {
    **dict.fromkeys(("Normal", "Tessellated fundus", "Myelinated nerve fiber", "Vessel tortuosity"), HEALTHY),
    **dict.fromkeys(("Large optic cup", "Possible glaucoma"), {**HEALTHY, "glaucoma": 1}),
    "DR1": {**NO_DISEASE, **at_least(GRADES, 1)},
    "DR2": {**NO_DISEASE, **at_least(GRADES, 2)},
    "DR3": {**NO_DISEASE, **without(at_least(GRADES, 3), "grade-4")},
    "Pathological myopia": {**without(HEALTHY, "glaucoma", *SERIOUS), "myopia": 1},
    "Yellow-white spots-flecks": without(HEALTHY, "amd", "other_abnormality", "macular_disease"),
    "Vitreous particles": without(HEALTHY, "other_abnormality", "cloudy_view"),
    "Cotton-wool spots": without(NO_DISEASE, "other_abnormality"),
    **dict.fromkeys(("BRVO", "CRVO"), {**without(OTHER, "macular_disease"), "vein_occlusion": 1}),
    "Rhegmatogenous RD": {**without(OTHER, "myopia"), "retinal_detachment": 1},
    **dict.fromkeys(("Maculopathy", "ERM", "MH", "CSCR"), MACULAR),
    "VKH disease": without(OTHER, "retinal_detachment", "macular_disease"),
    **dict.fromkeys(
        (
            *("RAO", "Disc swelling and elevation", "Optic atrophy", "Congenital disc abnormality"),
            *("Dragged Disc", "Retinitis pigmentosa", "Bietti crystalline dystrophy", "Fundus neoplasm"),
        ),
        without(OTHER, "macular_disease"),
    ),
    **dict.fromkeys(
        ("Peripheral retinal degeneration and break", "Chorioretinal atrophy-coloboma", "Silicon oil in eye"),
        without(OTHER, "myopia", "retinal_detachment", "macular_disease"),
    ),
    **dict.fromkeys(
        (
            *("Laser Spots", "Fibrosis", "Preretinal hemorrhage", "Massive hard exudates"),
            "Severe hypertensive retinopathy",
        ),
        PERHAPS_DIABETIC,
    ),
    **dict.fromkeys(("Blur fundus with suspected PDR", "Blur fundus without PDR"), {"cloudy_view": 1}),
}
# No microaneurysm, haemorrhage or exudate is in these, whatever looks like one.
JSIEC_WITHOUT_LESIONS = {
    *("Normal", "Tessellated fundus", "Large optic cup", "Possible glaucoma", "Myelinated nerve fiber"),
    *("Yellow-white spots-flecks", "Vitreous particles", "Pathological myopia"),
}
ODIR_WITHOUT_LESIONS = {
    *("normal fundus", "lens dust", "drusen", "dry age-related macular degeneration", "glaucoma"),
    *("myelinated nerve fibers", "vitreous degeneration", "pathological myopia"),
}
ODIR_NOT_SERIOUS = {
    *("normal fundus", "lens dust", "drusen", "glaucoma", "suspected glaucoma", "myelinated nerve fibers"),
    *("mild nonproliferative retinopathy", "moderate non proliferative retinopathy"),
    "severe nonproliferative retinopathy",
}


def from_keywords(keywords: set[str]) -> Answers:
    """ODIR's keywords, for what its columns leave out."""

    def has(*parts: str) -> bool:
        return any(part in keyword for part in parts for keyword in keywords)

    answers: dict[str, float] = {"vein_occlusion": int(has("vein occlusion")), "retinal_detachment": 0}
    if has("cataract", "media opacity", "low image quality"):
        return {"cloudy_view": 1}
    if keywords <= ODIR_NOT_SERIOUS:
        return {**NOTHING_SERIOUS, "cloudy_view": 0}
    if has("occlusion", "disc edema", "nerve atrophy"):
        answers["other_abnormality"] = 1
    if has("wet age-related", "maculopathy"):
        answers |= {"other_abnormality": 1, "macular_disease": 1}
    elif has("macular epiretinal", "over the macula"):
        # Many of these membranes are faint.
        answers |= {"other_abnormality": 0.7, "macular_disease": 0.7}
    return answers
