"""KeyGraph: the topics of a stream of posts, interval by interval and in fixed memory.

After Nezu and Miura, "Keyword extraction on SNS by continuous KeyGraph with a TopK algorithm".

``words`` and ``compounds`` cut a post into words. ``batch`` is KeyGraph (equations 1 to 5) and ``continuous`` its
form for streams (6 to 9). ``history`` knows what is usual, and so the TFIG stop words (10). ``keywords`` and
``topics`` make the lists for people, and ``spelling`` shows their words as written. ``summariser`` joins these for one
of the ``intervals`` after another, and ``stream`` decides which a post belongs to.
``picture`` and ``graphml`` draw a summary.
"""
