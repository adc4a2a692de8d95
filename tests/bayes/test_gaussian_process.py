"""The Gaussian process and its sample paths, against scikit-learn and scipy."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats
from scipy.optimize import approx_fprime
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import DotProduct, Matern, WhiteKernel

from vsgcore.bayes import gaussian_process as gp
from vsgcore.bayes.basis import FREE_PRIORS, make_basis
from vsgcore.bayes.sample_paths import draw_paths

NOISY_INPUTS = np.array([True, False, True])


@pytest.fixture
def process():
    X = np.random.default_rng(0).normal(size=(25, 3))
    y = np.sin(2 * X[:, 0]) + X[:, 1] + np.random.default_rng(1).normal(0, 0.2, 25)
    return gp.fit_process(X, y)


def scikit_learn_kernel(hyper):
    """Without noise, for inputs that have been divided by their lengths."""
    constant, first_slope, *_ = hyper.term_variances
    linear = first_slope * hyper.lengths[0] ** 2 * DotProduct(0, "fixed") + constant
    return hyper.smooth_variance * Matern(nu=2.5) + linear


def test_the_process_matches_scikit_learn(process):
    lengths = process.hyper.lengths
    kernel = scikit_learn_kernel(process.hyper) + WhiteKernel(process.hyper.noise_variance)
    U = process.X / lengths
    new = np.random.default_rng(2).normal(size=(9, 3))
    oracle = GaussianProcessRegressor(kernel, optimizer=None).fit(U, process.y)
    assert_allclose(process.predict(new), oracle.predict(new / lengths, True), rtol=1e-6)
    others = oracle.fit(U[1:], process.y[1:]).predict(U[:1], True)
    assert_allclose(np.array(process.leave_one_out())[:, :1], others, rtol=1e-6)


@pytest.mark.parametrize("is_heteroscedastic", [False, True])
def test_the_evidence_is_the_marginal_likelihood_less_the_penalties(process, is_heteroscedastic):
    if is_heteroscedastic:
        process = gp.refit_with_noise_slopes(process, NOISY_INPUTS)
    hyper = process.hyper
    noise = hyper.noise_variance * np.exp(process.X[:, hyper.noisy_inputs] @ hyper.noise_slopes)
    K = scikit_learn_kernel(hyper)(process.X / hyper.lengths) + np.diag(noise)
    expected = stats.multivariate_normal(cov=K).logpdf(process.y)

    def below_the_peak(values, mean, sd):
        return np.sum(stats.norm.logpdf(mean, mean, sd) - stats.norm.logpdf(values, mean, sd))

    length_median = gp.LENGTH_MEDIAN * np.sqrt(3)
    expected -= below_the_peak(np.log(hyper.lengths), np.log(length_median), gp.LENGTH_LOG_SD)
    for variance, prior in zip(hyper.component_variances, FREE_PRIORS.values(), strict=True):
        expected -= below_the_peak(np.log(variance), np.log(prior.median), prior.log_sd)
    for slope in hyper.noise_slopes:
        expected -= below_the_peak(slope, 0, gp.NOISE_SLOPE_SD) + gp.NOISE_SLOPE_PENALTY
    assert process.log_evidence == pytest.approx(expected)


@pytest.mark.parametrize("is_response_surface", [False, True])
def test_its_gradient_matches_finite_differences(process, is_response_surface):
    basis = make_basis(3, is_response_surface)
    prior = gp.make_hyperprior(basis, NOISY_INPUTS)
    theta = np.random.default_rng(3).normal(size=len(prior.mean))

    def loss(theta):
        return gp.negative_log_posterior(theta, prior, process.X, process.y, basis.at(process.X))

    expected = approx_fprime(theta, lambda values: loss(values)[0], 1e-7)
    assert_allclose(loss(theta)[1], expected, atol=1e-3)


def test_drawn_functions_have_the_posteriors_mean_and_spread(process):
    new = np.random.default_rng(2).normal(size=(40, 3))
    drawn = draw_paths(process, 2000, np.random.default_rng(0)).outputs(new)
    mean, sd = process.predict(new)
    assert_allclose(drawn.mean(axis=1), mean, atol=1e-8)
    drawn_sd = np.sqrt(drawn.var(axis=1) + process.hyper.noise_variance)
    assert np.median(drawn_sd / sd) == pytest.approx(1.03, abs=0.1)


def test_at_the_data_drawn_functions_keep_the_uncertainty_that_noise_leaves(process):
    drawn = draw_paths(process, 2000, np.random.default_rng(0)).outputs(process.X)
    variance = process.predict(process.X)[1] ** 2 - process.hyper.noise_variance
    df = 25 / 2 + 2  # of the amplitudes, whose mean square is df / (df - 2)
    assert np.median(drawn.var(axis=1) / variance) == pytest.approx(df / (df - 2), rel=0.1)


def test_random_features_have_the_matern_kernels_spectrum(process):
    rngs = np.random.default_rng(0).spawn(200)
    frequencies = np.hstack([draw_paths(process, 1, rng).prior.frequencies for rng in rngs])
    offsets = np.outer([0.3, 1, 2], [0.6, 0, 0.8])
    expected = Matern(nu=2.5)(offsets, np.zeros((1, 3)))[:, 0]
    assert_allclose(np.cos(offsets @ frequencies).mean(axis=1), expected, atol=0.01)  # Bochner
