"""Measures the reading page and its server: package size, acknowledgement latency, kills, and the next case's delay.

With --smoke it runs on a tiny input, whose times mean nothing.
"""

import asyncio
import json
import os
import random
import re
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import time
import urllib.request
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit

from PIL import Image

CLI = Path(os.environ["PANTOMO_BIN"]) / "pantomo-cli"
READER_COUNT, CASE_COUNT, KILL_COUNT, CLASS_SIZE = (4, 6, 2, 2) if "--smoke" in sys.argv else (200, 78, 50, 60)
CROP_SIZE = 380  # a reader's crop of a 2440 x 1292 radiograph


def run_cli(*arguments, **options):
    subprocess.run([CLI, *map(str, arguments)], check=True, stdout=subprocess.DEVNULL, text=True, **options)


def create_study(directory, student_count):
    """Crops of real radiographs without resampling, so that they compress as readers' crops do."""
    crops, project = directory / "crops", directory / f"project-{student_count}"
    if not crops.exists():
        crops.mkdir()
        images = sorted((Path(os.environ["PANTOMO_DATA"]) / "findings/images/train").iterdir())
        for index, file in enumerate(images[:CASE_COUNT]):
            image = Image.open(file).convert("L")
            left, top = image.width // 3, (image.height - CROP_SIZE) * 2 // 3
            image.crop((left, top, left + CROP_SIZE, top + CROP_SIZE)).save(crops / f"{index}.png")
    run_cli("study", "create", project, "Benchmark", "--crops", crops, "--no-lock")
    run_cli("study", "add-class", project, "-", input="".join(f"Simulated {n}\n" for n in range(student_count)))
    return project


@contextmanager
def start_process(*arguments):
    command = list(map(str, arguments))
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
        try:
            yield process
        finally:
            process.kill()


@contextmanager
def start_server(project):
    with start_process(CLI, "study", "serve", project, "--port", 0) as process:
        links = [urlsplit(process.stdout.readline().split("\t")[0]) for _ in range(READER_COUNT)]
        yield process, links[0].port, [link.path for link in links]


async def send_request(connection, path, body=b""):
    reader, writer = connection
    method = "POST" if body else "GET"
    headers = f"Host: 127.0.0.1\r\nContent-Type: application/json\r\nContent-Length: {len(body)}"
    writer.write(f"{method} {path} HTTP/1.1\r\n{headers}\r\n\r\n".encode() + body)
    head = await reader.readuntil(b"\r\n\r\n")
    content = await reader.readexactly(int(re.search(rb"Content-Length: (\d+)", head)[1]))
    if not head.startswith(b"HTTP/1.1 200"):
        raise RuntimeError(f"{method} {path}: {head.splitlines()[0]} {content[:100]}")
    return content


async def load_pages(port, paths):
    pages = []
    for path in paths:
        connection = await asyncio.open_connection("127.0.0.1", port)
        data = json.loads(re.search(rb'id="data">(.*?)</script>', await send_request(connection, path))[1])
        pages.append(([item["tasks"][0]["token"] for item in data["cases"]], len(data["conditions"])))
        connection[1].close()
    return pages


async def simulate_reader(port, path, page, mean_interval, loads_images, acknowledgements):
    """Appends (task token, answers, seconds) for each acknowledged answer."""
    tokens, condition_count = page
    connection = await asyncio.open_connection("127.0.0.1", port)
    try:
        for token in tokens:
            if loads_images:
                await send_request(connection, f"{path}/image/{token}")
            await asyncio.sleep(random.uniform(0, 2 * mean_interval))
            answers = "".join(random.choices("01", k=condition_count))
            ratings = dict.fromkeys(["grades", "confidences"], [-1] * condition_count)
            response = {"token": os.urandom(16).hex(), "task": token, "answers": answers, "milliseconds": 1} | ratings
            start = time.perf_counter()
            await send_request(connection, f"{path}/answers", json.dumps({"responses": [response]}).encode())
            acknowledgements.append((token, answers, time.perf_counter() - start))
    finally:
        connection[1].close()


async def simulate_class(port, paths, pages, mean_interval, loads_images=False, process_to_kill=None):
    acknowledgements = []
    readers = [
        asyncio.create_task(simulate_reader(port, path, page, mean_interval, loads_images, acknowledgements))
        for path, page in zip(paths, pages, strict=True)
    ]
    if process_to_kill:
        kill_threshold = random.randint(1, 3 * READER_COUNT)
        while len(acknowledgements) < kill_threshold and not all(reader.done() for reader in readers):
            await asyncio.sleep(0.001)
        process_to_kill.kill()
    for reader in readers:
        with suppress(*((ConnectionError, asyncio.IncompleteReadError) if process_to_kill else ())):
            await reader
    return acknowledgements


def format_percentiles(seconds):
    ordered = sorted(seconds)
    median, percentile_99 = (1000 * ordered[int(fraction * len(ordered))] for fraction in (0.5, 0.99))
    return f"median {median:.1f} ms, 99th percentile {percentile_99:.1f} ms (n = {len(ordered)})"


def measure_latency(directory, project):
    for name, mean_interval, loads_images, case_count in [
        ("each loading an image and answering every 0.5 s", 0.5, True, CASE_COUNT // 2),
        ("answering without any pause", 0, False, CASE_COUNT),
    ]:
        with start_server(project) as (_, port, paths):
            pages = [(tokens[:case_count], count) for tokens, count in asyncio.run(load_pages(port, paths))]
            own = asyncio.run(simulate_class(port, paths, pages, mean_interval, loads_images))
        peer_database = directory / f"peer-{mean_interval}.sqlite"
        with start_process(sys.executable, Path(__file__).with_name("peer.py"), peer_database) as process:
            peer = asyncio.run(simulate_class(int(process.stdout.readline()), paths, pages, mean_interval))
        print(f"{READER_COUNT} simulated readers {name}; time to acknowledge (target: 50 ms at the 99th percentile)")
        print("  Pantomo:                            ", format_percentiles(row[2] for row in own))
        print("  http.server and sqlite3, no images: ", format_percentiles(row[2] for row in peer))
    return pages


def measure_kills(project, pages):
    acknowledged = set()
    for _ in range(KILL_COUNT):
        with start_server(project) as (process, port, paths):
            acknowledged |= {row[:2] for row in asyncio.run(simulate_class(port, paths, pages, 0, False, process))}
    with closing(sqlite3.connect(project / "project.sqlite")) as database:
        query = "SELECT study_tasks.token, answers FROM study_responses JOIN study_tasks USING (reader, study_case)"
        lost_count = len(acknowledged - set(database.execute(query)))
    print(f"{KILL_COUNT} kills: {lost_count} of {len(acknowledged)} acknowledged answers lost (target: 0)")
    if lost_count:
        sys.exit(1)


# Times the Enter key's handler, which stores the answer and draws the next image, and the layout that follows.
NEXT_CASE_SCRIPT = """
const [caseCount, resolve] = arguments;
const press = (key) => document.body.dispatchEvent(new KeyboardEvent("keydown", {key, bubbles: true}));
const sleep = (milliseconds) => new Promise((wake) => setTimeout(wake, milliseconds));
(async () => {
    const seconds = [];
    press("Enter");
    for (let index = 1; index < caseCount; index++) {
        await sleep(250);
        press("1");
        const [previousHeading, start] = [heading.textContent, performance.now()];
        press("Enter");
        while (!imageState.hidden) await sleep(0);
        document.body.getBoundingClientRect();
        if (heading.textContent === previousHeading) return resolve(null);
        seconds.push((performance.now() - start) / 1000);
    }
    resolve(seconds);
})();
"""


def measure_next_case(package):
    if not shutil.which("chromedriver"):
        print("Next case: skipped, since chromedriver is not installed")
        return
    with start_process("chromedriver", "--port=0") as process:
        port = next(match[1] for line in process.stdout if (match := re.search(r"successfully on port (\d+)", line)))

        def send_command(path, parameters, method="POST"):
            url = f"http://127.0.0.1:{port}/session{path}"
            request = urllib.request.Request(url, json.dumps(parameters).encode(), method=method)
            with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as response:
                return json.load(response)["value"]

        arguments = ["--headless", "--window-size=1366,768", "--disable-background-networking", "--no-proxy-server"]
        arguments += ["--disable-dev-shm-usage", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
        arguments += ["--no-sandbox"] * (os.geteuid() == 0)
        capabilities = {"goog:chromeOptions": {"args": arguments}, "timeouts": {"script": 300_000}}
        session = "/" + send_command("", {"capabilities": {"alwaysMatch": capabilities}})["sessionId"]
        try:
            send_command(session + "/url", {"url": package.as_uri()})
            seconds = send_command(session + "/execute/async", {"script": NEXT_CASE_SCRIPT, "args": [CASE_COUNT]})
        finally:
            send_command(session, {}, "DELETE")
    print("Next case in headless Chromium (target: 16.7 ms):", format_percentiles(seconds))


def main():
    random.seed(1)
    with tempfile.TemporaryDirectory() as name:
        directory = Path(name)
        project = create_study(directory, CLASS_SIZE)
        start = time.perf_counter()
        run_cli("study", "packages", project, directory / "packages")
        print(f"{CLASS_SIZE} packages written in {time.perf_counter() - start:.1f} s")
        package = directory / "packages/Simulated 0.html"
        print(f"Package of {CASE_COUNT} crops of {CROP_SIZE} px: {package.stat().st_size / 1e6:.1f} MB (target: 10 MB)")
        measure_next_case(package)
        project = create_study(directory, READER_COUNT)
        measure_kills(project, measure_latency(directory, project))


main()
