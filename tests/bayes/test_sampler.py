"""The networks' sampler: the integrator, the Gibbs updates and the Metropolis step."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats

from vsgcore.bayes import network_prior as prior
from vsgcore.bayes import networks, sampler
from vsgcore.bayes.leapfrog import Potential, leapfrog

SIGNIFICANCE = 0.001


def follows(draws, distribution):
    return stats.kstest(draws, distribution.cdf).pvalue > SIGNIFICANCE


def problem(rng):
    """Six rows of two inputs, and the weights of three units, in each of eight chains."""
    return rng.normal(size=(6, 2, 8)), rng.normal(size=(6, 8)), rng.normal(size=(13, 8))


def plain_residuals(w, X, y):
    units = w[:-1].reshape(3, 4, 8)
    hidden = np.tanh(np.einsum("rjc,hjc->rhc", X, units[:, :2]) + units[:, 2])
    return y - (hidden * units[:, 3]).sum(axis=1) - w[-1]


def plain_energy(w, potential):
    X, y, noise_precision, prior_precision = potential
    of_data = (noise_precision * plain_residuals(w, X, y) ** 2).sum(axis=0)
    return (of_data + (prior_precision * w**2).sum(axis=0)) / 2


def plain_gradient(w, potential):
    """By complex steps, which are exact to rounding error."""
    steps = 1e-20j * np.eye(len(w))[:, :, None]
    return np.array([plain_energy(w + step, potential).imag / 1e-20 for step in steps])


def test_leapfrog_equals_the_plain_integrator():
    rng = np.random.default_rng(0)
    X, y, start = problem(rng)
    potential = Potential(X, y, rng.random(y.shape), rng.random(start.shape))
    momentum = rng.normal(size=start.shape)
    step = rng.uniform(0.01, 0.1, start.shape)
    end = leapfrog(start, momentum, step, 10, potential)

    w, p = start.copy(), momentum.copy()
    for _ in range(10):
        p -= step / 2 * plain_gradient(w, potential)
        w += step * p
        p -= step / 2 * plain_gradient(w, potential)
    kinetic = (p**2 - momentum**2).sum(axis=0) / 2
    change = plain_energy(w, potential) - plain_energy(start, potential) + kinetic

    assert_allclose(end.weights, w, atol=1e-10)
    assert_allclose(end.momentum, p, atol=1e-10)
    assert_allclose(end.residuals, plain_residuals(w, X, y), atol=1e-10)
    assert_allclose(end.energy_change, change, atol=1e-10)


def test_leapfrog_conserves_energy_and_reverses():
    rng = np.random.default_rng(0)
    X, y, start = problem(rng)
    potential = Potential(X, y, rng.random(y.shape), rng.random(start.shape))
    step = np.full_like(start, 0.01)
    end = leapfrog(start, rng.normal(size=start.shape), step, 100, potential)
    assert abs(end.energy_change).max() < 0.02
    back = leapfrog(end.weights, -end.momentum, step, 100, potential)
    assert_allclose(back.weights, start, atol=1e-9)


def test_precisions_follow_the_conjugate_gamma():
    draws = prior.draw_precision(3, 0.5, 10, np.full(4000, 2.0), np.random.default_rng(0))
    assert stats.kstest(draws, stats.gamma(13 / 2, scale=2 / 3.5).cdf).pvalue > 0.01


def test_a_gibbs_sweep_leaves_the_joint_prior_as_it_is():
    """Geweke's test: draw everything from the prior, update, and find the prior again."""
    rng = np.random.default_rng(0)
    n_draws, n_hidden, d = 20_000, 3, 2
    scales = prior.PriorScales(inputs=0.4, outputs=1.7, noise=np.nan)

    def precision(df, scale):
        return stats.gamma(df / 2, scale=2 / (df * scale))

    of_shared = precision(prior.SHARED_DF, 1 / scales.inputs)
    of_biases = precision(prior.BIAS_DF, prior.BIAS_SCALE)
    of_outputs = precision(prior.OUTPUT_DF, scales.outputs)
    shared = of_shared.rvs(n_draws, rng)
    groups = [*[precision(prior.INPUT_DF, shared)] * d, of_biases, of_outputs]
    unit = np.array([group.rvs(n_draws, rng) for group in groups])
    precisions = np.vstack([*[unit] * n_hidden, np.ones(n_draws)])
    weights = rng.normal(0, precisions**-0.5)

    precisions, shared = prior.draw_weight_precisions(weights, d, shared, scales, rng)
    assert follows(shared, of_shared)
    assert follows(precisions[0] * shared, precision(prior.INPUT_DF, 1))
    assert follows(precisions[d], of_biases)
    assert follows(precisions[d + 1], of_outputs)
    assert follows((weights * precisions**0.5).ravel(), stats.norm)


def test_the_noise_update_counts_each_row_by_its_weight():
    residuals = np.tile([[1.0], [-2.0]], 4000)
    row_weights = np.tile([[3.0], [0.25]], 4000)  # the weighted sum of squares is 4
    scales = prior.PriorScales(np.nan, np.nan, noise=0.5)
    draws = prior.draw_noise_precision(residuals, row_weights, scales, np.random.default_rng(0))
    rate = (prior.NOISE_DF * 0.5 + 4) / 2
    assert follows(draws, stats.gamma((prior.NOISE_DF + 2) / 2, scale=1 / rate))


def test_the_metropolis_rule():
    changes = np.array([-3, 0, np.log(2), np.log(10), np.inf, np.nan])
    assert_allclose(sampler.acceptance_probability(changes), [1, 1, 0.5, 0.1, 0, 0])


def test_a_trajectory_that_gains_energy_leaves_no_trace(monkeypatch):
    def runaway(weights, momentum, step_sizes, n_steps, potential):
        end = leapfrog(weights, momentum, step_sizes, n_steps, potential)
        if n_steps == 0:
            return end
        return end._replace(
            weights=end.weights + 100, residuals=end.residuals + 1e6, energy_change=np.full(8, 30)
        )

    monkeypatch.setattr(sampler, "leapfrog", runaway)
    rng = np.random.default_rng(0)
    X, y, start = problem(rng)
    samples = list(sampler.sample_posterior(start.copy(), X, y, np.ones_like(y), 9, 3, rng))
    assert len(samples) == 3
    for weights, noise_sd in samples:
        assert_array_equal(weights, start)
        assert noise_sd.max() < 100


def test_with_rows_that_count_for_nothing_the_chains_sample_the_prior():
    rng = np.random.default_rng(0)
    X, y, start = problem(rng)
    samples = sampler.sample_posterior(start, X, y, np.zeros_like(y), 6000, 3, rng)
    weights = np.array([w for w, _ in samples])

    # A normal value whose variance is scaled inverse-χ² follows Student's t.
    bias = stats.t(prior.BIAS_DF, scale=prior.BIAS_SCALE**0.5)
    output = stats.t(prior.OUTPUT_DF, scale=prior.prior_scales(6, 2).outputs ** 0.5)
    for place, expected in [(2, bias), (3, output), (-1, stats.norm)]:
        assert np.median(abs(weights[:, place])) == pytest.approx(expected.ppf(0.75), rel=0.06)


def test_networks_weigh_each_row_by_the_inverse_of_its_noise_variance():
    rng = np.random.default_rng(0)
    relative_noise = np.tile([0.25, 4.0], 100)
    y = rng.normal(0, 0.5 * relative_noise)
    data = (np.array([part] * 8) for part in (np.zeros((200, 1)), y, relative_noise))
    chains = networks.run_chains(*data, networks.ChainSettings(2, 300, 20), rng)

    # With no input to go by, the posterior is that of a weighted mean.
    noise_sd = np.concatenate([chain.noise_sd for chain in chains])
    outputs = np.hstack([chain.outputs(np.zeros((1, 1))) for chain in chains])
    expected_sd = np.std(y / relative_noise)
    standard_error = expected_sd / np.sqrt(np.sum(relative_noise**-2))
    assert noise_sd.mean() == pytest.approx(expected_sd, rel=0.03)
    assert outputs.std() == pytest.approx(standard_error, rel=0.15)


def test_after_warm_up_the_step_sizes_depend_on_the_variances_alone(monkeypatch):
    steps = []

    def recorded(weights, momentum, step_sizes, n_steps, potential):
        steps.append(step_sizes)
        return leapfrog(weights, momentum, step_sizes, n_steps, potential)

    monkeypatch.setattr(sampler, "leapfrog", recorded)
    monkeypatch.setattr(prior, "draw_precision", lambda df, scale, n, sums, rng: np.ones_like(sums))
    rng = np.random.default_rng(0)
    X, y, start = problem(rng)
    first, *_, last = sampler.sample_posterior(start, X, y, np.ones_like(y), 30, 3, rng)
    assert (first[0] != last[0]).all()  # the weights moved
    assert not np.ptp(steps[-20:], axis=0).any()
