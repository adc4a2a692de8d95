"""How virtual rows made before a split fake a gain."""

import numpy as np
from sklearn.metrics import r2_score
from sklearn.model_selection import KFold, cross_val_predict

from vsgcore.networks.bagging import BaggedNetRegressor
from vsgcore.networks.vsg import VSGRegressor


def leak_demonstration(seed: int = 0) -> dict[str, float]:
    """Cross-validated R² on pure noise, with virtual rows made inside each fold and beforehand."""
    rng = np.random.default_rng(seed)
    X, y = rng.normal(size=(40, 5)), rng.normal(size=40)
    model = VSGRegressor(n_members=8, random_state=seed).fit(X, y)
    padded = np.vstack([X, *model.virtual_X_]), np.concatenate([y, *model.virtual_y_])
    cases = {
        "inside each fold": (model, X, y),
        "before splitting": (BaggedNetRegressor(n_members=8, random_state=seed), *padded),
    }
    folds = KFold(5, shuffle=True, random_state=seed)
    return {k: r2_score(b, cross_val_predict(m, a, b, cv=folds)) for k, (m, a, b) in cases.items()}
