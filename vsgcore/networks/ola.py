"""The observational learning algorithm (OLA), which the paper names in sections 1 and 6."""

from dataclasses import KW_ONLY, dataclass

import numpy as np

from vsgcore.arrays import Floats
from vsgcore.checks import check_whole
from vsgcore.networks.vsg import VSGRegressor


@dataclass(eq=False, repr=False)
class OLARegressor(VSGRegressor):
    """Observational learning: several rounds of VSG, in which the networks keep their weights.

    Each round's virtual samples replace those of the last, and the attributes describe the final
    round. `sampler=density_noise` puts DVSG inside it.

    Parameters
    ----------
    n_hidden : int, default=8
        Hidden units in each network.
    n_epochs : int, default=10
        Epochs of Levenberg-Marquardt, at the start and in each round.
    n_members : int, default=30
        Networks in the ensemble: the paper's L.
    n_rounds : int, default=5
        Rounds of drawing virtual samples and training on.
    n_virtual : int or None, default=None
        Virtual samples for each network. None is one for each real row, up to 256.
    noise : float or None, default=None
        The standard deviation of the noise on scaled inputs, so that Σ = noise²·I. It is passed
        to the sampler. None leaves the sampler's own: 0.1 for those that add Gaussian noise.
    sampler : callable or None, default=None
        Places the virtual inputs; see `vsgcore.networks.samplers`. None is Gaussian noise.
    teacher : str, regressor or None, default=None
        Labels the virtual inputs. None is the sampler's own labels or, if it has none, "mean".

        - "mean": the mean of the networks, as in the paper's Figure 1.
        - "weighted": their mean, weighted by 1/MSE on the real rows.
        - "best": the network with the least MSE on the real rows.
        - "each": one sample for each network's output.
        - "parent": the label of the real row behind it, which is noise injection.
        - A scikit-learn regressor. A clone is fitted to the scaled data, under your column names.
          To use a model that is already fitted, in your units, wrap it in `FrozenEstimator`.
    bootstrap : bool, default=True
        False gives every network all the rows, which is simple VSG.
    weight_decay : float or None, default=None
        Adds weight_decay·|w|² to the sum of squared errors. None is 0.002·d^1.5 for d inputs.
        The paper has 0.
    start_width : float, default=1.0
        Multiplies the Nguyen-Widrow starting weights. At 2 they are as wide as MATLAB's.
    scaling : {"range", "standard", "none"}, default="range"
        Scales the inputs and the target to [-1, 1], to variance 1, or not at all.
    random_state : int, Generator, RandomState or None, default=None
        The same integer gives the same model.

    Attributes
    ----------
    weights_ : ndarray of shape (n_networks, n_weights)
        For scaled data. `vsgcore.networks.network` gives the layout.
    sets_ : ndarray of shape (n_members, n_rows)
        The numbers of the real rows that each network trained on: the paper's D_i.
    virtual_X_ : ndarray of shape (n_members, n_virtual, n_features_in_)
        Each network's virtual inputs, in your units.
    virtual_y_ : ndarray of shape (n_members, n_virtual)
        Their labels, in your units.
    virtual_parents_ : ndarray of shape (n_members, n_virtual), or None
        The number of the real row behind each virtual sample, if the sampler gives one.
    noise_multipliers_ : ndarray of shape (n_members, n_virtual), or None
        Each virtual sample's M, if the noise depends on the density.
    k_ : int or None
        The K behind M.
    x_scale_ : Scale
        The `centre` and `spread` that scale each input.
    y_scale_ : Scale
        The same for the target.
    n_features_in_ : int
        The number of inputs.
    feature_names_in_ : ndarray of shape (n_features_in_,)
        Their names, if X was a DataFrame.

    Examples
    --------
    >>> from vsgcore import OLARegressor, datasets
    >>> from vsgcore.networks.samplers import density_noise
    >>> X, y = datasets.synthetic(1)
    >>> model = OLARegressor(n_rounds=3, sampler=density_noise, random_state=0).fit(X, y)
    >>> model.predict([[0.0], [0.5]]).round(1)
    array([ 0.9, -0.9])
    """

    n_epochs: int = 10
    _: KW_ONLY
    n_rounds: int = 5

    def _fit(self, X: Floats, y: Floats, rng: np.random.Generator) -> None:
        self._train_on_real_rows(X, y, rng)
        for _ in range(self.n_rounds):
            virtual_X, virtual_y = self._virtual_samples(X, y, rng)
            combined = self._combine(X, y, virtual_X, virtual_y)
            self._train(self.weights_, *combined)  # on from the weights that they have

    def _check_settings(self) -> None:
        super()._check_settings()
        check_whole("n_rounds", self.n_rounds)
