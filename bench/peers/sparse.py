"""scikit-learn on one job of the sparse suite: sparse.py MODEL FILE. bench/suites/sparse.js describes the file."""

import json
import resource
import sys
import time

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.model_selection import KFold
from sklearn.naive_bayes import BernoulliNB

RISING, FALLING = [0.3, 1, 3, 10, 30, 100, 300, 1000], [0.1, 0.03, 0.01]
first_fit = []


def naive_bayes(train, validation):
    vectorizer = CountVectorizer(max_features=10_000)
    return vectorizer, BernoulliNB().fit(vectorizer.fit_transform(train[0]), train[1])


def tfidf(train, validation):
    """The same search for C as ours, with warm starts, and with folds where the validation part is small."""
    vectorizer = TfidfVectorizer(ngram_range=(1, 2), min_df=2, sublinear_tf=True)
    x, y = vectorizer.fit_transform(train[0]), train[1]
    held_out = vectorizer.transform(validation[0]), validation[1]
    new_model = lambda c=1: LogisticRegression(C=c, max_iter=1000, warm_start=True)
    if len(validation[1]) >= 1000:
        trials = [(new_model(), (x, y), [(*held_out, 1)])]
    else:
        folds = KFold(5, shuffle=True, random_state=1).split(x)
        trials = [(new_model(), (x[a], y[a]), [(x[b], y[b], 1), (*held_out, 1 / 5)]) for a, b in folds]

    best = None
    for candidates in RISING, FALLING:
        for c in candidates:
            loss = 0
            for model, fitted, scored in trials:
                model.set_params(C=c).fit(*fitted)
                first_fit.append(time.perf_counter())
                for features, labels, weight in scored:
                    loss += weight * log_loss(labels, model.predict_proba(features), labels=model.classes_, normalize=False)
            if best and loss >= best[0]:
                break
            best = loss, c, model.coef_.copy(), model.intercept_.copy()
        if best[1] != RISING[0]:
            break
    _, c, model.coef_, model.intercept_ = best
    return vectorizer, model if len(trials) == 1 else new_model(c).fit(x, y)


name, path = sys.argv[1:]
with open(path, encoding="utf-8") as file:
    rows = [json.loads(line) for line in file]

seconds, predictions = 0, []
for split in range(len(rows[0]["parts"])):
    train, validation, test = (
        ([row["text"] for row in chosen], np.array([row["label"] for row in chosen]))
        for chosen in ([row for row in rows if row["parts"][split] == part] for part in "tvx")
    )
    first_fit.clear()
    start = time.perf_counter()
    vectorizer, model = {"bernoulli-nb": naive_bayes, "tfidf": tfidf}[name](train, validation)
    end = time.perf_counter()
    seconds += end - start
    predictions.append(model.predict_log_proba(vectorizer.transform(test[0])).ravel().tolist() if test[0] else [])

result = {
    "seconds": seconds,
    "secondsToFirstFit": min(first_fit, default=end) - start,
    "megabytes": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3),
    "predictions": predictions,
}
print(json.dumps(result))
