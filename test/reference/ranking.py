"""scikit-learn's scores for ranked labels.

    python test/reference/ranking.py
"""
import json
from pathlib import Path

import numpy as np
from sklearn.metrics import f1_score, precision_recall_fscore_support, top_k_accuracy_score
from sklearn.preprocessing import MultiLabelBinarizer

random = np.random.default_rng(0)
truth = random.geometric(0.25, 80).clip(max=14) - 1
scores = random.normal(size=(80, 14)) + 1.5 * np.eye(14)[truth]
cases = []
for extra in [0, 0.15]:
    has = [sorted({int(k), *np.flatnonzero(random.random(14) < extra).tolist()}) for k in truth]
    given = [sorted({int(row.argmax()), *np.flatnonzero(row > (1.2 if extra else 99)).tolist()}) for row in scores]
    binarizer = MultiLabelBinarizer().fit(has + given)
    a, b = binarizer.transform(has), binarizer.transform(given)
    precision, recall, f1, rows = precision_recall_fscore_support(a, b, zero_division=0)
    by_label = {str(k): [precision[i], recall[i], f1[i], int(rows[i])] for i, k in enumerate(binarizer.classes_)}
    averages = {kind: f1_score(a, b, average=kind, zero_division=0) for kind in ["macro", "micro"]}
    cases.append({"truth": has, "given": given, "byLabel": by_label, **averages})
top = {k: top_k_accuracy_score(truth, scores, k=k, labels=range(14)) for k in [1, 5]}
ranks = [int((row >= row[k]).sum()) for row, k in zip(scores, truth)]
path = Path(__file__).parent.parent / "fixtures" / "ranking.json"
path.write_text(json.dumps({"cases": cases, "ranks": ranks, "top": top}) + "\n")
