"""Committees of evolved neural trees.

This is Joung, Cho and Zhang, "Evolutionary Learning of Committee Machine by Adaptive Data
Selection". Figure, step and equation numbers are that paper's. Read in this order.

What the paper describes:

    evolution            Figure 1, the whole algorithm
    selection            each tree's own rows, and data crossover: Figure 2, equations 1 and 2
    gem                  the committee's weights: equations 3 to 7
    estimator            all of it as a scikit-learn regressor

What it leaves open, since it cites neural trees without details:

    nodes                what a tree computes, and how trees and data lie in memory
    operators            random trees, subtree crossover and mutation
    hill_climbing        fitting a tree's weights, as the reproduction does
    levenberg_marquardt  fitting them as the estimator does by default

For using the result:

    tree                 one fitted tree, which predicts and prints as a formula
    lags                 a series as a table, as in section 3

The experiments, with equations 9 to 13, are in `vsgcore.studies`. The tests that docstrings
name are in tests/committee.
"""
