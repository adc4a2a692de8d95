"""The DVSG paper: ensembles of small networks, with and without virtual samples.

Lee, Lim and Cho, "Virtual Samples Generation Based on the Distribution of Input Data".

Read the paper's two algorithms first:

1. `vsg`: Figure 1, bootstrap VSG, in `VSGRegressor._fit`.
2. `samplers`: the noisy inputs of step 2. `gaussian` is Figure 1's and `density_noise` Figure 2's.
3. `density`: Figure 2's σ, p̂, K and M. `dvsg` puts that sampler in place of the Gaussian one.
   Figure 2 as printed is `rule="paper"`. The estimator's default, the density's rank, is ours.
4. `labels`: the labels of step 2, and the other rules that section 2 names.

Then what section 4 compares them with: `mlp` (one network), `bagging` and `boosting`. `ola` is the
observational learning of section 1. Under all of them lie `network`, the function itself, and
`training`, which is Levenberg-Marquardt.

The paper's symbols:

    L      n_members          D_i    X[sets_[i]], y[sets_[i]]
    f_i    weights_[i]        V_i    virtual_X_[i], virtual_y_[i]
    Σ      noise² · I         ȳ_j    a virtual input (the paper's y is not the target there)
    S      spread             M      noise_multipliers_
    K      k, and k_          σ, p̂   `density.bandwidths`, `density.kernel_density`
"""
