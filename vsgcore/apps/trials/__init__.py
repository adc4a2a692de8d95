"""From a user's table and goals to the trials worth running next, by Bayesian optimisation.

Start at `command.run`, or at `api.suggest`, which takes the same steps.

    The problem     goals, expressions; problem; search_space, with its ranges and constraints
    The model       surrogate; feasibility, with its failure_classifier; model, which holds both
    The trials      acquisition; search; batch, chosen by greedy; or else first_design
    Conclusions     ranking; window; conclusions
    The report      findings, plots, run_sheet, and the template suggestions.md
"""
