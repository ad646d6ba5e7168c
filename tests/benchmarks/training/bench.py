"""Times training beside PyTorch with timm, one shared trunk beside 13 networks, and the paper's networks."""

import json
import os
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
import timm
import torch
from torchvision.transforms import v2

BIN = Path(os.environ["PANTOMO_BIN"])
RECIPES = BIN.parent / "share/pantomo/recipes"
# The paper's positives, of 213,395 labelled teeth.
POSITIVES = np.array([4994, 1866, 1532, 1486, 1194, 1091, 964, 922, 773, 573, 470, 200, 181])
SPLITS = {"train": 1280, "validation": 64, "test": 64, "unlabelled": 0}


def write_set(folder, side):
    """Noise takes as long as radiographs."""
    random = np.random.default_rng(side)
    folder.mkdir()
    splits = {}
    for split, count in SPLITS.items():
        answers = random.random((count, 13)) < POSITIVES / 213395
        answers[:13] |= np.eye(13, dtype=bool)[:count]
        np.hstack([np.zeros((count, 12), bool), answers]).tofile(folder / f"{split}.labels")
        for crop in ("less", "more"):
            random.integers(0, 256, (count, side, side), np.uint8).tofile(folder / f"{split}.{crop}")
        splits[split] = {"crops": count, "positives": answers.sum(0).tolist()}
    conditions = [{"id": f"c{index}", "name": f"c{index}"} for index in range(13)]
    about = {"format": 1, "side": side, "splits": splits, "conditions": conditions}
    (folder / "dataset.json").write_text(json.dumps(about))
    return folder


def log_of(command, data, name, network, phase, *options):
    """Each line that the trainer prints, with its time."""
    recipe = json.loads((RECIPES / f"{name}.json").read_text())
    recipe["network"].update(network)
    for part in ("autoencoder", "classifier"):
        recipe[part].update(epochs=1, **phase)
    out = Path(tempfile.mkdtemp(dir=data.parent))
    (out / "recipe.json").write_text(json.dumps(recipe))
    arguments = [command, data, "--out", out, "--recipe", out / "recipe.json", "--crops=more", *options]
    environment = {**os.environ, "PANTOMO_LANGUAGE": "en"}
    with subprocess.Popen(
        [BIN / "pantomo-cli", "train", *arguments], stderr=subprocess.PIPE, stdout=subprocess.DEVNULL, env=environment
    ) as process:
        for line in process.stderr:
            try:
                yield time.perf_counter(), line.decode()
            except GeneratorExit:
                process.kill()
                return
    assert process.returncode == 0, line


def our_rate(command, data, name, network, batch, steps, *options):
    """After five steps of warming up."""
    times = {}
    phase = {"batch": batch, "epoch_crops": batch * (steps + 10)}
    for when, line in log_of(command, data, name, network, phase, *options):
        times[line.split(",")[0]] = when
        if f"Step {steps + 5}" in times:
            break
    return batch * steps / (times[f"Step {steps + 5}"] - times["Step 5"])


def peer_rate(data, side, depth, batch, steps):
    crops = np.memmap(data / "train.more", np.uint8, "r").reshape(-1, 1, side, side)
    labels = np.fromfile(data / "train.labels", np.int8).reshape(-1, 25)[:, 12:]
    augment = v2.Compose(
        [v2.RandomHorizontalFlip(), v2.RandomRotation(10, v2.InterpolationMode.BILINEAR), v2.ColorJitter(0.2, 0.2)]
    )
    model = timm.create_model("vit_tiny_patch16_224", img_size=side, depth=depth, in_chans=1, num_classes=13)
    optimiser = torch.optim.AdamW(model.parameters(), 5e-4, (0.9, 0.95), fused=True)
    for step in range(-3, steps):
        if step == 0:
            start = time.perf_counter()
        chosen = np.random.default_rng(step + 3).integers(0, len(crops), batch)
        images = torch.stack([augment(torch.from_numpy(crops[index].copy())) for index in chosen])
        y = torch.from_numpy(labels[chosen]).float()
        logits = model((images.float() - 114.75) / 57.375)
        p = logits.sigmoid()
        tp, fp, fn, tn = ((a * b).sum(0) for a, b in ((p, y), (p, 1 - y), (1 - p, y), (1 - p, 1 - y)))
        mcc = (tp * tn - fp * fn) * ((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn) + 1e-8).rsqrt()
        (0.5 * torch.nn.functional.binary_cross_entropy_with_logits(logits, y) + 0.5 * (1 - mcc.mean())).backward()
        optimiser.step()
        optimiser.zero_grad()
    return batch * steps / (time.perf_counter() - start)


def seconds_for_13(data, option):
    log = list(log_of("grid", data, "laptop", {}, {"epoch_crops": 0}, "--starts=none", option))
    return log[-1][0] - log[0][0]


with tempfile.TemporaryDirectory() as scratch:
    sets = {side: write_set(Path(scratch) / str(side), side) for side in (96, 224)}
    for title, side, depth, batch, steps in (("laptop network", 96, 4, 64, 10), ("ViT-tiny at 224", 224, 12, 16, 5)):
        ours = our_rate("grid", sets[side], "laptop", {"side": side, "depth": depth}, batch, steps, "--starts=none")
        peer = peer_rate(sets[side], side, depth, batch, steps)
        print(f"{title}: {ours:.1f} crops/s, PyTorch with timm {peer:.1f}; ratio {ours / peer:.2f} (target 2)")
    shared, separate = (seconds_for_13(sets[96], option) for option in ("--shared-trunk", "--per-condition"))
    print(f"13 conditions: {shared:.1f} s shared, {separate:.1f} s apart; ratio {separate / shared:.1f} (target 10)")
    pretraining = our_rate("autoencoder", sets[224], "paper", {}, 4, 5)
    tuning = our_rate("grid", sets[224], "paper", {}, 4, 5, "--starts=none", "--shared-trunk")
    print(f"the paper's ViT-B at batch 4: autoencoder {pretraining:.2f} crops/s, classifier {tuning:.2f} crops/s")
