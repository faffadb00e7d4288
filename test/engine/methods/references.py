"""Writes references.json: small inputs, and what the usual libraries make of them.

Needs scikit-image, scikit-learn, opencv-python, lightgbm and scipy.
"""

import json
from pathlib import Path

import cv2
import lightgbm
import numpy as np
import scipy.stats
import skimage
import sklearn
from sklearn import ensemble, linear_model, multiclass, naive_bayes, neighbors, svm, tree

random = np.random.default_rng(1)
noise = cv2.GaussianBlur(random.normal(size=(64, 64)), (0, 0), 2.5)
grey = cv2.normalize(noise, None, 0, 255, cv2.NORM_MINMAX).astype(np.uint8)
small = grey[:12, :14]
matrix = skimage.feature.graycomatrix(small // 32, [1], [np.pi / 4], 8, symmetric=True, normed=True)

labels = np.arange(180) % 3
rows = (random.normal(size=(180, 5)) + np.eye(3, 5)[labels] * 1.6).round(1)
train, test = slice(140), slice(140, None)
classifiers = {
    "tree": tree.DecisionTreeClassifier(random_state=0),
    "forest": ensemble.RandomForestClassifier(2000, random_state=0),
    "adaBoost": ensemble.AdaBoostClassifier(random_state=0),
    "bayes": naive_bayes.GaussianNB(),
    "neighbours": neighbors.KNeighborsClassifier(),
    "logistic": multiclass.OneVsRestClassifier(linear_model.LogisticRegression(tol=1e-8)),
    "svm": svm.SVC(probability=True, random_state=0),
}

boosting = lightgbm.LGBMClassifier(
    n_estimators=20, num_leaves=4, min_data_in_bin=1, min_child_samples=1, verbose=-1
)

detector = cv2.SIFT_create()
points = [p for p in detector.detect(grey) if p.octave & 255 == 0]
points, descriptors = detector.compute(grey, points)

references = {
    "versions": {module.__name__: module.__version__ for module in (skimage, sklearn, cv2, lightgbm)},
    "grey": grey.ravel().tolist(),
    "entropy": {
        n: skimage.filters.rank.entropy(small, np.ones((n, n), bool)).round(4).ravel().tolist()
        for n in (2, 9)
    },
    "glcm": {
        name: skimage.feature.graycoprops(matrix, name).item()
        for name in ("contrast", "correlation", "energy", "homogeneity")
    },
    "sift": [
        {"x": p.pt[0], "y": p.pt[1], "degrees": p.angle, "descriptor": d.astype(int).tolist()}
        for p, d in zip(points, descriptors, strict=True)
    ],
    "mcNemar": scipy.stats.binomtest(3, 15).pvalue,
    "rows": rows.tolist(),
    "labels": labels.tolist(),
    "boosted": boosting.fit(rows[train], labels[train]).predict_proba(rows[train]).round(4).tolist(),
    "chances": {
        name: model.fit(rows[train], labels[train]).predict_proba(rows[test]).round(4).tolist()
        for name, model in classifiers.items()
    },
}
Path(__file__).with_suffix(".json").write_text(json.dumps(references, separators=(",", ":")) + "\n")
