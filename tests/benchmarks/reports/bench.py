"""Times the lexicon on an archive of the paper's size and on ten times as much, beside a plain Python script."""

import csv
import json
import os
import random
import re
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

PAPER_REPORTS = 8029
ITEMS_PER_REPORT = 7  # as in the paper's sample report
ROOT = Path(__file__).resolve().parents[3]
CLI = Path(os.environ["PANTOMO_BIN"]) / "pantomo-cli"


def write_archive(table: Path, count: int) -> None:
    with (ROOT / "tests/core/features/reports/data/blind-first.tsv").open(encoding="utf-8") as source:
        items = [row["text"] for row in csv.DictReader(source, delimiter="\t")]
    draw = random.Random(count)
    with table.open("w", encoding="utf-8", newline="") as out:
        rows = csv.writer(out)
        rows.writerow(["image", "text"])
        for index in range(count):
            topics = enumerate(draw.sample(items, ITEMS_PER_REPORT), 1)
            rows.writerow([f"{index}.png", "\n".join(f"{number:02}: {item}" for number, item in topics)])


def pantomo(table: Path) -> None:
    subprocess.run([CLI, "reports", "extract", table, "--json"], check=True, capture_output=True)


def first_words() -> dict[str, re.Pattern[str]]:
    """For each condition, a pattern of the words that begin its rules in the lexicon."""
    words: dict[str, set[str]] = {}
    for file in (ROOT / "resources/lexicon").glob("*.txt"):
        for condition, rules in re.findall(r"\[condition (\w+)\]([^[]*)", file.read_text(encoding="utf-8")):
            for choice in re.findall(r"(?:^|, )([a-z|*]+)", rules, re.MULTILINE):
                words.setdefault(condition, set()).update(choice.replace("*", r"\w*").split("|"))
    return {name: re.compile(rf"\b(?:{'|'.join(sorted(stems))})\b") for name, stems in words.items()}


def python_script(table: Path) -> None:
    """The paper's linking with keyword patterns. It does less: no clauses, negation, ranges or phrase counts."""
    patterns = first_words()
    tooth = re.compile(r"\b[1-8][1-8]\b")
    results = []
    with table.open(encoding="utf-8", newline="") as source:
        for row in csv.DictReader(source):
            findings: list[dict[str, object]] = []
            for item in row["text"].lower().splitlines():
                conditions = [name for name, pattern in patterns.items() if pattern.search(item)]
                findings += (
                    {"tooth": int(t), "condition": c, "text": item} for t in tooth.findall(item) for c in conditions
                )
            results.append({"file": row["image"], "findings": findings})
    json.dumps(results)


def seconds(work: Callable[[Path], None], table: Path, runs: int) -> float:
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        work(table)
        times.append(time.perf_counter() - start)
    return sorted(times)[runs // 2]


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        small, large = Path(folder) / "small.csv", Path(folder) / "large.csv"
        write_archive(small, PAPER_REPORTS)
        write_archive(large, 10 * PAPER_REPORTS)
        once, tenfold = seconds(pantomo, small, 3), seconds(pantomo, large, 1)
        peer = seconds(python_script, small, 1)
    print(f"{PAPER_REPORTS} reports: Pantomo {once:.2f} s (target: under 2 s)")
    print(f"  Python keyword script {peer:.2f} s, {peer / once:.1f} times as long")
    print(
        f"{10 * PAPER_REPORTS} reports: Pantomo {tenfold:.2f} s, {tenfold / once:.1f} times as long (target: at most 12)"
    )


if __name__ == "__main__":
    main()
