"""scikit-learn on the folds that bench/suites/acceptance.js drew. Usage: acceptance.py RECORDS FOLDS"""

import json
import sys

import pandas as pd
from sklearn.compose import make_column_transformer
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GridSearchCV
from sklearn.naive_bayes import BernoulliNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

rows = pd.read_json(sys.argv[1], lines=True, dtype=False, convert_dates=False).fillna("")
rows["text"] = rows.title + " " + rows.abstract
rows["year"] = rows.filing_date.str[:4].astype(int)
rows["subclass"] = rows.main_cpc_label.str[:4]
rows["group"] = rows.main_cpc_label.str.split("/").str[0]
labels = (rows.decision == "ACCEPTED").astype(int)


def naive_bayes():
    words = CountVectorizer(token_pattern=r"\w+|[^\w\s]+", strip_accents="unicode", min_df=3, max_features=10_000)
    return make_pipeline(make_column_transformer((words, "abstract")), BernoulliNB(alpha=1))


def logistic(with_metadata):
    parts = [(TfidfVectorizer(ngram_range=(1, 2), min_df=2, sublinear_tf=True), "text")]
    if with_metadata:
        # The year goes in both as a category and as a trend.
        parts += [(OneHotEncoder(handle_unknown="ignore"), ["year", "subclass", "group"]), (StandardScaler(), ["year"])]
    search = GridSearchCV(LogisticRegression(solver="liblinear"), {"C": [0.1, 0.3, 1, 3, 10]}, scoring="roc_auc")
    return make_pipeline(make_column_transformer(*parts), search)


models = {"naiveBayes": naive_bayes, "textLogistic": lambda: logistic(False), "logistic": lambda: logistic(True)}
aucs = {name: [] for name in models}
with open(sys.argv[2]) as file:
    for held_out in json.load(file):
        test = rows.index.isin(held_out)
        for name, make in models.items():
            scores = make().fit(rows[~test], labels[~test]).predict_log_proba(rows[test])
            aucs[name].append(roc_auc_score(labels[test], scores[:, 1] - scores[:, 0]))
print(json.dumps(aucs))
