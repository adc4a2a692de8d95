"""A user's file to a typed DataFrame. `file.read_table` runs these stages, in order:

1. `csv_file` or `workbook` turns the file into a `grid` of cells.
2. `table_range` finds the table among titles and footnotes, and `header` names its columns.
3. `decimal_mark` decides between a point and a comma.
4. `summary_rows` leaves out totals and means.
5. `replacements` applies the user's --replace.
6. `column_types` reads each column as `numbers`, `dates` or `categories`.

All stages ask `cells` and `words` what one cell holds, and note their decisions in a `source`.

Three modules serve a table that has been read: `columns` finds a column by its name, `times` finds
the times of a series, and `frames` finds the numbers in a DataFrame's columns of text.
"""
