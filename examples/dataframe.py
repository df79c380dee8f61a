"""Workbooks to one pandas DataFrame, with no crawl:

python examples/dataframe.py first.xlsx second.xls
"""

import sys

import pandas as pd

import saguru

cells = pd.concat([pd.DataFrame(saguru.tables(path)).assign(file=path) for path in sys.argv[1:]])
cells["row"] = cells["row_path"].str.join(" > ")
cells["column"] = cells["column_path"].str.join(" > ")
print(cells.pivot_table(index="row", columns="column", values="value", aggfunc="first", sort=False).to_string())
