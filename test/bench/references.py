"""The libraries' side of references.ts."""

import copy
import json
import sys
from itertools import product
from pathlib import Path

import numpy as np
from lightgbm import LGBMClassifier
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import roc_auc_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import MinMaxScaler
from sklearn.semi_supervised import LabelSpreading
from sklearn.svm import SVC

study = json.loads(Path(sys.argv[2]).read_text())
known = study["training"] + study["validation"]


def column(photos, key="row"):
    return np.array([photo[key] for photo in photos], dtype=float)


def fitted(model, scale=lambda rows: rows):
    return model.fit(scale(column(known)), column(known, "label")).predict_proba(scale(column(study["test"])))


def wang():
    model = LGBMClassifier(num_leaves=15, max_bin=63, colsample_bytree=0.2, n_jobs=1, verbose=-1)
    return {"Boosted trees": fitted(model)}


def drdr2():
    scale = MinMaxScaler().fit(column(known)).transform
    network = MLPClassifier(
        (75, 75), alpha=0, batch_size=32, max_iter=100, n_iter_no_change=100, random_state=0
    )
    return {
        "Neural network, Mask R-CNN": fitted(network, scale),
        "RBF SVM, Mask R-CNN": fitted(SVC(probability=True, random_state=0), scale),
    }


def prasad():
    return {
        "Random forest, with lesion counts and areas (ours)": fitted(RandomForestClassifier(random_state=0))
    }


def grml():
    rows, labels = column(study["training"]), np.nan_to_num(column(study["training"], "diseases"))
    others = column(study["validation"] + study["test"])
    answers = np.nan_to_num(column(study["validation"], "diseases"))

    def tuned(candidates):
        best = max(candidates, key=lambda chances: roc_auc_score(answers, chances[: len(answers)]))
        return best[len(answers) :]

    def by_svm(cost, sharpness):
        machines = (SVC(C=cost, gamma=sharpness / rows.shape[1]).fit(rows, each) for each in labels.T)
        return np.stack([machine.decision_function(others) for machine in machines], 1)

    def by_graph(neighbours, alpha):
        """scikit-learn has no measure propagation. Label spreading is its nearest kin."""
        classes = np.concatenate([np.where(labels.any(1), labels.argmax(1), 3), np.full(len(others), -1)])
        graph = LabelSpreading("knn", n_neighbors=neighbours, alpha=alpha, max_iter=300)
        return graph.fit(np.concatenate([rows, others]), classes).label_distributions_[len(rows) :, :3]

    votes = KNeighborsClassifier(500).fit(rows, labels).predict_proba(column(study["test"]))
    return {
        "Graph, both": tuned(by_graph(*each) for each in product((20, 8, 50), (0.2, 0.6, 0.9))),
        "SVM, both": tuned(by_svm(*each) for each in product((1, 10), (1, 0.3))),
        "k-NN, both": np.stack([each[:, 1] for each in votes], 1),
    }


def entropy():
    import torch
    from torch import nn

    torch.manual_seed(0)
    parts = {**study, "training": [photo for photo in study["training"] if not photo["poor"]]}
    pictures = {
        part: torch.tensor(column(each)).float().view(-1, 1, 100, 100) for part, each in parts.items()
    }
    centre, spread = pictures["training"].mean(), pictures["training"].std((1, 2, 3)).mean()
    pictures = {part: (each - centre) / spread for part, each in pictures.items()}
    labels = {part: torch.tensor(column(parts[part], "label")).long() for part in ("training", "validation")}
    layers = []
    for n, (inputs, filters) in enumerate(((1, 32), (32, 64), (64, 64), (64, 128))):
        conv = nn.Conv2d(inputs, filters, 5, padding=2)
        nn.init.kaiming_uniform_(conv.weight)
        layers += [conv, nn.ReLU(), nn.MaxPool2d(2 if n < 3 else 1), nn.Dropout(0.1)]
    net = nn.Sequential(*layers, nn.Flatten(), nn.Linear(128 * 12 * 12, 2))
    nn.init.zeros_(net[-1].weight)
    optimiser = torch.optim.Adam(net.parameters(), 2e-4)
    by_class = [pictures["training"][labels["training"] == label] for label in (0, 1)]
    best, best_step, kept, step = np.inf, 0, net, 0
    while step < 5000 and step - best_step < 400:
        drawn = torch.cat([each[torch.randperm(len(each))[:16]] for each in by_class])
        turned = [each.rot90(int(torch.randint(4, ())), (1, 2)) for each in drawn]
        batch = torch.stack([each.flip(2) if torch.rand(()) < 0.5 else each for each in turned])
        optimiser.zero_grad()
        nn.functional.cross_entropy(net.train()(batch), torch.arange(32) // 16).backward()
        optimiser.step()
        step += 1
        if step % 25 == 0:
            with torch.no_grad():
                logits = net.eval()(pictures["validation"])
                loss = nn.functional.cross_entropy(
                    logits, labels["validation"], 1 / labels["validation"].bincount()
                )
            if loss <= best:
                best, best_step, kept = loss, step, copy.deepcopy(net)
    with torch.no_grad():
        return {"Entropy, 9 × 9": kept(pictures["test"]).softmax(1).numpy()}


rows = {"wang": wang, "drdr2": drdr2, "prasad": prasad, "grml": grml, "entropy": entropy}[sys.argv[1]]()
print(json.dumps([{"name": name, "chances": chances.tolist()} for name, chances in rows.items()]))
