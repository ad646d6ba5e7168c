"""The plainest Python for some of the steps. Each flushes the files that it writes to the disk, as Pantomo does."""

import contextlib
import hashlib
import io
import os
import shutil
import zipfile
from collections.abc import Callable
from pathlib import Path

import cv2
from pycocotools.coco import COCO


def digest(file: Path) -> tuple[str, cv2.typing.MatLike]:
    pixels = cv2.imread(str(file), cv2.IMREAD_UNCHANGED)
    return hashlib.sha256(pixels).hexdigest(), pixels


def flush_tree(path: Path) -> None:
    for entry in (*path.rglob("*"), path):
        descriptor = os.open(entry, os.O_RDONLY)
        os.fsync(descriptor)
        os.close(descriptor)


def import_images(data: Path, out: Path) -> None:
    for file in (data / "images").iterdir():
        name, pixels = digest(file)
        shutil.copy(file, out / name)
        cv2.imwrite(str(out / f"{name}.jpg"), cv2.resize(pixels, (160, 84), interpolation=cv2.INTER_AREA))
    flush_tree(out)


def read_coco(data: Path) -> None:
    with contextlib.redirect_stdout(io.StringIO()):
        coco = COCO(data / "teeth.json")
    for image in coco.imgs.values():
        digest(data / image["file_name"])
        for annotation in coco.imgToAnns[image["id"]]:
            coco.annToMask(annotation)


def back_up(project: Path, out: Path) -> None:
    with zipfile.ZipFile(out / "backup.zip", "w") as archive:
        for file in project.rglob("*"):
            archive.write(file, file.relative_to(project))
    flush_tree(out / "backup.zip")


def restore(out: Path) -> None:
    shutil.unpack_archive(out / "backup.zip", out / "restored")
    flush_tree(out / "restored")


def steps(data: Path, made: Path, out: Path) -> dict[str, Callable[[], object]]:
    out.mkdir()
    return {
        "import": lambda: import_images(data, out),
        "import-labels coco": lambda: read_coco(data),
        "project backup": lambda: back_up(made / "project", out),
        "project check": lambda: [digest(file)[0] for file in (made / "project/images").iterdir()],
        "project restore": lambda: restore(out),
    }
