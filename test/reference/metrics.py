"""Writes test/fixtures/metrics.json: scores, intervals and tests from scikit-learn and SciPy."""

import json
from pathlib import Path

import numpy as np
from scipy import stats
from sklearn import metrics
from sklearn.calibration import calibration_curve

random = np.random.default_rng(5)
signal = random.normal(size=200)
labels = (random.random(200) < 1 / (1 + np.exp(-signal - 0.4))).astype(int)
first = 1 / (1 + np.exp(-signal - random.normal(size=200) / 2))
# Rounded, so that it has ties.
second = np.clip(np.round(1 / (1 + np.exp(-signal - 2 * random.normal(size=200))), 1), 0.05, 0.95)


def delong(*scores):
    """The covariance of several AUCs, from the full table of pairs."""
    tables = [(np.sign(s[labels == 1, None] - s[None, labels == 0]) + 1) / 2 for s in scores]
    by_positive = np.cov([table.mean(1) for table in tables]) / (labels == 1).sum()
    return np.atleast_2d(by_positive + np.cov([table.mean(0) for table in tables]) / (labels == 0).sum())


def normal(value, error):
    return dict(zip(["low", "high"], stats.norm.interval(0.95, value, error)), value=value)


def wilson(hits, total):
    return dict(zip(["low", "high"], stats.binomtest(hits, total).proportion_ci(method="wilson")), value=hits / total)


def losses(p):
    return -np.log(np.where(labels, p, 1 - p))


def scores(p):
    tn, fp, fn, tp = map(int, metrics.confusion_matrix(labels, p > 0.5).ravel())
    return {
        "accuracy": wilson(tp + tn, len(labels)),
        "balancedAccuracy": {"value": metrics.balanced_accuracy_score(labels, p > 0.5)},
        "auc": normal(metrics.roc_auc_score(labels, p), np.sqrt(delong(p)[0, 0])),
        "logLoss": normal(metrics.log_loss(labels, p), stats.sem(losses(p))),
        "brier": normal(metrics.brier_score_loss(labels, p), stats.sem((p - labels) ** 2)),
        "precision": wilson(tp, tp + fp),
        "recall": wilson(tp, tp + fn),
        "confusion": {"truePositives": tp, "falsePositives": fp, "falseNegatives": fn, "trueNegatives": tn},
    }


def paired(value, error):
    return dict(normal(value, error), pValue=2 * stats.norm.sf(abs(value) / error))


gaps = ((first > 0.5) == labels).astype(int) - ((second > 0.5) == labels)
loss_gaps = losses(first) - losses(second)
auc_gap = metrics.roc_auc_score(labels, first) - metrics.roc_auc_score(labels, second)
observed, predicted = calibration_curve(labels, first, n_bins=10, strategy="quantile")
expected = {
    "labels": labels.tolist(),
    "first": first.tolist(),
    "second": second.tolist(),
    "scores": [scores(first), scores(second)],
    "paired": {
        "accuracy": {"value": gaps.mean(), "pValue": stats.binomtest(int((gaps > 0).sum()), int(abs(gaps).sum())).pvalue},
        "auc": paired(auc_gap, np.sqrt(np.array([1, -1]) @ delong(first, second) @ [1, -1])),
        "logLoss": paired(loss_gaps.mean(), stats.sem(loss_gaps)),
    },
    "calibration": {"observed": observed.tolist(), "predicted": predicted.tolist()},
    "normalTails": [[z, 2 * stats.norm.sf(z)] for z in [0, 0.5, 1.96, 2.99, 3, 5, 12]],
}
(Path(__file__).parent.parent / "fixtures/metrics.json").write_text(json.dumps(expected) + "\n")
