"""Everything for a user's files, from reading to report. The papers need none of it.

A command is a notebook: `commands.report_on` makes one from the command's template (a `.md` file)
and runs it. The template calls the steps in its folder's `command.py`, and describes their results
to a `report.Report`. A table goes through these parts, in order:

    options                       what the user asked for
    reading/                      a file to a typed DataFrame; `loading` calls it
    roles/                        which columns are settings, and which are results
    table_data/                   the table in those roles, as a model's inputs
    censoring, fitting            estimates for results such as <0.5, and the Bayesian ensemble
    analysis/, trials/, series/   the three commands. A series needs only `reading`
    table_notes                   sentences on what was made of the table
    report, page, page_tables     the page; `sheets` writes workbooks

`guard`, `parameters_cell` and `errors` explain a mistake to a user in JupyterLab.
"""
