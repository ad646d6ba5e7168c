"""Times the desktop's DICOM receiver on loopback, with synthetic radiographs from a new seed in every run.
Optional arguments: the burst size and the number of single radiographs."""

import os
import random
import statistics
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

BIN = Path(os.environ["PANTOMO_BIN"])


def run_benchmark(burst_size: int = 500, single_count: int = 7) -> None:
    seed = random.randrange(10_000, 1_000_000)
    with tempfile.TemporaryDirectory() as name:
        os.environ.update(XDG_CONFIG_HOME=name, XDG_DATA_HOME=name, QT_QPA_PLATFORM="offscreen", LANGUAGE="en")
        data = Path(name) / "data"
        synth = [BIN / "pantomo-cli", "synth", data, "--count", str(single_count), "--seed", str(seed)]
        subprocess.run(synth, check=True, stdout=subprocess.DEVNULL)
        output = subprocess.check_output([BIN / "bench-pacs", data / "images", name, str(burst_size)], text=True)
    values = defaultdict(list)
    for key, value in (line.split("\t") for line in output.splitlines()):
        values[key].append(int(value))
    latencies = values["teeth_on_screen_ms"]
    print(f"Seed {seed}, load average {os.getloadavg()[0]:.1f}")
    print(f"first byte sent to teeth on screen: median {statistics.median(latencies):.0f} ms, ", end="")
    print(f"maximum {max(latencies)} ms (target 1000 ms)")
    print(f"burst: {values['burst_stored'][0]} of {burst_size} studies stored in {values['burst_ms'][0] / 1000:.1f} s")
    print(f"longest freeze of the window during the burst: {values['longest_freeze_ms'][0]} ms")


if __name__ == "__main__":
    run_benchmark(*map(int, sys.argv[1:]))
