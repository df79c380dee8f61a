"""What may be the product's name: headings, lines that repeat the title, and what the markup and the title say."""

from saguru.extractors.page.lines import HEADING_RANKS
from saguru.extractors.page.tidy import Element
from saguru.extractors.products.details import labelled
from saguru.extractors.products.shop_page import MAX_LINE, Candidate, ShopPage, holding, step
from saguru.extractors.text import single_spaced, squash
from saguru.extractors.values.shop_words import cue

MAX_NAMES = 300


def name_candidates(shop: ShopPage) -> list[Candidate]:
    page, head = shop.page, shop.document.tree[0]
    declared = {squash(one.value) for one in shop.declares("name")}
    title = page.about.title
    first_part, site = squash("".join(title[:1])), {squash(page.about.site_name), *map(squash, page.about.logos)}
    notices = squash("".join(page.about.notices)[:MAX_LINE])

    def candidate(text: str, element: Element, line: int | None, features: list[str]) -> Candidate:
        key, text = squash(text), text.strip(" |｜")
        wording = {
            "the markup's name": key in declared,
            "part of the title": key in shop.titles,
            "starts as the title does": len(key) > 3 and first_part and key[:12] == first_part[:12],
            "a large part of the title": key in shop.titles and 5 * len(key) > len(shop.titles),
            "the site's name": key in site or key in notices,
            "the title's last part": len(title) > 1 and key == squash(title[-1]),
            "the first line shown": line is not None and line <= bool(shop.document.title),
            "names a section": len(key) < 20 and (cue("details").search(key) or cue("related").search(key)),
        }
        return Candidate(
            text, key, element, line, [*features, *holding(wording), f"letters: {step(len(key), (3, 8, 90))}"]
        )

    found = [candidate(one.value, one.element, None, shop.source(one)) for one in shop.declares("name")[:3]]
    found += [candidate(part, head, None, ["read from the title"]) for part in title[:3]]
    for _, text, at in labelled(shop, "name"):
        found.append(candidate(text, shop.lines[at].block, at, ["labelled as the name", *_layout(shop, at)]))
    for line in shop.lines:
        if len(found) >= MAX_NAMES:
            break
        rank = HEADING_RANKS.get(line.box.tag)
        continues_heading = rank and line.number > line.box.start
        if continues_heading or len(line.text) > MAX_LINE or page.regions[line.number] == "unseen":
            continue
        text = " ".join(one.text for one in shop.lines[line.number : line.box.stop][:3]) if rank else line.text
        key, looks = squash(text), shop.around(line.runs[0][1])
        is_near_price = "a name" in looks and shop.amounts_in(line.number, line.number + 4)
        if key and (rank or key in declared or (len(key) > 3 and key[:30] in shop.titles) or is_near_price):
            features = [f"a heading of rank {min(rank, 3)}" if rank else "not a heading", *_layout(shop, line.number)]
            features += shop.looks(line.runs[0][1])
            found.append(candidate(text, line.block, line.number, features))
            # A subtitle, a code or a badge often shares the heading.
            longest = max((single_spaced(run) for run, _ in line.runs), key=len)
            if squash(longest) not in ("", key):
                found.append(candidate(longest, line.block, line.number, [*features, "only part of its line"]))
    return found


def _layout(shop: ShopPage, number: int) -> list[str]:
    return shop.place(number) + holding(
        {
            "an amount follows soon": shop.amounts_in(number + 1, number + 15),
            "one of many lines in its style": len(shop.page.lines_by_style[shop.page.styles[number]]) > 3,
        }
    )
