"""split.py FINDINGS FOLDER: lays the training images out as a YOLO set whose test split is those that the shipped
classifier did not learn from. It repeats the rule of core/ml/train/examples.cpp."""

import sys
from pathlib import Path

WORD = 2**64


def mix(bits):
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9 % WORD
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB % WORD
    return bits ^ bits >> 31


def draw(seed, stream=0):
    return mix((mix((mix(seed) + stream) % WORD) + 0x9E3779B97F4A7C15) % WORD)


def is_held_out(stem):
    state = 0
    for letter in stem.encode():
        state = draw(state, letter)
    return draw(state) / WORD < 0.15


findings, folder = (Path(argument).resolve() for argument in sys.argv[1:])
for kind in "images", "labels":
    for file in (findings / kind / "train").iterdir():
        link = folder / kind / ("test" if is_held_out(file.stem) else "train") / file.name
        link.parent.mkdir(parents=True, exist_ok=True)
        link.symlink_to(file)
(folder / "data.yaml").write_text((findings / "data.yaml").read_text().replace("val: images/val", "test: images/test"))
