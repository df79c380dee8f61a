"""A PDF's pages as lines of text and tables, one page at a time.

``content`` takes words and rules from PDFium, ``text`` joins words into phrases and lines, ``areas`` finds where the
tables are, ``cutting`` cuts each into cells, and ``markup`` writes it all as HTML for the page model. What a table's
cells mean is left to ``extractors.tables``. Lengths are in points, or in ems where a name says so; y grows downwards.
"""
