"""A seed's reviews across its pages, and from one run to the next."""

from collections import Counter, defaultdict
from dataclasses import fields

from saguru.pipelines.accounts import Account, Merger
from saguru.pipelines.records import Record
from saguru.pipelines.seed import digest


class ReviewMerger(Merger):
    """Ranks the reviews, and counts copied text once. Those dated before ``since`` were not asked for."""

    follows_edits = True  # A review is known by its date and its opening words.
    weighs_pages = True

    def __init__(self, since: str = "") -> None:
        super().__init__()
        self._since = since
        self._reviews: list[Record] = []
        self._lacks_pages = False

    def add(self, records: list[Record]) -> list[Record]:
        self._reviews += records
        return []

    def finish(self, account: Account) -> list[Record]:
        from saguru.extractors.profiles.opinions import originals

        self._lacks_pages = bool(account.failures)
        return _keyed_by_site(originals(self._reviews))

    def account_for(self, missing: list[Record], new: list[Record]) -> tuple[dict[str, Record], list[Record]]:
        """A list's reviews move from page to page, so one that is missing may only be on a page that was not read."""
        from saguru.extractors.reputation import is_before

        still_shown = Counter((review["site"], review["text"]) for review in self._reviews)  # Copies included.
        edited = _edits(missing, [review for review in new if not review["moved"]])
        replaced = {review["key"] for review in edited.values()}
        arrivals = [review for review in new if review["key"] not in edited]
        growing = {review["site"] for review in arrivals if not review["moved"]}
        if self._lacks_pages:  # A page that is down counts as it last was, and so still has those that have left it.
            arrivals += [review for review in self._reviews if still_shown[review["site"], review["text"]] > 1]
        gained = _dates(arrivals, "url")
        on_page, on_site = _dates(self._reviews, "url"), _dates(self._reviews, "site")

        def was_pushed_off(site: str, url: str, date: str) -> bool:
            """Off the end of its page, by newer ones. Not if an older one is still there."""
            if url not in gained or (on_page[url] and on_page[url][0] < date):
                return False
            return site in growing or self._lacks_pages or bool(date and gained[url] and gained[url][-1] > date)

        def was_pulled_up(site: str, url: str, date: str) -> bool:
            """Off the top of a later page, on to one that is down."""
            if not (self._lacks_pages and on_page[url] and on_site[site]):
                return False
            return on_page[url][-1] <= date < on_site[site][-1]

        def has_gone(review: Record) -> bool:
            site, url, date = review["site"], review["url"], review["date"] or ""
            aged_out = is_before(review["date"], self._since)
            if aged_out or review["key"] in replaced or (site, review["text"]) in still_shown:
                return False
            return not (was_pushed_off(site, url, date) or was_pulled_up(site, url, date))

        return edited, list(filter(has_gone, missing))


def _dates(reviews: list[Record], field: str) -> defaultdict[str, list[str]]:
    """Of each page's or site's reviews, oldest first."""
    dates: defaultdict[str, list[str]] = defaultdict(list)
    for review in sorted(reviews, key=lambda review: review["date"] or ""):
        dates[review[field]] += filter(None, [review["date"]])
    return dates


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
