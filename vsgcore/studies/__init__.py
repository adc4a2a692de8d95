"""The papers' experiments under any reading, and the statistics that judge them.

A *reading* is one way to fill in the settings that a paper leaves out. Every study takes one as
`reading=`. Read in this order.

    readings            the open choices, and the textbook and the matched value of each
    published           the numbers that the papers print

The DVSG paper
    dvsg_methods        its five methods, at its settings
    hidden_units        its choice of the networks' size
    dvsg                its experiment, and Table 1
    variants            what it names but does not run, and methods of your own

The committee paper
    committee           its two series, its experiment, and Tables 1 and 2
    bias_variance       equations 9 to 13
    committee_dynamics  what happens during a run: Figures 2, 7 and 8

For both
    figure_checks       whether each of our figures shows what the paper describes
    effects             paired ratios, their intervals, and the rule for verdicts
    sweeps              comparing runs that were made with different parameters
    rivals              a Gaussian process and ridge regression, to measure against
    jobs, saved         running seeded jobs in parallel, and keeping long results

`vsgcore.audit` repeats these experiments many times, to test the papers' claims.
"""
