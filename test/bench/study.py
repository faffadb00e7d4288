"""Checks what study.ts left against scikit-image and SimpleITK. Usage: python test/bench/study.py FOLDER"""

import csv
import os
import sys
from collections import defaultdict
from pathlib import Path

import numpy as np
import SimpleITK as sitk
from PIL import Image
from skimage.measure import label, regionprops

folder = Path(sys.argv[1])
published = Path(os.environ["REDFREE_DATA"]) / "idrid/A. Segmentation/2. All Segmentation Groundtruths"


def mask_of(path):
    image = Image.open(path)
    return (
        np.asarray(image.convert("RGB") if image.mode == "RGBA" else image)
        .reshape(*image.size[::-1], -1)
        .any(2)
    )


ours = defaultdict(list)
with open(folder / "measurements/lesions.csv", encoding="utf-8-sig") as table:
    for row in csv.DictReader(table):
        ours[f"{Path(row['file']).stem}_{row['layer']}"].append(
            [float(row[key]) for key in ("area_px", "x", "y")]
        )

lesions, furthest = 0, 0.0
for path in sorted(published.glob("b. Testing Set/[1-4]*/*.tif")):
    theirs = [[each.area, *each.centroid[::-1]] for each in regionprops(label(mask_of(path), connectivity=2))]
    assert [each[0] for each in theirs] == [each[0] for each in ours[path.stem]], path.stem
    lesions += len(theirs)
    furthest = max(furthest, np.abs(np.subtract(theirs, ours[path.stem])).max())
print(f"{lesions} lesions have the same areas. Their centres differ by at most {furthest:.5f} pixels.")

results = {path.name: path for path in (folder / "idrid").rglob("*.tif")}
layers = marked = differing = 0
for path in sorted((folder / "sets/0").glob("*_[HE][EX].tif")):
    masks = [mask_of(folder / "sets" / str(i) / path.name).astype(np.uint8) for i in range(3)]
    if not masks[0].any():
        continue
    theirs = sitk.GetArrayFromImage(sitk.STAPLE([sitk.GetImageFromArray(mask) for mask in masks], 1)) > 0.5
    layers += 1
    marked += theirs.sum()
    differing += (theirs != (mask_of(results[path.name]) if path.name in results else False)).sum()
print(f"STAPLE on {layers} layers: {differing} of {marked} marked pixels differ from SimpleITK's.")
