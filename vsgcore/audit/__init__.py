"""The audit: do our implementations agree with the published tables, and which claims hold?

A *draw* is one whole experiment as a paper ran it: new samples with 30 runs on each, or ten runs
on each series. The audit makes many. Read in this order.

    audit                  the stages, their sizes and their seeds
    dvsg_experiments       draws of the DVSG paper's experiment
    committee_experiments  draws of the committee paper's
    outlook                its hopes for large and changing data
    tables                 the published tables in the form of a draw, and our range for each number
    matching               the reading under which the published baselines are likeliest
    agreement              a joint test of each published table, beside controls
    claims                 each claim as a ratio that should be below a bound
    verdicts               the verdicts under both readings, and the choices that turn them
    summary                all of that in sentences
"""
