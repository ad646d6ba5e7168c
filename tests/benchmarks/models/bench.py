"""Prints the model card's metrics on the validation splits, with 95% intervals from resampling radiographs.

The data's own tools/score.py and tools/score_conditions.py score one radiograph at a time. PANTOMO_CONDITIONS names the
output directory of tools/extract_conditions.py; without it, only the findings of data/findings are scored.
"""

import csv
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

import numpy as np

DATA = Path(os.environ["PANTOMO_DATA"])
LABELS = Path(__file__).parents[3] / "resources/labels"
COUNT_KEYS = ("tp", "fp", "fn", "tn")
OUTCOMES = [(True, True), (True, False), (False, True), (False, False)]  # (predicted, expected), as in COUNT_KEYS
OSTEOSCLEROSIS = "idiopathic_osteosclerosis"
ISLAND_RADIUS = 0.012  # of the image width; the table gives only each bone island's centre


def compute_interval(rows, compute_metric):
    """Returns the metric and its 95% bounds. `rows` has each radiograph's counts; `compute_metric` takes their sum."""
    rows = np.array(rows, float)
    draws = np.random.default_rng(1).integers(len(rows), size=(2000, len(rows)))
    values = [value for draw in draws if (value := compute_metric(rows[draw].sum(0))) is not None]
    return compute_metric(rows.sum(0)), *np.percentile(values, [2.5, 97.5])


def format_interval(rows, compute_metric):
    return "{:.3f} ({:.3f} to {:.3f})".format(*compute_interval(rows, compute_metric))


def run_analysis(paths, output_path):
    command = [Path(os.environ["PANTOMO_BIN"]) / "pantomo-cli", "analyze", *paths, "--coco", output_path]
    subprocess.run(command, check=True, capture_output=True)
    return output_path


def get_natural_teeth(image):
    return [tooth for tooth in image["teeth"] if "implant" not in tooth["fdi"]]


def is_positive(tooth, condition):
    return bool(tooth and tooth["conditions"].get(condition, {}).get("positive"))


def read_rows_by_image(path):
    rows = defaultdict(list)
    for row in csv.DictReader(path.read_text().splitlines()):
        rows[row.pop("image")].append(row)
    return rows


def print_tooth_metrics(result_path):
    reference, found = score.read_teeth(DATA / "ufba/val.json"), score.read_teeth(result_path)
    print(json.dumps(score.score_teeth(DATA / "ufba/val.json", result_path), indent=1))
    rows = []
    for stem, image in reference.items():
        if not stem.startswith(score.UNRELIABLE):
            ours = {tooth["fdi"]: tooth for tooth in get_natural_teeth(found[stem])}
            ious = np.array([score.iou(t, ours[t["fdi"]]) if t["fdi"] in ours else 0 for t in image["teeth"]])
            rows.append([len(ious), len(ours), (2 * ious / (1 + ious)).sum(), (ious >= 0.5).sum()])
    for name, top, bottom in [("dice", 2, 0), ("teeth right", 3, 0), ("precision", 3, 1)]:
        print(name, format_interval(rows, lambda total, top=top, bottom=bottom: total[top] / total[bottom]))
    print("cautions:", {stem: image["caution"] for stem, image in found.items() if "caution" in image})


def count_with_scorer(result_path, label_directory, score_directory):
    """Returns each condition's counts by radiograph, from `score_directory(label_directory, result_path)`."""
    coco, tables = json.loads(result_path.read_text()), defaultdict(list)
    for image in coco["images"]:
        label_path = label_directory / f"{Path(image['file_name']).stem}.txt"
        if not label_path.exists():
            continue
        annotations = [annotation for annotation in coco["annotations"] if annotation["image_id"] == image["id"]]
        with tempfile.TemporaryDirectory() as name:
            directory = Path(name)
            (directory / "teeth.json").write_text(json.dumps(coco | {"images": [image], "annotations": annotations}))
            shutil.copy(label_path, directory)
            for condition, counts in score_directory(directory, directory / "teeth.json").items():
                if counts:
                    tables[condition].append([counts[key] for key in COUNT_KEYS])
    return tables


def count_point_labels(found):
    """The counts for the conditions that only findings-val.csv labels. A labelled tooth that was missed is negative."""
    tables = defaultdict(list)
    for stem, rows in read_rows_by_image(LABELS / "findings-val.csv").items():
        masks = [(tooth, score.masks.decode(tooth["rle"])) for tooth in get_natural_teeth(found[stem])]
        owners = [next((tooth for tooth, mask in masks if mask[int(r["y"]), int(r["x"])]), None) for r in rows]
        for name in ("extensive_restoration", "unfavorable_eruption"):
            pairs = [(is_positive(t, name), r[name] == "1") for t, r in zip(owners, rows, strict=True) if r[name]]
            tables[name].append([pairs.count(outcome) for outcome in OUTCOMES])
    return tables


def count_bone_islands(found):
    """The counts for osteosclerosis, with the unsure teeth left out and with them as negatives."""
    labels, tables, remote_count = read_rows_by_image(LABELS / "osteosclerosis-val.csv"), defaultdict(list), 0
    angles = np.linspace(0, 2 * np.pi, 24, endpoint=False)
    for stem, image in found.items():
        teeth, owners = get_natural_teeth(image), defaultdict(set)
        circle = ISLAND_RADIUS * image["width"] * np.column_stack([np.cos(angles), np.sin(angles)])
        for row in labels[stem]:
            points = circle + (float(row["x"]), float(row["y"]))
            region = score.as_rle([points.ravel().tolist()], image["height"], image["width"])
            owner = score.owner(region, teeth, image["width"], whole_tooth=False)
            owners[row[OSTEOSCLEROSIS]].add(owner)
            remote_count += owner is None and row[OSTEOSCLEROSIS] == "1"
        pairs = [(is_positive(tooth, OSTEOSCLEROSIS), index in owners["1"]) for index, tooth in enumerate(teeth)]
        lower = {index: pair for index, pair in enumerate(pairs) if teeth[index]["fdi"][0] in "3478"}
        pairs, certain = list(lower.values()), [pair for i, pair in lower.items() if pair[1] or i not in owners[""]]
        tables[OSTEOSCLEROSIS].append([certain.count(outcome) for outcome in OUTCOMES])
        tables["osteosclerosis_with_unsure_as_negative"].append([pairs.count(outcome) for outcome in OUTCOMES])
    print("bone islands out of reach of every tooth, and not counted:", remote_count)
    return tables


def count_conditions(result_path, conditions_directory):
    """Returns each condition's counts by radiograph, on the largest validation set that labels it."""
    found = score.read_teeth(result_path)
    tables = count_with_scorer(result_path, DATA / "findings/labels/val", score.score_findings)
    tables |= count_point_labels(found)
    if conditions_directory:
        table_path = DATA / "conditions/model-labels.csv"
        tables |= count_with_scorer(
            result_path,
            conditions_directory / "vzrad2/labels/val",
            lambda directory, path: score_conditions.score_conditions(directory, table_path, path),
        )
        tables |= count_bone_islands(found)
    return tables


def print_condition_metrics(tables):
    for name, rows in tables.items():
        metric = "f1" if name == "implant" else "mcc"
        interval = format_interval(rows, lambda total, metric=metric: score.summarise(*total)[metric])
        print(name, metric.upper(), interval, *COUNT_KEYS, np.sum(rows, 0))


def main(scratch_directory):
    files = [DATA / "ufba" / image["file_name"] for image in score.read_teeth(DATA / "ufba/val.json").values()]
    print_tooth_metrics(run_analysis(files, scratch_directory / "teeth.json"))
    conditions = Path(name) if (name := os.environ.get("PANTOMO_CONDITIONS")) else None
    images = conditions / "vzrad2/images/val" if conditions else DATA / "findings/images/val"
    print_condition_metrics(count_conditions(run_analysis([images], scratch_directory / "findings.json"), conditions))


if __name__ == "__main__":
    if not (DATA.parent / "tools/score.py").exists():
        print("Skipped: set PANTOMO_DATA to the data directory, which has tools/score.py beside it.")
        sys.exit()
    sys.dont_write_bytecode = True
    sys.path.append(str(DATA.parent / "tools"))
    import score
    import score_conditions

    with tempfile.TemporaryDirectory() as directory_name:
        main(Path(directory_name))
