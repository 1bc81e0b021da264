"""Writes test/fixtures/overlap.json: stems from NLTK, ROUGE from rouge-score and BLEU from sacreBLEU."""

import json
import random
from pathlib import Path

import numpy as np
import sacrebleu
from nltk.stem.porter import PorterStemmer
from rouge_score.rouge_scorer import RougeScorer
from scipy import stats

random.seed(3)
ROOTS = "t ow hop fil rot say syzyg gener control".split()
ENDINGS = """s ies sses ied eed ed ping ling ating izing y yed e ll ational tionally ency ancy izer ably ently ely ously
ization ator alism iveness fulness ousness ality ivity bility fully logy icate ative alize icity ical ance ence er ic
ible ant ement ment ent sion ion ou ism""".split()
WORDS = [root + ending for root in ROOTS for ending in ENDINGS] + "skies dying news innings exceed 100s".split()
PIECES = "a the The rotor rotors turning turns shaft, of 1.5 3,000 2-fold. pre-set (i) it's &amp; µm café x-\ny ; ..".split(" ")


def edited(words, share):
    return " ".join(random.choice(PIECES) if random.random() < share else word for word in words if random.random() > 0.1)


texts = [random.choices(PIECES, k=random.randint(5, 30)) for _ in range(20)]
rows = [[" ".join(words), edited(words, 0.2), edited(words, 0.4)] for words in texts]
rows += [["a rotor on a shaft", "", "shaft a rotor turns on"], ["a\u00a0b\u0085c\x1fd e-\n", "a b c d e-", "x y z w"]]
references, first, second = map(list, zip(*rows))
scorer = RougeScorer(["rouge1", "rouge2", "rougeL"], use_stemmer=True)


def rouge(reference, candidate):
    return {name: score.fmeasure for name, score in scorer.score(reference, candidate).items()}


def bleu(references, candidates):
    return sacrebleu.corpus_bleu(candidates, [references]).score / 100


left_out = [bleu(references[:i] + references[i + 1 :], first[:i] + first[i + 1 :]) for i in range(len(rows))]
gaps = [rouge(reference, a)["rouge2"] - rouge(reference, b)["rouge2"] for reference, a, b in rows]
expected = {
    "stems": {word: PorterStemmer().stem(word) for word in WORDS if len(word) > 2},
    "rows": rows,
    "scores": [[dict(rouge(row[0], text), bleu=bleu([row[0]], [text])) for text in row[1:]] for row in rows],
    "bleu": [bleu(references, first), bleu(references, second)],
    "bleuMargin": stats.norm.ppf(0.975) * np.sqrt((len(rows) - 1) * np.var(left_out)),
    "rouge2Gap": {"value": np.mean(gaps), "pValue": 2 * stats.norm.sf(abs(np.mean(gaps)) / stats.sem(gaps))},
}
(Path(__file__).parent.parent / "fixtures/overlap.json").write_text(json.dumps(expected) + "\n")
