"""Learning a hypernym's attribute words (the paper's section 3.1).

Pages are found by their titles (Figure 2), the words that they emphasise or decorate are candidates (Table 1), and
the candidates are ranked by site frequency: the number of sites that use them.

The paper had 10,000 pages a hypernym and we have dozens, where menus would win. So a word counts only if it and what
follows it read like a labelled fact.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable

from saguru.extractors.attributes import scorer
from saguru.extractors.attributes.choose import all_candidates, cut_values, decode, weigh_wording
from saguru.extractors.attributes.extents import Extents
from saguru.extractors.attributes.findings import AttributeWord, WordCandidate
from saguru.extractors.attributes.labels import familiarity, meaning, shipped_words
from saguru.extractors.attributes.question import Question
from saguru.extractors.base import Rejected, Subject
from saguru.extractors.document import Document
from saguru.extractors.text import fold, has_japanese, squash
from saguru.models.linear import probability
from saguru.models.wordlists import words

__all__ = ["rank_words", "shipped_words", "title_phrases", "word_candidates"]

# One site's word may be anything. It is kept only while too few words have two sites.
MIN_SITES = 2
ENOUGH_WORDS = 5
MIN_WORDING = -1.5  # in log-odds; low, since the other sites decide


def title_phrases(hypernym: str) -> list[str]:
    """Phrases to look for in titles, the likeliest first.

    >>> title_phrases("宿")[:2], title_phrases("hotel")[-2:]
    (['宿のカタログ', '宿のガイド'], ['about hotel', 'hotel'])
    """
    endings = [word for word in words("attributes/title_phrases") if has_japanese(word) == has_japanese(hypernym)]
    if not has_japanese(hypernym):
        return [*(f"{hypernym} {ending}" for ending in endings), f"about {hypernym}", hypernym]
    joined = [f"{hypernym}{particle}{ending}" for particle in ("の", "") for ending in endings]
    return [*joined, f"{hypernym}について", hypernym]


class _WordCandidates:
    """The extractor of one page's candidates."""

    def relevant(self, document: Document, subject: Subject) -> bool:
        return fold(subject.hypernym) in fold(document.text)

    def extract(self, document: Document, subject: Subject) -> list[WordCandidate]:
        question, model = Question(document, Subject(attributes=subject.attributes)), scorer.shipped()
        candidates = all_candidates(question)
        weigh_wording(question, candidates, model.wording)
        likely = [
            one
            for one in candidates
            if one.wording > MIN_WORDING and question.page.regions[one.line] in ("main", "side")
        ]
        cut_values(Extents(question, candidates), likely, model.extents)
        for one in likely:
            one.score = probability(one.wording)
        found = [
            WordCandidate(
                word=one.label.replace(" ", "") if has_japanese(one.label) else one.label,
                score=round(one.score, 2),
                xpath=question.place_of(one),
            )
            for one in decode(likely, 0, 0)
        ]
        if not found:
            raise Rejected("no labelled facts on the page")
        return found


word_candidates = _WordCandidates()


def rank_words(candidates: Iterable[tuple[str, str]], hypernym: str) -> list[AttributeWord]:
    """Rank (site, word) pairs by site frequency. A word keeps its commonest spelling.

    >>> [(one.word, one.sites) for one in rank_words([("a", "泉質"), ("b", "泉質"), ("b", "効能"), ("b", "宿")], "宿")]
    [('泉質', 2), ('効能', 1)]
    """
    sites: dict[str, set[str]] = defaultdict(set)
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    for site, word in candidates:
        if squash(word) not in ("", squash(hypernym)):
            sites[squash(word)].add(site)
            spellings[squash(word)][word] += 1
    total = len(set().union(*sites.values()))
    own = set(map(meaning, shipped_words(hypernym)))
    ranked = sorted(sites, key=lambda key: (-len(sites[key]), meaning(key) not in own, -familiarity(key), key))
    shared = sum(len(sites[key]) >= MIN_SITES for key in ranked)
    return [
        AttributeWord(
            word=max(sorted(spellings[key]), key=spellings[key].__getitem__),
            sites=len(sites[key]),
            score=round(len(sites[key]) / total, 3),
        )
        for key in (ranked[:shared] if shared >= ENOUGH_WORDS else ranked[: 2 * ENOUGH_WORDS])
    ]
