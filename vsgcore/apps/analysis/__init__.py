"""`vsgcore analyze`: what matters in a table, and what to expect. analysis.md is the whole report.

What matters, by least squares
    terms         the factors in coded units, and the terms that a model can have
    regression    fitting some of those terms, and the tests of one
    stepwise      choosing terms where no standard model fits: stepwise regression
    strata        what counts as one observation: a run, a whole plot, or the mean of repeats
    anova         the analysis of variance: which model, which test, and what is significant
    effects       each term's size, each input's curve, and the means of a category's levels
    diagnostics   aliases, residuals, R² and uneven scatter
    equation      a design's fitted polynomial, in the user's units
    explanations  those results in plain sentences
    anova_report  the method, the table of tests and the fit, for a reader who checks them

What to expect, from the Bayesian ensemble
    predictions   cross-validation, and predictions for new rows
    students      a formula that imitates the ensemble, for a table that is no design
    formula       either formula as a workbook
    findings      those results in sentences
    profiler      sliders
    leak          why virtual rows are made only after the split

`plots` has the figures of both.
"""
