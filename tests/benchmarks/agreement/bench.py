"""Times the agreement figures beside pandas, statsmodels and scikit-learn, and measures the intervals' coverage."""

import json
import os
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
import peer as mrmc_peer
from sklearn.metrics import matthews_corrcoef, roc_auc_score
from statsmodels.stats.inter_rater import fleiss_kappa

BIN = Path(os.environ["PANTOMO_BIN"])
CASES = 24000


def run(program, *arguments):
    return json.loads(subprocess.check_output([BIN / program, *map(str, arguments)], stderr=subprocess.DEVNULL))


def timed(action):
    start = time.perf_counter()
    result = action()
    return result, 1000 * (time.perf_counter() - start)


def peer_load(file):
    columns = ["case", "reader", "group", "condition", "answer"]
    table = pd.read_csv(file, usecols=columns, dtype=dict.fromkeys(columns[:4], "category") | {"answer": "int8"})
    groups = table.drop_duplicates("reader").set_index("reader")["group"]
    return table.pivot(index="case", columns=["condition", "reader"], values="answer"), groups


def peer_figures(wide, groups):
    """Only MCC against the majority and Fleiss' kappa. Pantomo's time covers all its point estimates."""
    experts = list(groups.index[groups == "expert"])
    figures = {}
    for condition in wide.columns.unique("condition"):
        answers = wide[condition]
        votes = answers[experts].to_numpy().sum(axis=1)
        figures[condition, "kappa"] = fleiss_kappa(np.column_stack([votes, len(experts) - votes]))
        for reader in groups.index[groups != "report"]:
            own = answers[reader].to_numpy()
            yes, panel = (votes - own, len(experts) - 1) if reader in experts else (votes, len(experts))
            decided = 2 * yes != panel
            figures[condition, reader] = matthews_corrcoef((2 * yes > panel)[decided], own[decided] == 1)
    return figures


def spread(times):
    wall, processor = np.transpose(times)
    return f"median {np.median(wall):5.1f} ms, worst {wall.max():5.1f} ms; processor {np.median(processor):5.1f} ms"


def live(directory, reader_count, case_count, answer_count, target):
    times = run("bench-agreement", "live", directory, reader_count, case_count, answer_count)
    print(f"{reader_count} readers, {case_count} cases, 13 conditions; the target for a page is {target} ms")
    for page, frames in times["pages"].items():
        print(f"  answer to painted page, {page:<15} {spread(frames)}")
    print(f"  {'answer to 2,000-resample intervals':<39} {spread(times['intervals'])}")
    print(f"  {'Enter to next case, with the save':<39} {spread(times['next_case'])}")


def scale(folder):
    file = folder / "ratings.csv"
    small = run("bench-agreement", "scale", CASES, file)
    large = run("bench-agreement", "scale", 10 * CASES)
    ours, whole = timed(lambda: run("pantomo-cli", "agreement", file, "--json", "--resamples", 0))
    loaded, loading = timed(lambda: peer_load(file))
    rounds = [timed(lambda: peer_figures(*loaded)) for _ in range(3)]
    for (condition, name), value in rounds[0][0].items():
        own = (
            ours["conditions"][condition]["fleiss_kappa"]
            if name == "kappa"
            else ours["readers"][name]["mcc"][condition]
        )
        assert abs(own - value) < 1e-9, (condition, name, own, value)
    peer, own = min(taken for _, taken in rounds), np.min(small["times"], axis=0)[0]
    print(f"{CASES} cases; all {len(rounds[0][0])} figures equal the peer's to 1e-9")
    print(f"  point estimates: {own:.1f} ms, peer {peer:.0f} ms: {peer / own:.0f} times as fast")
    print(
        f"  from the CSV file: {whole:.0f} ms, peer {loading + peer:.0f} ms: {(loading + peer) / whole:.1f} times as fast"
    )
    slower = np.min(large["times"], axis=0) / np.min(small["times"], axis=0)
    larger = large["kibibytes"] / small["kibibytes"]
    print(
        f"  10 times the cases: {slower[0]:.1f} times the time (processor {slower[1]:.1f}), {larger:.1f} times the memory"
    )


def time_command(*arguments):
    """The fastest of three runs of pantomo-cli, in milliseconds."""
    command = [BIN / "pantomo-cli", *map(str, arguments)]
    options = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    return min(timed(lambda: subprocess.run(command, check=True, **options))[1] for _ in range(3))


def time_export(directory):
    elapsed = time_command("study", "export", directory / "project", directory / "export")
    file_count = sum(path.is_file() for path in (directory / "export").rglob("*"))
    print(f"  study export, {file_count} files: {elapsed:.0f} ms (the target is 600 ms)")


def time_sparse_design(directory):
    generator = np.random.default_rng(1)
    times = []
    for case_count in (2000, 20000):
        lines = ["case,reader,group,condition,answer"]
        for case in range(case_count):
            readers = generator.choice(250, 3, replace=False)
            answers = (generator.random((14, 1)) < 0.3) != (generator.random((14, 3)) < 0.1)
            lines += [f"c{case},r{readers[j]},expert,k{i},{int(answer)}" for (i, j), answer in np.ndenumerate(answers)]
        (directory / "sparse.csv").write_text("\n".join(lines))
        times.append(time_command("agreement", directory / "sparse.csv", "--resamples", 0))
    print(f"250 readers, 3 for each of 2,000 cases, 14 conditions: {times[0]:.0f} ms (the target is 500 ms)")
    print(f"  10 times the cases: {times[1] / times[0]:.1f} times the time (the target is at most 12)")


def time_mrmc(directory):
    generator = np.random.default_rng(1)
    truth = generator.random(200) < 0.4
    ratings = np.round(1.5 * truth + generator.normal(size=200) + generator.normal(size=(12, 200)), 1)
    lines = [f"{row % 6},{row // 6},{case},{int(truth[case])},{x}" for (row, case), x in np.ndenumerate(ratings)]
    (directory / "arms.csv").write_text("\n".join(["reader,arm,case,truth,confidence", *lines]))
    actual, own_time = timed(lambda: run("pantomo-cli", "agreement", directory / "arms.csv", "--json"))
    (values, covariance), peer_time = timed(
        lambda: mrmc_peer.compute_jackknife(roc_auc_score, truth, ratings, np.arange(200))
    )
    expected = mrmc_peer.compare_treatments(values.reshape(2, 6), covariance)
    assert abs(actual["p_value"] - expected["p_value"]) < 1e-9, (actual["p_value"], expected)
    print("Obuchowski-Rockette, 6 readers, 2 arms, 200 cases; p equals the peer's to 1e-9")
    print(f"  from the CSV file: {own_time:.0f} ms, peer {peer_time:.0f} ms: {peer_time / own_time:.0f} times as fast")


def print_error_rates(study_count):
    print(f"Obuchowski-Rockette in {study_count} simulated studies of 6 readers and 100 cases: type I error, coverage")
    for name, (error_rate, coverage_rate) in run("bench-agreement", "errors", study_count).items():
        print(f"  {name:<32} {error_rate:.1%} {coverage_rate:.1%}")


def coverage(studies):
    print(f"coverage of the 95% intervals in {studies} simulated studies")
    for name, share in run("bench-agreement", "coverage", studies).items():
        print(f"  {name:<32} {share:.1%}")


if __name__ == "__main__":
    print(f"load average {os.getloadavg()[0]:.1f}")
    with tempfile.TemporaryDirectory() as scratch:
        live(Path(scratch) / "paper", 10, 78, 9, 16.7)
        time_export(Path(scratch) / "paper")
        live(Path(scratch) / "class", 60, 500, 3, 50)
        time_sparse_design(Path(scratch))
        time_mrmc(Path(scratch))
        scale(Path(scratch))
    coverage(400)
    print_error_rates(2000)
