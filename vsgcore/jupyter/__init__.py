"""Running notebooks, checking their parameters, and showing and saving their results.

Read in this order:

output       what a notebook calls: `Output`, `show` and `say`
parameters   what a parameters cell declares, and whether given values fit it
record       the parameters that made a folder's figures, which guard the committed ones
runner       `vsgcore reproduce`: find the notebooks, run them with papermill, write their files
kernel       the one kernel in which the runner runs them all
tidy         an executed notebook without what differs from run to run
"""
