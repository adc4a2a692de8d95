"""Distribution-based VSG (DVSG): Figure 1, with Figure 2 in place of its step 2."""

from dataclasses import KW_ONLY, dataclass, field
from functools import partial

from vsgcore.networks.samplers import Sampler, density_noise
from vsgcore.networks.vsg import VSGRegressor


@dataclass(eq=False, repr=False)
class DVSGRegressor(VSGRegressor):
    """VSG with less input noise where the inputs are dense, and more where they are sparse.

    For the paper's Figure 2 as printed, set `rule="paper"`.

    Parameters
    ----------
    n_hidden : int, default=8
        Hidden units in each network.
    n_epochs : int, default=30
        Epochs of Levenberg-Marquardt. An epoch is one step that lowers the loss. The paper has 10.
    n_members : int, default=30
        Networks in the ensemble: the paper's L.
    n_virtual : int or None, default=None
        Virtual samples for each network. None is one for each real row, up to 256.
    noise : float, default=0.1
        The standard deviation of the noise on scaled inputs where M is 1, so that Σ = noise²·I.
    spread : float, default=0.5
        The paper's S. The variance of the noise is multiplied by M, from 1 - S to 1 + S.
    rule : {"rank", "paper"}, default="rank"
        M follows the rank of the density, or the density itself as printed. With many inputs the
        printed density is near 0 everywhere, so that M hardly varies.
    k : int or None, default=None
        The paper's K: the neighbours that set the kernel's width. None is √n for n rows under
        "rank". Under "paper" it is the smallest K whose mean peak density is at most 1.
    teacher : str, regressor or None, default=None
        Labels the virtual inputs. None is "mean".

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
    >>> from vsgcore import DVSGRegressor, datasets
    >>> X, y = datasets.synthetic(3)
    >>> model = DVSGRegressor(spread=0.5, random_state=0).fit(X, y)
    >>> model.predict([[0.0], [0.5]]).round(1)
    array([ 1., -1.])
    >>> M = model.noise_multipliers_
    >>> print(f"{M.min():.1f} to {M.max():.1f}")
    0.5 to 1.5
    """

    _: KW_ONLY
    noise: float = 0.1
    spread: float = 0.5
    rule: str = "rank"
    k: int | None = None
    sampler: None = field(default=None, init=False)  # not a parameter here: DVSG has its own

    def _sampler(self) -> Sampler:
        return partial(
            density_noise, noise=self.noise, spread=self.spread, rule=self.rule, k=self.k
        )
