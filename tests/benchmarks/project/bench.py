"""Times a project's batch work on the command line and on the desktop, for 4 radiographs and for ten times as many.
The radiographs are drawn from a new seed in every run."""

import os
import random
import subprocess
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from statistics import median

import peers

BIN = Path(os.environ["PANTOMO_BIN"])
SIZES = (4, 40)
CASES_PER_RADIOGRAPH = 8
EXPORTS = ("report", "overlay", "csv", "coco", "yolo", "yolo-boxes", "labelme", "dicom-seg", "dicom-pdf", "dicom-sr")
READERS = ("Ana", "Bo", "Cy")


def timed(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return 1000 * (time.perf_counter() - start)


def cli(*arguments: object, text: str = "") -> float:
    command = [BIN / "pantomo-cli", *map(str, arguments)]
    return timed(lambda: subprocess.run(command, input=text, text=True, check=True, capture_output=True))


def write_reports(data: Path, draw: random.Random) -> None:
    (data / "reports").mkdir()
    findings = ("caries", "endodontic treatment", "impacted", "periapical lesion", "root fragment")
    for image in (data / "images").iterdir():
        items = (f"Tooth {draw.randint(1, 4)}{draw.randint(1, 8)}: {draw.choice(findings)}." for _ in range(7))
        (data / "reports" / f"{image.stem}.txt").write_text("\n".join(items))


def study(project: Path, out: Path, cases: int, draw: random.Random) -> dict[str, float]:
    experts = [word for name in READERS for word in ("--expert", name)]
    design = ("--sampling", "random", "--cases", cases, "--split", "all", "--no-lock")
    times = {"study create": cli("study", "create", project, "Timed", *design, *experts)}
    for name in READERS:
        answers = "".join(draw.choice(("none\n", "caries\n", "root_fragment\n")) for _ in range(cases))
        times["study package"] = cli("study", "package", project, name, out / name)
        times["study read"] = cli("study", "read", out / name, text=answers)
        times["study merge"] = cli("study", "merge", project, out / name)
    times["study results"] = cli("study", "results", project)
    times["study export"] = cli("study", "export", project, out / "study")
    return times


def command_line(data: Path, out: Path, count: int, draw: random.Random) -> dict[str, float]:
    project = out / "project"
    times = {"import": cli("import", out / "bare", data / "images", "--no-analysis")}
    times["import and analyse"] = cli("import", project, data / "images")
    times["list"] = cli("list", project)
    times["import-labels coco"] = cli("import-labels", project, data / "teeth.json")
    times["import-labels yolo"] = cli("import-labels", project, data / "data.yaml")
    times |= {f"export {kind}": cli("export", project, kind, out / kind) for kind in EXPORTS}
    times["import-labels labelme"] = cli("import-labels", project, out / "labelme")
    times["reports import"] = cli("reports", "import", project, data / "reports")
    times |= study(project, out, CASES_PER_RADIOGRAPH * count, draw)
    times["project backup"] = cli("project", "backup", project, out / "backup")
    times["project check"] = cli("project", "check", project)
    times["project restore"] = cli("project", "restore", out / "backup", out / "restored")
    return times


def desktop(data: Path, out: Path, count: int) -> dict[str, list[float]]:
    command = [BIN / "bench-project", data, out, str(CASES_PER_RADIOGRAPH * count)]
    rows = (line.split("\t") for line in subprocess.check_output(command, text=True).splitlines())
    return {name: [float(value) for value in values] for name, *values in rows}


def measure(count: int, seed: int) -> dict[str, dict]:
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        os.environ.update(XDG_CONFIG_HOME=name, XDG_DATA_HOME=name, QT_QPA_PLATFORM="offscreen", LANGUAGE="en")
        os.environ["QT_LOGGING_RULES"] = "default.warning=false"
        data, draw = scratch / "data", random.Random(seed)
        ours = {"synth": cli("synth", data, "--count", count, "--seed", seed)}
        write_reports(data, draw)
        ours |= command_line(data, scratch / "cli", count, draw)
        theirs = {step: timed(action) for step, action in peers.steps(data, scratch / "cli", scratch / "peer").items()}
        return {"cli": ours, "desktop": desktop(data, scratch / "desktop", count), "peer": theirs}


def measure_archive(images: Path) -> None:
    """Prints the medians of three runs. Only Pantomo's times include the start of a process."""
    own, peer = defaultdict(list), defaultdict(list)
    for _ in range(3):
        with tempfile.TemporaryDirectory() as name:
            scratch = Path(name)
            project = scratch / "project"
            (scratch / "images").symlink_to(images.resolve())
            own["import"].append(cli("import", project, images, "--no-analysis"))
            own["project check"].append(cli("project", "check", project))
            own["project backup"].append(cli("project", "backup", project, scratch / "backup"))
            own["project restore"].append(cli("project", "restore", scratch / "backup", scratch / "restored"))
            for step, action in peers.steps(scratch, scratch, scratch / "peer").items():
                if step in own:
                    peer[step].append(timed(action))
    size = sum(file.stat().st_size for file in images.iterdir()) / 1e6
    print(f"{len(list(images.iterdir()))} real radiographs, {size:.0f} MB")
    for step in own:
        own_time, peer_time = median(own[step]), median(peer[step])
        print(f"  {step:24}{own_time:8.0f} ms, Python {peer_time:6.0f} ms: {peer_time / own_time:.1f} times as fast")


def main() -> None:
    seed = random.randrange(10_000, 1_000_000)
    small, large = (measure(count, seed) for count in SIZES)
    print(f"Milliseconds for {SIZES[0]} and {SIZES[1]} radiographs; seed {seed}, load average {os.getloadavg()[0]:.1f}")
    print(f"{'':26}{'command line':>16}{'desktop':>16}{'longest freeze':>16}  against Python")
    for step in small["cli"] | small["desktop"]:
        cells = [size["cli"].get(step) for size in (small, large)]
        cells += [size["desktop"].get(step, [None, None])[column] for column in (0, 1) for size in (small, large)]
        ratio = f"  {large['peer'][step] / large['cli'][step]:.1f} times as fast" if step in large["peer"] else ""
        print(f"{step:26}" + "".join(f"{'':8}" if cell is None else f"{cell:8.0f}" for cell in cells) + ratio)
    if (images := Path(os.environ["PANTOMO_DATA"]) / "findings/images/train").exists():
        measure_archive(images)


if __name__ == "__main__":
    main()
