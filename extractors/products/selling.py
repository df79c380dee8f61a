"""What says that a page sells one product, as against a list of them, a table of fees or an article."""

import re

from saguru.extractors.products.shop_page import Candidate, ShopPage, holding, step
from saguru.extractors.text import fold
from saguru.extractors.values.shop_words import cue

_OF_A_PRODUCT = re.compile(r"/(?:products?|items?|goods|dp|p|itm|detail|shopdetail)[/_-][^/]|[?&](?:pid|product_id)=")


def page_features(shop: ShopPage) -> list[str]:
    short = [text for text in shop.page.folded if len(text) < 30]
    main = [text[:40] for text, region in zip(shop.page.folded, shop.page.regions, strict=True) if region == "main"]
    in_cards = sum(bool(shop.card_of(shop.lines[number].box)) for number in shop.priced)
    features = holding(
        {
            "declares one product": shop.products == 1,
            "declares a price": shop.declares("price"),
            "its Open Graph type is product": re.search("product$|item|book", shop.page.meta.get("og:type", "")),
            "its address is like a product's": _OF_A_PRODUCT.search(shop.url),
            "has a buy button outside cards": shop.own_buttons,
            "has a section of product details": any(map(cue("details").match, short)),
            "gives a size, a weight or the like": any(map(cue("specification").match, main)),
            "gives hours, an address or a phone": any(map(cue("place").match, main)),
            "can be sorted or filtered": any(map(cue("listing").search, short)),
            "its title names another kind of page": cue("company").search(fold("".join(shop.page.about.title[:1]))),
            "speaks of fees": sum(bool(cue("fee").search(text)) for text in short) > 1,
            "nearly all its amounts are in cards": in_cards > 0.9 * len(shop.priced),
        }
    )
    return [*features, f"amounts outside cards: {step(len(shop.priced) - in_cards, (0, 4, 12))}"]


def answer_features(ranked: dict[str, list[Candidate]]) -> list[str]:
    """Features of the likeliest answer for each fact."""
    features = []
    for fact, candidates in ranked.items():
        for best in candidates[:1]:
            features += holding({f"has a likely {fact}": best.score > 0.5, f"has a sure {fact}": best.score > 0.9})
            if fact in ("name", "price"):
                features += [f"its likeliest {fact}: {feature}" for feature in best.features]
            if fact == "name" and cue("company").search(fold(best.value)):
                features.append("its heading names another kind of page")
    return features
