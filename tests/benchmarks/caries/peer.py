"""The caries experiment with PyTorch, scikit-image and scikit-learn: peer.py CARIOUS SOUND NETWORK=WEIGHTS...

It takes the usual short cuts: channels-last batches, one distance matrix for all of an SVM's settings, and every core.
"""

import json
import sys
import time
import zlib
from functools import cache
from pathlib import Path

import cv2
import numpy as np
import timm
import torch
import torchvision
from joblib import Parallel, delayed
from safetensors.torch import load_file
from skimage.feature import graycomatrix, graycoprops
from sklearn import metrics
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier
from threadpoolctl import threadpool_limits

SIDES = {"alexnet": 227, "googlenet": 224, "vgg16": 224, "vgg19": 224}
SIDES |= {"resnet18": 224, "resnet50": 224, "resnet101": 224, "xception": 299}
GRIDS = {
    "svm": [(cost, gamma) for gamma in (0.0625, 0.25, 1) for cost in (0.5, 2, 8, 32)],
    "knn": [1, 3, 7, 15, 31],
    "decision_tree": [2, 3, 5, 8, 25],
    "naive_bayes": [0.001, 0.1, 1],
    "random_forest": [4, 8, 25],
}


def co_occurrences(image, levels, distance=1):
    """scikit-image rounds a diagonal step, so a distance of more than 1 is stretched to stay that along each axis."""
    steps = (image.astype(np.uint16) * levels >> 8).astype(np.uint8)
    angles = np.arange(4) * np.pi / 4
    if distance == 1:
        return graycomatrix(steps, [1], angles, levels, symmetric=True, normed=True)
    both = graycomatrix(steps, [distance, distance * 2**0.5], angles, levels, symmetric=True, normed=True)
    return both[:, :, [0, 1, 0, 1], range(4)][:, :, None]


@cache
def level_grids(levels):
    i, j = np.mgrid[1 : levels + 1, 1 : levels + 1]
    return (i * j).ravel().astype(float), (i + j).ravel(), abs(i - j).ravel()


def texture(image, levels=64, distance=1):
    matrices = co_occurrences(image, levels, distance)
    names = ("entropy", "contrast", "correlation", "dissimilarity", "variance")
    entropy, contrast, correlation, dissimilarity, variance = (graycoprops(matrices, name)[0] for name in names)
    cells = matrices.reshape(-1, 4).T
    product, total, gap = level_grids(levels)
    sums = np.array([np.bincount(total, one) for one in cells])
    gaps = np.array([np.bincount(gap, one) for one in cells])
    average = sums @ np.arange(sums.shape[1])
    away = np.arange(sums.shape[1]) - average[:, None]
    second, third, fourth = ((sums * away**power).sum(1) for power in (2, 3, 4))
    sum_entropy, gap_entropy = (-(p * np.log(np.where(p > 0, p, 1))).sum(1) for p in (sums, gaps))
    rest = [entropy, cells @ product, contrast, correlation, fourth, third, dissimilarity, cells.max(1), variance]
    return [image.mean(), *np.mean([*rest, average, sum_entropy, second, gap_entropy], 1)]


def seeded(name, shape):
    """Random weights that tests/caries/seeded_networks.cpp draws too."""
    torch.manual_seed(zlib.crc32(name.encode()))
    values = torch.rand(shape)
    if len(shape) > 1:
        return (values - 0.5) * (24 / values[0].numel()) ** 0.5
    if name.endswith("running_var"):
        return values + 0.5
    return values * 0.5 + 0.3 if name.endswith("weight") else (values - 0.5) * 0.2


def network(name, weights=None):
    """Up to the paper's layer, with the weights of a file or else seeded ones."""
    with torch.device("meta"):
        if name == "xception":
            model = timm.create_model("legacy_xception")
        elif name == "googlenet":
            model = torchvision.models.googlenet(aux_logits=False, transform_input=True, init_weights=False)
        elif weights and name == "vgg16":
            model = timm.create_model(name)
            model.pre_logits.fc1 = torch.nn.Linear(512 * 7 * 7, 4096)  # as convolutions, these are far slower
            model.pre_logits.fc2 = torch.nn.Linear(4096, 4096)
        else:
            model = torchvision.models.get_model(name)
    wanted = {key: value.shape for key, value in model.state_dict().items() if value.is_floating_point()}
    given = load_file(weights) if weights else {key: seeded(key, shape) for key, shape in wanted.items()}
    state = {key: given[key].view(shape) for key, shape in wanted.items()}
    state |= {key: torch.tensor(0) for key in model.state_dict() if key not in wanted}
    model.load_state_dict(state, assign=True)
    if hasattr(model, "pre_logits"):
        dense = [model.pre_logits.fc1, torch.nn.ReLU(), model.pre_logits.fc2, torch.nn.ReLU(), model.head.fc]
        model = torch.nn.Sequential(model.features, torch.nn.Flatten(), *dense)
    elif hasattr(model, "fc"):
        model.fc = torch.nn.Identity()
    return model.eval().to(memory_format=torch.channels_last), state


@torch.inference_mode()
def deep(name, model, images):
    side = SIDES[name]
    scaling = ([0.5] * 3, [0.5] * 3) if name == "xception" else ([0.485, 0.456, 0.406], [0.229, 0.224, 0.225])
    mean, deviation = torch.tensor(scaling)
    rows = []
    for first in range(0, len(images), 8):
        squares = [
            cv2.resize(image, (side, side), interpolation=cv2.INTER_AREA if len(image) > side else cv2.INTER_LINEAR)
            for image in images[first : first + 8]
        ]
        rows.append(
            model(((torch.from_numpy(np.stack(squares))[..., None] / 255 - mean) / deviation).permute(0, 3, 1, 2))
        )
    return torch.cat(rows).numpy()


def scores(learner, setting, x, y, train, test):
    """For the SVM, x holds the mean squared gaps among all teeth."""
    if learner == "svm":
        cost, gamma = setting
        kernel = np.exp(-gamma * x[np.ix_(train, train)]) + np.eye(len(train)) / (2 * cost)
        model = SVC(kernel="precomputed", C=1e6).fit(kernel, y[train])
        return model.decision_function(np.exp(-gamma * x[np.ix_(test, train)]))
    if learner == "naive_bayes":
        return np.diff(GaussianNB(var_smoothing=setting).fit(x[train], y[train]).predict_joint_log_proba(x[test]))[:, 0]
    if learner == "knn":
        model = KNeighborsClassifier(setting)
    else:
        kind = DecisionTreeClassifier if learner == "decision_tree" else RandomForestClassifier
        model = kind(max_depth=setting, random_state=1)
    return model.fit(x[train], y[train]).predict_proba(x[test])[:, 1]


def gaps(x):
    return metrics.pairwise.euclidean_distances(x, squared=True) / x.shape[1]


def measures(truth, probabilities, calls):
    return {
        "accuracy": metrics.accuracy_score(truth, calls),
        "sensitivity": metrics.recall_score(truth, calls),
        "specificity": metrics.recall_score(truth, calls, pos_label=0),
        "ppv": metrics.precision_score(truth, calls, zero_division=0),
        "npv": metrics.precision_score(truth, calls, pos_label=0, zero_division=0),
        "f1": metrics.f1_score(truth, calls),
        "auc": metrics.roc_auc_score(truth, probabilities),
        "mcc": metrics.matthews_corrcoef(truth, calls),
    }


def trial(learner, features, y, train, test):
    """Tunes, fits and calibrates on `train`. Gives the tuning's AUC, and the measures on `test`."""
    x = StandardScaler().fit(features[train]).transform(features)
    x = gaps(x) if learner == "svm" else x
    held = np.zeros((len(GRIDS[learner]), len(train)))
    for inner, outer in StratifiedKFold(3, shuffle=True, random_state=1).split(train, y[train]):
        for place, setting in enumerate(GRIDS[learner]):
            held[place, outer] = scores(learner, setting, x, y, train[inner], train[outer])
    areas = [metrics.roc_auc_score(y[train], one) for one in held]
    best = np.argmax(areas)
    platt = LogisticRegression(C=1e6).fit(held[best, :, None], y[train])
    probabilities = platt.predict_proba(scores(learner, GRIDS[learner][best], x, y, train, test)[:, None])[:, 1]
    return areas[best], measures(y[test], probabilities, (probabilities >= y[train].mean()).astype(int))


def read(folder):
    return [cv2.imread(str(file), cv2.IMREAD_GRAYSCALE) for file in sorted(Path(folder).iterdir())]


def experiment(carious, sound, *networks):
    start = time.perf_counter()
    positives = read(carious)
    images = positives + read(sound)
    y = (np.arange(len(images)) < len(positives)).astype(int)
    sets = [np.array([texture(image) for image in images], dtype=np.float32)]
    for name, weights in (one.split("=") for one in networks):
        rows = deep(name, network(name, weights)[0], images)
        sets += [rows, np.hstack([rows, sets[0]])]
    extracted = time.perf_counter()
    folds = list(StratifiedKFold(5, shuffle=True, random_state=1).split(y, y))
    with threadpool_limits(1), Parallel(n_jobs=-1) as parallel:
        svms = parallel(delayed(trial)("svm", one, y, *fold) for one in sets for fold in folds)
        best = [max(range(2, len(sets), 2), key=lambda row, k=k: svms[5 * row + k][0]) for k in range(5)]
        results = {"svm": [svms[5 * row + k] for k, row in enumerate(best)]}
        for learner in list(GRIDS)[1:]:
            results[learner] = parallel(delayed(trial)(learner, sets[row], y, *folds[k]) for k, row in enumerate(best))
    areas = {learner: np.mean([fold["auc"] for _, fold in trials]) for learner, trials in results.items()}
    return {"auc": areas, "features": extracted - start, "learning": time.perf_counter() - extracted}


if __name__ == "__main__":
    print(json.dumps(experiment(*sys.argv[1:])))
