"""How virtual rows made before a split fake a gain."""

import numpy as np
from sklearn.metrics import r2_score
from sklearn.model_selection import KFold, cross_val_predict

from vsgcore.networks.bagging import BaggedNetRegressor
from vsgcore.networks.vsg import VSGRegressor


def leak_demonstration(seed: int = 0) -> dict[str, float]:
    """Cross-validated R² on pure noise, with virtual rows made inside each fold and beforehand."""
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(40, 5))
    y = rng.normal(size=40)
    folds = KFold(5, shuffle=True, random_state=seed)

    vsg = VSGRegressor(n_members=8, random_state=seed)
    honest = cross_val_predict(vsg, X, y, cv=folds)

    vsg.fit(X, y)
    padded_X = np.vstack([X, *vsg.virtual_X_])
    padded_y = np.concatenate([y, *vsg.virtual_y_])
    bagging = BaggedNetRegressor(n_members=8, random_state=seed)
    leaky = cross_val_predict(bagging, padded_X, padded_y, cv=folds)
    return {"inside each fold": r2_score(y, honest), "before splitting": r2_score(padded_y, leaky)}
