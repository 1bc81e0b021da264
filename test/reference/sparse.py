"""Writes test/fixtures/sparse.json: word tokens from Hugging Face tokenizers, and log probabilities from scikit-learn."""

import json
import random
from pathlib import Path

import numpy as np
from scipy.sparse import hstack
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import BernoulliNB, MultinomialNB
from sklearn.utils.class_weight import compute_sample_weight
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, trainers

tokenizer = Tokenizer(models.WordLevel(unk_token="[UNK]"))
tokenizer.normalizer = normalizers.Sequence([normalizers.NFD(), normalizers.Lowercase(), normalizers.StripAccents()])
tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()


def split(text):
    return [word for word, _ in tokenizer.pre_tokenizer.pre_tokenize_str(tokenizer.normalizer.normalize_str(text))]


def vocabulary(texts, size):
    tokenizer.train_from_iterator(texts, trainers.WordLevelTrainer(vocab_size=size, min_frequency=3, show_progress=False))
    ids = tokenizer.get_vocab()
    return sorted(ids, key=ids.get)


HARD_TEXTS = [
    "1. The METHOD of claim 2, wherein (a)-(c):\tx_1 >= 0.5%;",
    "Schrödinger's Café, cafe\u0301 and Ångström",
    "37°C ±2 μm, 5 µm; H₂O at 10⁻³ m² ½ Ⅳ ⓐ",
    "ΟΔΟΣ ΣΑΣ İstanbul STRASSE Straße ẞ ﬁber",
    "“quoted”—dash… a\u00a0b\u2003c\u0085d\u200be\ufefff\u200dg\u00adh",
    "a ≠ b, x‿y, ٣ apples, 半導体装置、한국어 हिन्दी",
    "\u0301alone .\u0301. a\u0000b\u001fc\u000bd\u007f 😀🙂 𝐀𝐁",
    "poly(ethyleneterephthalate)-co-hexafluoropropylene ------------------ end",
    "",
]
WORDS = "a the of said , . ; Rotor blade shaft valve fluid café signal node cache gene cell assay 37° wherein".split()
WORDS += [f"part{n}" for n in range(40)]
rng = random.Random(1)


def text(label, most):
    weights = [(3 if n % 4 == label else 1) / (n + 3) for n in range(len(WORDS))]
    return " ".join(rng.choices(WORDS, weights, k=rng.randrange(most)))


labels = [rng.choice([0, 0, 0, 1, 1, 2, 3]) for _ in range(66)]
rows = [{"title": text(label, 6), "abstract": text(label, 30), "label": label} for label in labels]
train, test = rows[:60], rows[60:]
column = lambda part, section: [row[section] for row in part]


def features(model, section):
    options = {"tokenizer": split, "token_pattern": None, "lowercase": False}
    if model == "tfidf":
        vectorizer = TfidfVectorizer(ngram_range=(1, 2), min_df=2, sublinear_tf=True, **options)
    else:
        vectorizer = CountVectorizer(vocabulary=vocabulary(column(train, section), 30), **options)
    return vectorizer.fit_transform(column(train, section)), vectorizer.transform(column(test, section))


cases = []
for model, c in [("bernoulli-nb", None), ("multinomial-nb", None), ("tfidf", 0.1), ("tfidf", 30)]:
    for class_count, sections, balance in [
        (2, ["abstract"], "none"),
        (2, ["title", "abstract"], "sample"),
        (4, ["title", "abstract"], "none"),
        (4, ["abstract"], "sample"),
    ]:
        fitted, scored = (hstack(parts).tocsr() for parts in zip(*(features(model, section) for section in sections)))
        y = np.array(column(train, "label")) % class_count
        estimator = {
            "bernoulli-nb": BernoulliNB(),
            "multinomial-nb": MultinomialNB(),
            "tfidf": LogisticRegression(C=c or 1, tol=1e-12, solver="newton-cholesky"),
        }[model].fit(fitted, y, sample_weight=compute_sample_weight("balanced" if balance == "sample" else None, y))
        expected = estimator.predict_log_proba(scored).ravel().round(12).tolist()
        cases.append(dict(model=model, c=c, classCount=class_count, text=sections, balance=balance, expected=expected))

reference = {
    "tokens": [[hard, split(hard)] for hard in HARD_TEXTS],
    "vocabulary": vocabulary(column(train, "abstract"), 10_000),
    "train": train,
    "test": test,
    "cases": cases,
}
(Path(__file__).parent.parent / "fixtures/sparse.json").write_text(json.dumps(reference) + "\n")
