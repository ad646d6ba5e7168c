"""Writes tests/core/features/caries/data/expected.json, the figures of the Python libraries that the tests compare with."""

import json
from pathlib import Path

import mahotas
import numpy as np
import peer
from huggingface_hub import hf_hub_download
from sklearn.preprocessing import StandardScaler


def pattern(rows, columns):
    """As in tests/caries/teeth.h."""
    y, x = np.mgrid[:rows, :columns]
    return ((x * x // 7 + 3 * y + x * y // 5) % 200 + (x * 31 + y * 17) % 23).astype(np.uint8)


def short(values):
    return [float(f"{value:.9g}") for value in values]


def textures():
    image = pattern(61, 45)
    for levels, distance in (64, 1), (8, 1), (256, 2), (100, 3):
        features = np.array(peer.texture(image, levels, distance))
        steps = (image.astype(int) * levels >> 8) + 1
        haralick = mahotas.features.haralick(steps, distance=distance, return_mean=True)
        haralick[[7, 8, 10]] *= np.log(2)
        np.testing.assert_allclose(features[[3, 4, 9, 10, 12, 11, 1, 13]], haralick[[1, 2, 3, 5, 6, 7, 8, 10]])
        yield {"levels": levels, "distance": distance, "features": short(features)}


def features(name, weights=None):
    return short(peer.deep(name, peer.network(name, weights)[0], [pattern(peer.SIDES[name], peer.SIDES[name])])[0, :24])


random = np.random.default_rng(1)
y = np.arange(80) % 2
raw = (random.normal(size=(80, 5)) + y[:, None] * [1, 0.5, 0, 0, 0.8]).round(3) * [1, 10, 1, 100, 1]
train, test = np.arange(60), np.arange(60, 80)
x = StandardScaler().fit(raw[train]).transform(raw)
settings = {"svm": (2, 0.25), "knn": 7, "decision_tree": 2, "naive_bayes": 0.1}
scores = {
    name: peer.scores(name, one, peer.gaps(x) if name == "svm" else x, y, train, test) for name, one in settings.items()
}
probabilities = (1 / (1 + np.exp(-x[:, 0]))).round(1)  # with ties
expected = {
    "texture": list(textures()),
    "seeded": {name: features(name) for name in peer.SIDES},
    "resnet18": features("resnet18", hf_hub_download("timm/resnet18.tv_in1k", "model.safetensors")),
    "features": short(raw.ravel()),
    "scores": {name: short(values) for name, values in scores.items()},
    "probabilities": short(probabilities),
    "measures": [
        peer.measures(y[part], probabilities[part], (probabilities[part] >= 0.6) * 1) for part in (train, test)
    ],
}
lines = ",\n".join(f" {json.dumps(key)}: {json.dumps(value)}" for key, value in expected.items())
(Path(__file__).parents[2] / "caries/data/expected.json").write_text("{\n" + lines + "\n}\n")
