"""What a user of scikit-learn would write in place of the default model.

`fit RECORDS MODEL` saves TF-IDF of words and pairs with a logistic regression. `score MODEL DRAFT` prints a draft's odds.
"""
import json
import sys

import joblib

if sys.argv[1] == "fit":
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline

    records = [json.loads(line) for line in open(sys.argv[2])]
    words = TfidfVectorizer(ngram_range=(1, 2), min_df=2, max_features=100_000, sublinear_tf=True)
    model = make_pipeline(words, LogisticRegression())
    model.fit([f"{r['title']} {r['abstract']} {r['claims']}" for r in records], [r["decision"] == "ACCEPTED" for r in records])
    joblib.dump(model, sys.argv[3])
    print(json.dumps({"terms": len(words.vocabulary_)}))
else:
    print(json.dumps({"probability": joblib.load(sys.argv[2]).predict_proba([open(sys.argv[3]).read()])[0, 1]}))
