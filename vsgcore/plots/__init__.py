"""Functions from results to a matplotlib Figure. None of them writes a file.

Read in this order:

style       colours, fonts and empty panels; `render`, which turns a Figure into a file's bytes
dvsg        the DVSG paper's Figures 3 to 9, and the steps of its Figures 1 and 2
committee   the committee paper's Figures 2 to 8, and diagrams of trees
verdicts    forest plots of the papers' claims, and of other ratios of errors
agreement   how our experiments agree with the published tables
live        the pictures under the explorer's sliders
explorer    the sliders themselves

A function named `draw_...` adds to the Axes that it is given. The others return a new Figure.
Sizes are in inches and fonts in points. They only set the look, and no result depends on them.
"""
