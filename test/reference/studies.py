"""scikit-learn's principal components, and statsmodels' least squares with cluster-robust errors.

    python test/reference/studies.py
"""
import json
from pathlib import Path

import numpy as np
import statsmodels.api as sm
from sklearn.decomposition import PCA

random = np.random.default_rng(0)
vectors = (random.normal(size=(30, 6)) * [5, 3, 2, 1, 1, 1] @ random.normal(size=(6, 6))).round(3)
pca = PCA(2).fit(vectors)

stratum, cluster = random.integers(4, size=200), random.integers(25, size=200)
group = random.random(200) < 0.2 + 0.15 * stratum
outcome = (random.random(200) < 0.3 + 0.1 * stratum + 0.1 * group).astype(int)
design = np.column_stack([group, np.eye(4)[stratum]])
fit = sm.OLS(outcome, design).fit(cov_type="cluster", cov_kwds={"groups": cluster, "use_correction": False})
clusters = len(set(cluster))
expected = {
    "pca": {"vectors": vectors.tolist(), "rows": pca.transform(vectors).tolist(), "shares": pca.explained_variance_ratio_.tolist()},
    "gap": {
        "rows": np.column_stack([outcome, group, stratum, cluster]).tolist(),
        "value": fit.params[0],
        "error": fit.bse[0] * (clusters / (clusters - 1)) ** 0.5,
    },
}
(Path(__file__).parent.parent / "fixtures" / "studies.json").write_text(json.dumps(expected) + "\n")
