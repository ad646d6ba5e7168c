"""Times the whole analysis of a radiograph beside YOLO11l-seg's bare forward pass, in PyTorch and OpenVINO."""

import json
import os
import subprocess
import tempfile
import time
from pathlib import Path
from statistics import median
from unittest import mock

BIN = Path(os.environ["PANTOMO_BIN"])
MODELS = Path(__file__).parents[3] / "resources/models"
ROUNDS = 12


def timed(action):
    start = time.perf_counter()
    action()
    return (time.perf_counter() - start) * 1000


def drawn(folder, width, height, seed):
    size = ["--width", str(width), "--height", str(height)]
    command = [BIN / "pantomo-cli", "synth", folder, "--count", str(ROUNDS), "--seed", str(seed), *size]
    subprocess.run(command, check=True, capture_output=True)
    return sorted((folder / "images").iterdir())


def create_request(image_path):
    """One line for `pantomo-engine serve`, which asks for every condition of the shipped classifier."""
    classifier = MODELS / "classifier.safetensors"
    with classifier.open("rb") as stream:
        header = json.loads(stream.read(int.from_bytes(stream.read(8), "little")))
    conditions = json.loads(header["__metadata__"]["pantomo"])["conditions"]
    source = {"file": list(bytes(classifier)), "conditions": [c["id"] for c in conditions if not c.get("withheld")]}
    request = {"segmenter": list(bytes(MODELS / "segmenter.safetensors")), "sources": [source]}
    return json.dumps(request | {"image": list(bytes(image_path))}).encode() + b"\n"


def peers():
    """Forward passes only, so random weights take as long as trained ones."""
    import openvino
    import torch
    import torchvision
    from ultralytics import YOLO

    torch.set_grad_enabled(False)
    yolo = YOLO("yolo11l-seg.yaml").model.fuse(verbose=False).eval()
    picture = torch.rand(1, 3, 352, 640)
    vit = torchvision.models.vit_b_16().eval()
    crops = torch.rand(8, 3, 224, 224)
    yolo(picture)  # caches the anchors, which tracing would otherwise record
    head = yolo.model[-1]
    head.export, head.format = True, "openvino"
    traced = torch.jit.trace(yolo, picture, check_trace=False)
    head.export = False
    compiled = openvino.compile_model(openvino.convert_model(traced, input=list(picture.shape)), "CPU")
    for _ in range(2):
        yolo(picture), compiled(picture.numpy()), vit(crops)
    passes = {"PyTorch": lambda: yolo(picture), "OpenVINO": lambda: compiled(picture.numpy())}
    print("threads of the peers:", torch.get_num_threads())
    return passes, timed(lambda: vit(crops)) / len(crops)


def main(scratch):
    os.environ.update(YOLO_CONFIG_DIR=str(scratch), YOLO_OFFLINE="1", YOLO_VERBOSE="0")
    sets = {"drawn 1600 x 840 PNG": drawn(scratch / "a", 1600, 840, 700)}
    sets["drawn 3000 x 1500 PNG"] = drawn(scratch / "b", 3000, 1500, 800)
    if real := sorted(Path(os.environ["PANTOMO_DATA"]).glob("findings/images/val/*"))[:ROUNDS]:
        sets["real 1615 x 840 JPEG"] = real
    with mock.patch.dict(os.environ):  # Ultralytics sets OMP_NUM_THREADS=1, which Pantomo would inherit
        yolo_passes, vit_ms = peers()
    engine = subprocess.Popen([BIN / "pantomo-engine", "serve"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    requests = {file: create_request(file) for files in sets.values() for file in files}

    def analyse(file):
        engine.stdin.write(requests[file])
        engine.stdin.flush()
        assert b'"teeth"' in engine.stdout.readline()

    for name, files in sets.items():
        analyse(files[0])
        ours, theirs = [], {runtime: [] for runtime in yolo_passes}
        for file in files:
            time.sleep(0.3)  # lets the other side's threads stop spinning
            ours.append(timed(lambda file=file: analyse(file)))
            for runtime, run_pass in yolo_passes.items():
                time.sleep(0.3)
                theirs[runtime].append(timed(run_pass))
        ours_ms = median(ours)
        batch = [BIN / "pantomo-cli", "analyze", *files, "--coco", scratch / "out.json"]
        batch_ms = timed(lambda batch=batch: subprocess.run(batch, check=True, capture_output=True))
        home = {"XDG_DATA_HOME": str(scratch), "XDG_CONFIG_HOME": str(scratch), "QT_QPA_PLATFORM": "offscreen"}
        desktop = subprocess.check_output([BIN / "bench-analysis", *files], env=os.environ | home, text=True)
        shown, teeth = zip(*(map(float, line.split()) for line in desktop.splitlines()), strict=True)
        print(name)
        print(f"  whole analysis {ours_ms:.0f} ms")
        for runtime, times in theirs.items():
            print(f"  YOLO11l-seg in {runtime} {median(times):.0f} ms: {median(times) / ours_ms:.2f} times faster")
        print(f"  13 ViT-B passes for each of 30 teeth: {390 * vit_ms / ours_ms:.0f} times faster")
        print(f"  command line, start included: {batch_ms / len(files):.0f} ms each for {len(files)}")
        print(f"  desktop: image {median(shown):.0f} ms, teeth {median(teeth):.0f} ms (first {teeth[0]:.0f} ms)")
    peak = next(line for line in Path(f"/proc/{engine.pid}/status").read_text().splitlines() if "VmHWM" in line)
    print(f"peak memory of the engine: {int(peak.split()[1]) / 1024:.0f} MB")
    engine.communicate()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
