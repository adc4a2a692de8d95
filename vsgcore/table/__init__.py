"""Virtual rows on real tables: how to make them for any model, and whether they help.

Read in this order.

The augmenter
    augment       `VirtualSamples`: place virtual rows, then have a teacher label them
    drawing       a sampler's rows, in the table's own units
    coding        one-hot coding of categories, there and back
    mixtures      columns with a constant sum, and rounding that keeps it
    regressor     `AugmentedRegressor`: any regressor, fitted on real and virtual rows

Do they help on one table?
    comparison    `compare`: repeated, paired cross-validation
    scores        its result: errors, ratios and the verdict
    replicates    the rows that must share a fold
    distillation  one of its methods: a network that imitates the Bayesian ensemble

Do they help in general? (notebook 13)
    study         every sampler and teacher, in front of untuned learners
    tuned         the default augmenter, in front of tuned learners
    study_plot    the figures of both
"""
