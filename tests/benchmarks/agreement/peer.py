"""Independent implementations of the multi-reader statistics, written for clarity with NumPy, SciPy and scikit-learn.

Run as a program, it prints the expected values of tests/core/stats/mrmc_test.cpp.
"""

import itertools

import numpy as np
from scipy import stats
from sklearn.metrics import cohen_kappa_score, matthews_corrcoef, recall_score, roc_auc_score

METRICS = {
    "auc": roc_auc_score,
    "sensitivity": lambda truth, rating: recall_score(truth, rating >= 4),
    "specificity": lambda truth, rating: recall_score(~truth, rating < 4),
    "mcc": lambda truth, rating: matthews_corrcoef(truth, rating >= 4),
}


def compute_jackknife(metric, truth, ratings, patients):
    """Returns the metric of each row of `ratings`, and their delete-one-patient covariance matrix."""
    values = np.array([metric(truth, row) for row in ratings])
    replicates = np.array(
        [[metric(truth[patients != p], row[patients != p]) for p in np.unique(patients)] for row in ratings]
    )
    count = replicates.shape[1]
    return values, np.cov(replicates) * (count - 1) ** 2 / count


def summarise_test(difference, variance, df):
    half_width = stats.t.ppf(0.975, df) * np.sqrt(variance)
    p_value = 2 * stats.t.sf(abs(difference) / np.sqrt(variance), df)
    return {"difference": difference, "low": difference - half_width, "df": df, "p_value": p_value}


def compare_treatments(values, covariance, is_random=True):
    """Hillis's ANOVA form for two treatments. `values` has the shape (2, readers); the result is second less first."""
    reader_count = values.shape[1]
    treatment, reader = np.divmod(np.arange(values.size), reader_count)
    same_treatment, same_reader = treatment[:, None] == treatment, reader[:, None] == reader
    variance = covariance[same_treatment & same_reader].mean()
    cov1 = covariance[~same_treatment & same_reader].mean()
    cov2 = covariance[same_treatment & ~same_reader].mean()
    cov3 = covariance[~same_treatment & ~same_reader].mean()
    difference = values[1].mean() - values[0].mean()
    if not is_random:
        error = variance - cov1 + (reader_count - 1) * max(cov2 - cov3, 0)
        return summarise_test(difference, 2 * error / reader_count, np.inf)
    residuals = values - values.mean(axis=0) - values.mean(axis=1, keepdims=True) + values.mean()
    interaction = (residuals**2).sum() / (reader_count - 1)
    denominator = interaction + reader_count * max(cov2 - cov3, 0)
    df = denominator**2 / (interaction**2 / (reader_count - 1))
    return summarise_test(difference, 2 * denominator / reader_count, df)


def compare_nested(values, covariance, first_count):
    """The first `first_count` readers less the others."""
    is_first = np.arange(len(values)) < first_count
    is_distinct = ~np.eye(len(values), dtype=bool)
    groups = [is_first, ~is_first]
    shared = sum(covariance[np.outer(g, g) & is_distinct].mean() for g in groups)
    shared -= 2 * covariance[np.outer(*groups)].mean()
    terms = [values[g].var(ddof=1) / g.sum() for g in groups]
    variance = sum(terms) + max(shared, 0)
    df = variance**2 / sum(term**2 / (g.sum() - 1) for term, g in zip(terms, groups, strict=True))
    return summarise_test(values[is_first].mean() - values[~is_first].mean(), variance, df)


def compute_weighted_kappa(grades):
    labels = list(range(int(np.nanmax(grades)) + 1))
    kappas = []
    for first, second in itertools.combinations(grades, 2):
        is_shared = ~np.isnan(first + second)
        kappas.append(cohen_kappa_score(first[is_shared], second[is_shared], labels=labels, weights="quadratic"))
    return np.mean(kappas)


def generate_ratings():
    """The same 13 raters and 40 cases as makeRatings() in the test."""
    state = 1
    truth = np.arange(40) % 3 == 0
    ratings = np.zeros((13, 40))
    for rater, item in np.ndindex(ratings.shape):
        state = (state * 1103515245 + 12345) % 2**31
        gain = 1 + (4 <= rater < 9) * (state >> 20 & 1)
        ratings[rater, item] = 1 + (state >> 16) % 3 + truth[item] * gain + (item % 5 == rater // 4)
    return truth, ratings, np.arange(40) // 2


if __name__ == "__main__":
    truth, ratings, patients = generate_ratings()
    for name, metric in METRICS.items():
        values, covariance = compute_jackknife(metric, truth, ratings, patients)
        for is_random in (True, False):
            print(name, is_random, compare_treatments(values[:8].reshape(2, 4), covariance[:8, :8], is_random))
    values, covariance = compute_jackknife(roc_auc_score, truth, ratings, patients)
    rows = [0, 1, 2, 3, 8, 8, 8, 8]
    print("model less readers", compare_treatments(values[rows].reshape(2, 4), covariance[np.ix_(rows, rows)]))
    contrast = np.array([1, -1])
    print("two models", summarise_test(contrast @ values[8:10], contrast @ covariance[8:10, 8:10] @ contrast, np.inf))
    rows = [0, 1, 2, 3, 10, 11, 12]
    print("two groups", compare_nested(values[rows], covariance[np.ix_(rows, rows)], 4))
    print("reader AUC", values[0], "arm AUC", values[4:8].mean())
    grades = ratings[10:] - 1
    grades[0, ::7] = np.nan
    print("weighted kappa", compute_weighted_kappa(grades))
