"""Running notebooks, checking their parameters, and showing and saving their results.

Read in this order:

output       what a notebook calls: `Output`, `show` and `say`
parameters   what a parameters cell declares, and whether given values fit it
history      what the cells run so far say of the parameters, and whether results are out of date
record       the parameters that made a folder's figures
catalog      the project's own notebooks, and finding notebooks by name
runner       `vsgcore reproduce`: run notebooks with papermill, and deliver their files
kernel       the one kernel in which the runner runs them all
folder       a folder in which a run replaces no file that a person changed
tidy         an executed notebook without what differs from run to run
saving       the same for a notebook that is saved under `make lab`
"""
