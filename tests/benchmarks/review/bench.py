"""Times the Review workspace on 3000 x 1500 16-bit images in a project of 17,000, beside a bare Qt window and a bare
decode. Then has pycocotools, Ultralytics and pydicom read its exports."""

import os
import statistics
import subprocess
import tempfile
import time
from collections import defaultdict
from pathlib import Path

import cv2
import pydicom
from readers import check_exports

BIN = Path(os.environ["PANTOMO_BIN"])


def run(command: list, scratch: Path, scale: str = "1") -> dict[str, list[float]]:
    """The program's measurements, with the time from its start to its window and its peak memory."""
    environment = {"QT_QPA_PLATFORM": "offscreen", **os.environ, "QT_SCALE_FACTOR": scale}
    environment["QT_LOGGING_RULES"] = "default.warning=false"
    environment |= {"XDG_CONFIG_HOME": str(scratch), "XDG_DATA_HOME": str(scratch)}
    figures = defaultdict(list)
    start = time.perf_counter()
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, env=environment) as child:
        for line in child.stdout:
            name, value = line.split()
            figures[name].append((time.perf_counter() - start) * 1000 if name == "shown" else float(value))
            if name == "done":
                status = Path(f"/proc/{child.pid}/status").read_text()
                figures["memory"].append(int(status.split("VmHWM:")[1].split()[0]) * 1024 / 1e6)
                child.stdin.close()
    if child.returncode:
        raise SystemExit(f"{command} failed")
    return figures


def timed(action) -> list[float]:
    times = []
    for _ in range(5):
        start = time.perf_counter()
        action()
        times.append((time.perf_counter() - start) * 1000)
    return times


def show(title: str, ours: list[float], target: float | None, bare_name: str, bare: list[float]) -> None:
    slow = sorted(ours)[int(0.95 * (len(ours) - 1))]
    goal = f"target {target:5.1f}" if target else ""
    print(f"{title:32}{statistics.median(ours):7.1f} ms, 95%: {slow:6.1f}  {goal:14}", end="")
    print(f"{bare_name} {statistics.median(bare):.1f} ms")


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)

        def driver(mode: str, scale: str = "1") -> dict[str, list[float]]:
            return run([BIN / "bench-review", mode, scratch], scratch, scale)

        driver("make")
        bare = [run([BIN / "bench-bare-window"], scratch) for _ in range(5)]
        dicom = timed(lambda: pydicom.dcmread(scratch / "image.dcm").pixel_array)
        png = timed(lambda: cv2.imread(str(scratch / "image.png"), cv2.IMREAD_UNCHANGED))
        decoded, ours = driver("decode"), driver("page")
        print(f"Medians in a window of 1920 x 1080; load average {os.getloadavg()[0]:.1f}")
        starts = [driver("start")["shown"][0] for _ in range(5)]
        show("window open", starts, 500, "bare Qt window", [each["shown"][0] for each in bare])
        show("project open, first image shown", ours["project"], 300, "bare decode (pydicom)", dicom)
        show("next radiograph", ours["next"], 50, "bare decode (pydicom)", dicom)
        show("next, with no pause between", ours["flick"], None, "bare decode (pydicom)", dicom)
        show("decode DICOM", decoded["image.dcm"], None, "bare decode (pydicom)", dicom)
        show("decode PNG", decoded["image.png"], None, "bare decode (OpenCV)", png)
        show("save a brush stroke", ours["save"], None, "bare repaint", bare[0]["frame"])
        doubled = driver("frames", "2"), run([BIN / "bench-bare-window"], scratch, "2")
        for suffix, (figures, least) in (("", (ours, bare[0])), (" at 200% (4K)", doubled)):
            for action in ("pan", "zoom", "window", "pan-numbering", "zoom-numbering", "window-numbering", "brush"):
                show(action + suffix, figures[action], 1000 / 60, "bare repaint", least["frame"])
        print(f"peak memory after 500 images    {ours['memory'][0]:7.0f} MB               target 500")
        check_exports(BIN / "pantomo-cli", scratch / "project", scratch)


if __name__ == "__main__":
    main()
