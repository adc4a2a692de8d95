"""The recommended model: Bayesian model averaging over Gaussian processes and neural networks.

It is in neither paper. The model is

    warp(y) = f(transform(x)) + noise,

where the transforms of y and x, the function f and the size of the normal noise are all unknown.
A fit is a few hundred functions drawn from the posterior, and every answer is a summary of them.
Intervals add noise with slightly heavier tails than the fit assumes; see `members`.

Start with `estimator.BayesianEnsembleRegressor.fit`, which lists the steps. Then read:

The scales on which the model sees the data
    bounds            the range that the target can take
    transforms        Box-Cox warps of the target, with their Jacobians; logarithms of inputs
f as a Gaussian process
    basis             its linear and quadratic terms, and the priors of its variances
    gaussian_process  kernel, marginal likelihood, fit and prediction
    sample_paths      whole functions drawn from its posterior
f as a neural network
    network_prior     the hierarchical prior, and Gibbs updates of its variances
    sampler           Hamiltonian Monte Carlo for the weights, between those updates
    leapfrog          the compiled integrator
    networks          starting the chains, and collecting their samples
Averaging
    candidates        a Gaussian process for each choice of scales, and its evidence
    heteroscedastic   noise that varies with the inputs
    averaging         the candidates' weights
    members           functions drawn in proportion to those weights
Outliers
    outliers          finding typos, which are left out of the fit
    corrections       local bumps, so that the intervals reach an unexpected measurement

The comment on a constant says what set it:

    By trial      Adjusted with the others, on the tuning tables and designs of docs/benchmarks.md.
                  There was no systematic search, so take it as workable and not as optimal.
    Ablated       tests/bayes/test_ablations.py switches its mechanism off, and the error rises.
    By judgement  No benchmark is known to have set it. The same goes for a convention.
"""
