"""The libraries' side of parts.ts."""

import sys
import time

import lightgbm
import numpy as np
from skimage.filters.rank import entropy
from sklearn.metrics import cohen_kappa_score

rows = np.fromfile(f"{sys.argv[1]}/rows", np.float32).reshape(4000, -1)
labels = np.arange(4000) % 5
model = lightgbm.LGBMClassifier(num_leaves=15, max_bin=63, colsample_bytree=0.2, n_jobs=1, verbose=-1)
started = time.process_time()
model.fit(rows[:2000], labels[:2000])
boosting = time.process_time() - started
kappa = cohen_kappa_score(labels[2000:], model.predict(rows[2000:]), weights="quadratic")

grey = np.fromfile(f"{sys.argv[1]}/grey", np.uint8).reshape(-1, int(sys.argv[2]))
started = time.process_time()
entropy(grey, np.ones((9, 9), bool))
print("Theirs: boosting", boosting, "s, kappa", kappa, "; entropy", time.process_time() - started, "s")
