"""Levenberg-Marquardt, the paper's training method (section 4), for eight networks at once.

It minimises Σe² + α|w|², where e are the errors and α is the weight decay, by steps

    Δw = (JᵀJ + (μ + α)I)⁻¹ (Jᵀe - αw).

J is the Jacobian ∂f/∂w, with a row for each row of data, and μ is the damping.
tests/networks/test_networks.py has the same in a dozen lines of numpy, as `textbook_training`.
`test_training_on_bootstraps_matches_the_textbook_algorithm` proves the two equal.
"""

from typing import NamedTuple

from vsgcore.compiled.jit import allow_interrupt, kernel_inline, kernel_part
from vsgcore.compiled.lanes import LaneArray, Lanes, lane_matrix, lane_vector, splat, total, where
from vsgcore.compiled.numerics import add_products, damped_solve
from vsgcore.networks.network import forward, gradient

# The paper gives no schedule for μ. This is the usual one, as in MATLAB's `trainlm`.
MU_START = 1e-3
MU_DECREASE = 0.1  # after a step that lowers the loss
MU_INCREASE = 10.0  # after one that does not
MU_MAX = 1e10  # training ends here
MU_MIN = 1e-20  # so that a long run of good steps cannot take it to zero for good

CHUNK = 60  # rows of J held at a time, so that memory does not grow with the data


class LaneData(NamedTuple):
    """The training rows of each lane. `training` lays them out."""

    X: LaneArray  # (rows, inputs)
    y: LaneArray  # (rows,)
    sqrt_weight: LaneArray  # (rows,): the root of each row's sample weight, and 0 for padding
    one_network: bool  # all lanes hold the same network, each with a share of its rows


class Workspace(NamedTuple):
    """Arrays that every step reuses."""

    J: LaneArray  # rows of the Jacobian, each followed by its error
    A: LaneArray  # the lower triangle of JᵀJ, with Jᵀe as a last row; in the dual form, JJᵀ
    factors: LaneArray  # for `damped_solve`
    solution: LaneArray  # of the dual form's system
    hidden: LaneArray  # for `forward`
    is_dual: bool  # see `_dual_step`


@kernel_part
def levenberg_marquardt(w: LaneArray, data: LaneData, n_epochs: int, decay: Lanes) -> None:
    """Train w in place. An epoch is one Jacobian, and steps at rising μ until the loss falls."""
    work = _workspace(len(w), data)
    trial = lane_vector(len(w))
    mu = splat(MU_START)
    loss = _loss(w, data, decay, work.hidden)
    for _ in range(n_epochs):
        _normal_equations(w, data, work)
        # A mask of the networks that still need a step. An unused lane has no loss.
        searching = (mu < MU_MAX) * (loss > 0.0)
        while total(searching) > 0:
            if work.is_dual:
                _dual_step(w, work, mu, decay, trial)
            else:
                _step(w, work, mu, decay, trial)
            for p in range(len(w)):
                trial[p] += w[p]
            trial_loss = _loss(trial, data, decay, work.hidden)

            accepted = searching * (trial_loss < loss)
            rejected = searching - accepted
            for p in range(len(w)):
                w[p] = where(accepted, trial[p], w[p])
            loss = where(accepted, trial_loss, loss)
            mu = where(accepted, max(mu * MU_DECREASE, MU_MIN), mu)
            mu = where(rejected, mu * MU_INCREASE, mu)
            searching = rejected * (mu < MU_MAX)


@kernel_part
def _loss(w: LaneArray, data: LaneData, decay: Lanes, hidden: LaneArray) -> Lanes:
    """Σe² + α|w|²."""
    X, y, sqrt_weight, one_network = data
    loss = splat(0.0)
    for row in range(len(y)):
        error = sqrt_weight[row] * (y[row] - forward(w, X, row, hidden))
        loss += error * error
    if one_network:
        loss = splat(total(loss))
    for p in range(len(w)):
        loss += decay * w[p] * w[p]
    return loss


@kernel_inline
def _normal_equations(w: LaneArray, data: LaneData, work: Workspace) -> None:
    """Fill `work.A` for these weights."""
    A = work.A
    for i in range(len(A)):
        for j in range(i + 1):
            A[i, j] = splat(0.0)
    for start in range(0, len(data.y), len(work.J)):
        allow_interrupt()
        n_filled = _jacobian(w, data, start, work.J, work.hidden)
        if work.is_dual:
            add_products(A, work.J, len(w))
        else:
            add_products(A, work.J.T, n_filled)  # J's last column is e, so this gives Jᵀe too
    if data.one_network:
        for i in range(len(A)):
            for j in range(i + 1):
                A[i, j] = splat(total(A[i, j]))


@kernel_part
def _jacobian(w: LaneArray, data: LaneData, start: int, J: LaneArray, hidden: LaneArray) -> int:
    """Fill J with as many rows as fit, from row `start` of the data on. Returns their number."""
    X, y, sqrt_weight, _ = data
    n_filled = min(len(J), len(y) - start)
    for k in range(n_filled):
        row = start + k
        J[k, len(w)] = sqrt_weight[row] * (y[row] - forward(w, X, row, hidden))
        gradient(w, X, row, hidden, sqrt_weight[row], J[k])
    return n_filled


@kernel_inline
def _step(w: LaneArray, work: Workspace, mu: Lanes, decay: Lanes, step: LaneArray) -> None:
    """Write Δw = (JᵀJ + (μ + α)I)⁻¹ (Jᵀe - αw) to `step`."""
    for p in range(len(w)):
        step[p] = work.A[len(w), p] - decay * w[p]
    damped_solve(work.A, mu + decay, step, len(w), work.factors)


@kernel_part
def _dual_step(w: LaneArray, work: Workspace, mu: Lanes, decay: Lanes, step: LaneArray) -> None:
    """The same Δw from a smaller system, for when there are fewer rows than weights.

    By the Woodbury identity, Δw = Jᵀz - sw, with z = (JJᵀ + (μ + α)I)⁻¹(e + sJw), s = α/(μ + α).
    """
    J = work.J
    z = work.solution
    s = decay / (mu + decay)
    for row in range(len(J)):
        Jw = splat(0.0)
        for p in range(len(w)):
            Jw += J[row, p] * w[p]
        z[row] = J[row, len(w)] + s * Jw
    damped_solve(work.A, mu + decay, z, len(J), work.factors)
    for p in range(len(w)):
        change = 0.0 - s * w[p]  # Lanes have no unary minus
        for row in range(len(J)):
            change += J[row, p] * z[row]
        step[p] = change


@kernel_inline
def _workspace(n_weights: int, data: LaneData) -> Workspace:
    n_rows, n_inputs = data.X.shape
    is_dual = n_rows < n_weights and not data.one_network
    # Each J is stored in the order in which `add_products` reads it.
    if is_dual:
        side = n_rows + 1
        J = lane_matrix(n_rows, n_weights + 1)[:, :]  # sliced, to have the other branch's type
    else:
        side = n_weights + 1
        J = lane_matrix(n_weights + 1, CHUNK).T
    A = lane_matrix(side, side)
    factors = lane_matrix(side, side)
    hidden = lane_vector(n_weights // (n_inputs + 2))
    return Workspace(J, A, factors, lane_vector(side), hidden, is_dual)
