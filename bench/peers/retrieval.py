"""How often scikit-learn's TF-IDF ranks a query's own text first. Argument: a JSON file of [query, text] pairs."""
import json
import sys

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

queries, texts = zip(*json.load(open(sys.argv[1])))
results = {}
for name, options in [("defaults", {}), ("sublinear, without stop words", dict(sublinear_tf=True, stop_words="english"))]:
    vectorizer = TfidfVectorizer(**options).fit(texts)
    best = (vectorizer.transform(queries) @ vectorizer.transform(texts).T).toarray().argmax(1)
    results[name] = np.mean([texts[found] == own for found, own in zip(best, texts)])
print(json.dumps(results))
