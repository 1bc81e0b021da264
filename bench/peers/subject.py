"""scikit-learn on the subclass of a title and abstract. Arguments: JSON Lines files to learn from and to test on."""
import json
import sys

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC


def read(path):
    records = [json.loads(line) for line in open(path)]
    return [f"{r['title']} {r['abstract']}" for r in records], np.array([r["main_ipcr_label"][:4] for r in records])


train, (texts, truth) = read(sys.argv[1]), read(sys.argv[2])
svm = make_pipeline(TfidfVectorizer(sublinear_tf=True), LinearSVC(random_state=0)).fit(*train)
bayes = make_pipeline(CountVectorizer(max_features=10_000), MultinomialNB()).fit(*train)
results = {}
for name, scores in [("TF-IDF and a linear SVM", svm.decision_function(texts)), ("naive Bayes", bayes.predict_log_proba(texts))]:
    hits = svm.classes_[np.argsort(-scores)[:, :5]] == truth[:, None]
    results[name] = {"top1": hits[:, 0].mean(), "top5": hits.any(1).mean()}
print(json.dumps(results))
