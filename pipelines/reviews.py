"""A seed's reviews across its pages, and from one run to the next."""

from collections import defaultdict
from dataclasses import fields

from saguru.pipelines.ledger import Account
from saguru.pipelines.mergers import Merger
from saguru.pipelines.records import Record, digest


class ReviewMerger(Merger):
    """Ranks the reviews, and counts copied text once. Those dated before ``since`` were not asked for."""

    follows_edits = True  # A review is known by its date and its opening words.

    def __init__(self, since: str = "") -> None:
        super().__init__()
        self._since = since
        self._reviews: list[Record] = []

    def add(self, records: list[Record]) -> list[Record]:
        self._reviews += records
        return []

    def finish(self, account: Account) -> list[Record]:
        from saguru.extractors.profiles.opinions import originals

        return _keyed_by_site(originals(self._reviews))

    def account_for(self, missing: list[Record], new: list[Record]) -> tuple[dict[str, Record], list[Record]]:
        """New reviews push old ones past the last page that is read. So where a site has new ones, a review
        has gone only if an older one is still there.
        """
        still_shown = {(review["site"], review["text"]) for review in self._reviews}  # Copies included.
        edited = _edits(missing, new)
        replaced = {review["key"] for review in edited.values()}
        growing = {review["site"] for review in new if review["key"] not in edited}
        dated = sorted(((review["site"], review["date"]) for review in self._reviews if review["date"]), reverse=True)
        oldest = dict(dated)

        def has_gone(review: Record) -> bool:
            site, date = review["site"], review["date"]
            aged_out = date and date < self._since[: len(date)]
            if aged_out or review["key"] in replaced or (site, review["text"]) in still_shown:
                return False
            return site not in growing or bool(date and oldest.get(site, date) < date)

        return edited, list(filter(has_gone, missing))


def _edits(missing: list[Record], new: list[Record]) -> dict[str, Record]:
    """An edit is a new review that is nearly a copy of one that its site has lost."""
    from saguru.extractors.reputation.copies import Copies

    lost: defaultdict[str, list[Record]] = defaultdict(list)
    copies: defaultdict[str, Copies] = defaultdict(Copies)
    for review in missing:
        lost[review["site"]].append(review)
        copies[review["site"]].add(review["text"])
    edited = {}
    for review in new:
        if olds := lost.get(review["site"]):
            original = copies[review["site"]].add(review["text"])
            if original is not None and original < len(olds):
                edited[review["key"]] = olds[original]
    return edited


def _keyed_by_site(records: list[Record]) -> list[Record]:
    """A review is not new because later ones have pushed it on to the site's next page."""
    from saguru.extractors.reputation.findings import Review

    alike: defaultdict[str, list[tuple[Record, Review]]] = defaultdict(list)
    for record in records:
        review = Review(**{field.name: record[field.name] for field in fields(Review)})
        alike[digest(record["kind"], record["seed_id"], record["site"], review.about())].append((record, review))
    repeats = set()
    for key, group in alike.items():
        texts = {review.text for _, review in group}
        pages: defaultdict[str, list[str]] = defaultdict(list)
        for record, review in group:
            earlier = pages[review.text]
            # Many people write the same few words, but with the same date on another page it is the same review.
            if review.date and earlier and record["url"] != earlier[0]:
                repeats.add(id(record))
                continue
            record["key"] = digest(key, review.text if len(texts) > 1 else "", str(len(earlier)))
            record["id"] = digest(record["key"], review.content())
            earlier.append(record["url"])
    return [record for record in records if id(record) not in repeats]
