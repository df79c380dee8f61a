"""One profile per seed, from the attributes and reviews of all its pages.

``identity`` reads what tells a page's entity from its namesakes. ``sites`` groups pages by site, ``ranking`` says how
far each page counts, and ``entities`` chooses the pages of the right entity. ``facts`` merges their attributes, which
``labels`` matches to the asked words, and ``opinions`` sums up their reviews. ``guide`` tells the crawl where on the
entity's own site to look for what is still blank. ``subjects`` and ``naming`` serve products, and seeds with no
keyword. ``building`` puts it all together.
"""
