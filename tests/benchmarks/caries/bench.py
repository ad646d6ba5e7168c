"""Times texture features, each network and the whole 533-tooth experiment beside Python, and compares their results.

Arguments, if any, choose among: texture networks experiment. --quarter uses 133 teeth.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import cv2
import numpy as np
import peer
from huggingface_hub import hf_hub_download
from safetensors.torch import save_file

BIN = Path(os.environ["PANTOMO_BIN"])
DATA = Path(os.environ["PANTOMO_DATA"]) / "findings"
DIVISOR = 4 if "--quarter" in sys.argv else 1
# The other five are timed and compared on seeded weights.
PRETRAINED = {name: f"timm/{name}.tv_in1k" for name in ("resnet18", "resnet50", "vgg16")}


def timed(action, rounds=1):
    seconds = []
    for _ in range(rounds):
        start = time.perf_counter()
        result = action()
        seconds.append(time.perf_counter() - start)
    return min(seconds), result


def cut_teeth(folder):
    """Tooth-sized boxes around 229 outlined lesions, and 304 mirror images of such places. They are only for timing."""
    places = [
        (labels.stem, np.array(line.split()[1:], float).reshape(-1, 2).mean(0))
        for labels in sorted((DATA / "labels/train").iterdir())
        for line in labels.read_text().splitlines()
        if line.startswith("1 ")
    ]
    for kind, count in ("carious", 229 // DIVISOR), ("sound", 304 // DIVISOR):
        (folder / kind).mkdir()
        for index, (stem, (x, y)) in enumerate(places[:count]):
            image = cv2.imread(str(DATA / f"images/train/{stem}.jpg"), cv2.IMREAD_GRAYSCALE)
            centre = ((x if kind == "carious" else 1 - x) * image.shape[1], y * image.shape[0])
            cv2.imwrite(
                str(folder / kind / f"{index:03}.png"),
                cv2.getRectSubPix(image, (90 + index % 60, 160 + index % 50), centre),
            )


def ours(folder, *arguments):
    seconds, *rows = subprocess.check_output([BIN / "bench-caries", folder, *arguments], text=True).splitlines()
    return float(seconds), np.loadtxt(rows)


def texture(folder):
    images = peer.read(folder / "carious")
    for levels in 64, 8, 256:
        seconds, rows = ours(folder / "carious", "texture", str(levels))
        theirs, expected = timed(lambda n=levels: [peer.texture(one, n) for one in images], 3 if levels < 256 else 1)
        error = (abs(rows - expected) / np.maximum(np.abs(expected), 1e-3)).max()
        each = 1e6 / len(images)
        print(
            f"texture, {levels} levels: {seconds * each:.0f} us a tooth, scikit-image {theirs * each:.0f} us: ", end=""
        )
        print(f"{theirs / seconds:.1f} times faster; largest relative difference {error:.0e}")


def get_weights(folder, name):
    """Returns the path of the pretrained weights, or of seeded ones."""
    if name in PRETRAINED:
        return hf_hub_download(PRETRAINED[name], "model.safetensors")
    if not (path := folder / f"{name}.safetensors").exists():
        save_file({key: value.contiguous() for key, value in peer.network(name)[1].items()}, path)
    return path


def networks(folder):
    (folder / "few").mkdir()
    for file in sorted((folder / "carious").iterdir())[:16]:
        (folder / "few" / file.name).hardlink_to(file)
    images = peer.read(folder / "few")
    totals = np.zeros(2)
    for name in peer.SIDES:
        weights = get_weights(folder, name)
        model, _ = peer.network(name, weights)
        peer.deep(name, model, images[:1])  # Pantomo warms up on one image too
        theirs, expected = timed(lambda name=name, model=model: peer.deep(name, model, images))
        time.sleep(0.3)  # lets PyTorch's threads stop spinning
        seconds, rows = ours(folder / "few", f"{name}={weights}")
        totals += seconds, theirs
        print(
            f"{name}, {'pretrained' if name in PRETRAINED else 'seeded'}: {seconds / 16 * 1000:.0f} ms a tooth, ",
            end="",
        )
        print(f"PyTorch {theirs / 16 * 1000:.0f} ms: {theirs / seconds:.2f} times faster; ", end="")
        print(f"largest difference {abs(rows - expected).max():.1e} in values up to {abs(expected).max():.1f}")
    print(f"all eight: {totals[1] / totals[0]:.2f} times faster")


def experiment(folder):
    chosen = [f"{name}={get_weights(folder, name)}" for name in peer.SIDES]
    carious, sound = folder / "carious", folder / "sound"
    command = [BIN / "pantomo-cli", "caries", "evaluate", "--carious", carious, "--sound", sound, "--json"]
    command += ["--cache", folder / "cache", *(word for one in chosen for word in ("--network", one))]
    seconds, result = timed(lambda: json.loads(subprocess.check_output(command, stderr=subprocess.DEVNULL)))
    script = [sys.executable, Path(__file__).with_name("peer.py"), carious, sound, *chosen]
    theirs, expected = timed(lambda: json.loads(subprocess.check_output(script)))
    print(f"{result['carious'] + result['sound']} teeth with all eight networks, from start to exit: ", end="")
    print(f"{seconds:.1f} s, Python {theirs:.1f} s: {theirs / seconds:.2f} times faster")
    stages = result["seconds"]
    learning = stages["training"] + stages["predicting"]
    print(f"  features {sum(stages.values()) - learning:.1f} s, Python {expected['features']:.1f} s")
    print(f"  classifiers {learning:.1f} s, Python {expected['learning']:.1f} s")
    for name, area in expected["auc"].items():
        print(f"  AUC of {name}, each on its own folds: {result['classifiers'][name]['auc']:.3f}, Python {area:.3f}")


if __name__ == "__main__":
    if not DATA.exists():
        print("Skipped: the data folder is absent. Set PANTOMO_DATA.")
        sys.exit()
    with tempfile.TemporaryDirectory() as scratch:
        cut_teeth(Path(scratch))
        for part in texture, networks, experiment:
            if part.__name__ in sys.argv or set(sys.argv[1:]) <= {"--quarter"}:
                part(Path(scratch))
