"""Workbooks to pandas DataFrames, one for each table, with no crawl:

python examples/dataframe.py first.xlsx second.xls
"""

import sys

import pandas as pd

import saguru

cells = pd.concat([pd.DataFrame(saguru.tables(path)).assign(file=path) for path in sys.argv[1:]], ignore_index=True)
cells["row"] = cells["row_path"].str.join(" > ")
cells["column"] = cells["column_path"].str.join(" > ")
for (file, sheet, title), table in cells.fillna({"title": ""}).groupby(["file", "sheet", "title"], sort=False):
    # Cells with the same paths get lines of their own: pivot() refuses to choose between them.
    table["repeat"] = table.groupby(["row", "column"]).cumcount()
    wide = table.pivot(index=["row", "repeat"], columns="column", values="value")
    wide = wide.reindex(index=table.set_index(["row", "repeat"]).index.unique(), columns=table["column"].unique())
    print(file, sheet, title)
    print(wide.droplevel("repeat").to_string(), end="\n\n")
