// Reviews, by polarity and aspect.

const POLARITIES = ["positive", "mixed", "neutral", "negative"];
const SHOWN_METERS = 8;
const toneOf = (polarity) => (POLARITIES.includes(polarity) ? polarity : "neutral");
const totalOf = (counts) => sum(POLARITIES.map((polarity) => counts[polarity] ?? 0));
const polarityCounts = (reviews) => Object.fromEntries(tally(reviews, (review) => review.polarity));
const polarityCount = (counts, polarity) => t("{} {}", counts[polarity], t(polarity));
const stars = (rating) => Number.isFinite(rating) && el("span.stars", `★ ${rating.toFixed(1)}`);

function polarityBar(counts, whole = totalOf(counts)) {
  const present = POLARITIES.filter((polarity) => counts[polarity]);
  const title = present.map((polarity) => polarityCount(counts, polarity)).join(", ");
  const parts = present.map((polarity) => styled(el(`span.${polarity}`), "flex", counts[polarity]));
  return styled(el("div.bar", props({ title, role: "img", ariaLabel: title }), parts), "width", `${(100 * totalOf(counts)) / whole}%`);
}

function polarityLegend(counts) {
  const present = POLARITIES.filter((polarity) => counts[polarity]);
  return el("div.row", present.map((polarity) => badge(polarityCount(counts, polarity), polarity)));
}

/** A bar for each name, given with its counts by polarity; the most spoken of come first, then the most faulted. */
function meters(entries, onChoose, nameOf, limit = SHOWN_METERS) {
  const top = entries.sort((a, b) => totalOf(b[1]) - totalOf(a[1]) || (b[1].negative ?? 0) - (a[1].negative ?? 0)).slice(0, limit);
  return el("div.meters", top.map(([name, counts]) => [
    onChoose ? button("oneline", () => onChoose(name), nameOf(name)) : el("span.oneline", nameOf(name)),
    polarityBar(counts, totalOf(top[0][1])),
    el("span.quiet", `+${number(counts.positive ?? 0)} −${number(counts.negative ?? 0)}`),
  ]));
}

function polaritiesBy(reviews, namesOf) {
  const table = new Map();
  for (const review of reviews) {
    for (const name of namesOf(review).filter(Boolean)) {
      if (!table.has(name)) table.set(name, {});
      const counts = table.get(name);
      counts[toneOf(review.polarity)] = (counts[toneOf(review.polarity)] ?? 0) + 1;
    }
  }
  return [...table];
}

/** By opinion. An older feed has none, and its aspects take their review's polarity. */
function aspectCounts(reviews) {
  const said = reviews.flatMap((review) => review.opinions ? opinionsOf(review) : review.aspects.map((aspect) => ({ ...review, aspect })));
  return polaritiesBy(said, (one) => [one.aspect]);
}

function opinionBadge({ target, polarity, words }) {
  return Object.assign(badge(`${polarity === "positive" ? "+" : "−"} ${shown(target)}`, toneOf(polarity)), { title: shown(words) });
}

function reviewCard(review) {
  return el("article.card.review",
    el("div.row", badge(t(review.polarity), toneOf(review.polarity)), stars(review.rating), changeBadge(review),
      el("strong", review.keyword), el("span.quiet.end", review.date)),
    passage(review.text),
    previously(review),
    el("div.row", review.opinions ? opinionsOf(review).map(opinionBadge) : review.aspects.map((aspect) => badge(t(aspect))),
      el("span.end", sourceLink(review, review.text))));
}

function reviewSummary(reviews, choose) {
  const counts = polarityCounts(reviews);
  const ratings = reviews.map((review) => review.rating).filter(Number.isFinite);
  const keywords = polaritiesBy(reviews, (review) => [review.keyword]);
  const aspects = aspectCounts(reviews);
  const panel = (title, ...content) => el("section.card.stack.tight", el("h3", t(title)), content);
  return el("div.grid",
    panel("Polarity", polarityBar(counts), polarityLegend(counts),
      ratings.length > 0 && el("p.quiet", stars(sum(ratings) / ratings.length), " ", t("from {} rating(s)", ratings.length))),
    aspects.length > 0 && panel("Aspects", meters(aspects, (name) => choose("Aspect", name), t)),
    keywords.length > 1 && panel("Most reviewed", meters(keywords, (name) => choose("Keyword", name), shown)));
}

function opinionSummary(reviews, choose) {
  const targets = targetsOf(reviews);
  const onChoose = (name) => choose("Target", name);
  const keywords = [...groupBy(reviews, (review) => review.keyword)].map(([keyword, own]) => [keyword, targetsOf(own)]);
  return targets.length > 0 && [
    el("section.card.halves", Object.keys(SIDES).map((side) => targetRanking(targets, side, onChoose))),
    targetsSideBySide(keywords, onChoose),
    targetsByMonth(targets, onChoose),
  ];
}

SECTIONS.push({
  id: "reviews",
  title: "Reviews",
  noun: "{} review(s)",
  kinds: { review: (record) => isText(record.text) && isText(record.polarity) && Array.isArray(record.aspects) },
  facets: {
    "Polarity": (review) => review.polarity,
    "Aspect": (review) => review.aspects,
    "Target": (review) => [...new Set(opinionsOf(review).map((one) => one.name))],
  },
  optionNames: { "Polarity": t, "Aspect": t },
  orders: {
    "Surest first": (review) => review.score,
    "Newest first": (review) => Date.parse(review.date),
    "Highest rating": (review) => review.rating,
    "Lowest rating": (review) => review.rating == null ? null : -review.rating,
  },
  alerts: [["Polarity", "negative", "bad", "{} negative review(s)"]],
  glance(reviews) {
    const counts = polarityCounts(reviews);
    return [polarityLegend(counts), meters(aspectCounts(reviews), null, t, 5)];
  },
  draw: (reviews, choose) => [reviewSummary(reviews, choose), opinionSummary(reviews, choose), paged(el("div.grid"), reviews, 30, reviewCard)],
});
