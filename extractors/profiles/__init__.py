"""One profile per seed, from the attributes and reviews of all its pages.

``identity`` notes what tells a page's entity from its namesakes, ``sites`` and ``standing`` find whose each page is
and how far it counts, and ``entities`` chooses the pages of the right one. ``facts`` merges their attributes, which
``wording`` matches to the asked words, and ``opinions`` sums up their reviews. ``guide`` tells the crawl where on
the own site to look for what is still blank. ``subjects`` and ``naming`` serve products, and seeds with no
keyword. ``building`` puts it all together.
"""
