"""Learning a hypernym's attribute words (the paper's section 3.1).

Pages are found by their titles (Figure 2), the words that they emphasise or decorate are candidates (Table 1), and
the candidates are ranked by site frequency: the number of sites that use them.

The paper had 10,000 pages a hypernym and we have dozens, where menus would win. So a word counts only if it is not a
link and a value follows it.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from saguru.extractors.attributes.findings import AttributeWord, WordCandidate
from saguru.extractors.attributes.induction import read_candidates, sound_pairs
from saguru.extractors.attributes.labels import canonical_attribute
from saguru.extractors.attributes.lexicon import Lexicon, shipped_words
from saguru.extractors.attributes.outline import Outline
from saguru.extractors.attributes.page import Page
from saguru.extractors.attributes.pairs import CLEAR, SOLID, Block
from saguru.extractors.base import Rejected, Subject
from saguru.extractors.document import Document
from saguru.extractors.text import fold, has_japanese, squash
from saguru.models.wordlists import words

__all__ = ["canonical_attribute", "rank_words", "shipped_words", "title_phrases", "word_candidates"]

# One site's word may be anything. It is kept only while too few words have two sites.
MIN_SITES = 2
ENOUGH_WORDS = 5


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
        page = Page(document, Subject(hypernym=subject.hypernym), Lexicon(subject.attributes))
        found: dict[str, WordCandidate] = {}
        for block in sorted(_labelled_blocks(page), key=lambda block: block.start):
            for pair in block.pairs:
                if squash(pair.label) not in found and (block.layout in CLEAR or _is_word(page, pair.label, block)):
                    word = pair.label.replace(" ", "") if has_japanese(pair.label) else pair.label
                    score = 1.0 if block.layout in CLEAR else 0.5
                    found[squash(word)] = WordCandidate(word=word, score=score, xpath=document.xpath(pair.element))
        if not found:
            raise Rejected("no labelled facts on the page")
        return list(found.values())


word_candidates = _WordCandidates()


def _labelled_blocks(page: Page) -> Iterator[Block]:
    """The blocks of the page's own matter, less labels that are inside a table's values, such as TEL in 所在地."""
    blocks = [block for block in (sound_pairs(page, one) for one in read_candidates(page)) if block.pairs]
    solid = (pair for block in blocks if block.layout in SOLID for pair in block.pairs)
    inside = {number for pair in solid if page.lexicon.knows(pair.label) for number in pair.lines}
    outline = Outline(page)
    for block in blocks:
        is_own_matter = page.region(block.pairs[0].element) in ("main", "side")
        if is_own_matter and not outline.leads_elsewhere(block.start):
            pairs = [pair for pair in block.pairs if block.layout in SOLID or pair.start not in inside]
            yield from [Block(pairs)] if pairs else []


def _is_word(page: Page, label: str, block: Block) -> bool:
    """Headings and bold words are attribute words only in company."""
    return page.lexicon.is_sure(label) or sum(page.lexicon.is_sure(pair.label) for pair in block.pairs) > 1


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
    lexicon = Lexicon(shipped_words(hypernym))
    ranked = sorted(sites, key=lambda key: (-len(sites[key]), not lexicon.is_own(key), not lexicon.knows(key), key))
    shared = sum(len(sites[key]) >= MIN_SITES for key in ranked)
    return [
        AttributeWord(
            word=max(sorted(spellings[key]), key=spellings[key].__getitem__),
            sites=len(sites[key]),
            score=round(len(sites[key]) / total, 3),
        )
        for key in (ranked[:shared] if shared >= ENOUGH_WORDS else ranked[: 2 * ENOUGH_WORDS])
    ]
