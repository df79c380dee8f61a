// Profiles: what the sites agree and disagree on, and how each seed ranks by its reviews.

const RANK = Symbol("rank");
const SHOWN_FACTS = 10;
const conflictsOf = (profile) => profile.attributes.filter((fact) => fact.values.length > 1);
const STATES = { conflicts: "warn", ambiguous: "warn", failed: "bad", empty: "neutral" };

function statesOf(profile) {
  return [profile.status, profile.ambiguous && "ambiguous", conflictsOf(profile).length > 0 && "conflicts"];
}

function valueLine(value, place, values) {
  const sources = [...groupBy(value.sources, (source) => source.url).values()].map(([source]) => {
    const link = sourceLink(source, source.value);
    if (link) link.title = `${shown(source.attribute)}: ${shown(source.value)}\n${link.title}`;
    return link;
  });
  return el("div.value",
    el("div.row",
      el("span.text", value.value),
      place > 0 && badge("conflicts", "warn"),
      value.sites > 1 && badge(`${value.sites} sites agree`, "good"),
      values.length > 1 && value.own_site && badge("own site")),
    el("span.row.sources", sources));
}

function factLine(fact, before) {
  const old = before?.get(fact.attribute);
  const now = fact.values[0]?.value;
  return el(fact.values.length > 1 ? "div.conflict" : "div",
    el("dt", fact.attribute),
    el("dd", fact.values.length ? fact.values.map(valueLine) : el("span.quiet", "not found"),
      before && old !== now && el("span.previous", old == null ? badge("new", "new") : ["was ", el("del", old)])));
}

/** Conflicts and changes are never among the facts that wait behind the button. */
function profileFacts(profile) {
  const earlier = profile.previous?.attributes;
  const before = earlier && new Map(earlier.map((fact) => [fact.attribute, fact.values[0]?.value]));
  const names = new Set(profile.attributes.map((fact) => fact.attribute));
  const gone = (earlier ?? []).filter((fact) => !names.has(fact.attribute)).map((fact) => ({ ...fact, values: [] }));
  const isNews = (fact) => fact.values.length > 1 || (before && before.get(fact.attribute) !== fact.values[0]?.value);
  const all = [...profile.attributes, ...gone];
  const parts = groupBy(all.entries(), ([place, fact]) => Boolean(place < SHOWN_FACTS || fact.requested || isNews(fact) || isSought(fact)));
  const list = (part) => el("dl.facts", parts.get(part)?.map(([, fact]) => factLine(fact, before)));
  return (before || all.some((fact) => fact.values.length)) && el("div", list(true),
    parts.has(false) && folded(counted(parts.get(false).length, "more fact"), () => list(false)));
}

function profileOpinions({ reviews, topics = [], previous }) {
  const quote = (each) => el(`blockquote.quote.${toneOf(each.polarity)}`, passage(each.text),
    el("div.row", stars(each.rating), el("span.quiet", dotted(each.polarity, each.date)), sourceLink(each, each.text)));
  const typical = new Set([...groupBy(reviews.passages, (each) => each.polarity === "positive").values()].map(([first]) => first));
  const rest = reviews.passages.filter((each) => !typical.has(each));
  return reviews.count > 0 && el("div.stack.tight",
    el("div.row", el("h3", counted(reviews.count, "review")), stars(reviews.rating), el("span.end", polarityLegend(reviews.polarities))),
    previous?.reviews && el("span.previous", `was ${counted(previous.reviews.count, "review")}`),
    meters(Object.entries(reviews.aspects), null, 5),
    Object.keys(SIDES).map((side) => targetRanking(reviews.targets ?? [], side, null, 3)),
    topics.length > 0 && el("div.row", el("span.quiet", "Talked about"), topics.map((topic) =>
      Object.assign(badge(topic.words.join(" · "), "info"), { title: shown(topic.sentence) }))),
    [...typical].map(quote),
    rest.length > 0 && folded(counted(rest.length, "more passage"), () => el("div.stack.tight", rest.map(quote)), isSought(rest.map((each) => each.text))));
}

function namesakeList({ namesakes, ambiguous }) {
  const line = ({ address, phone, urls }) =>
    el("li.row", el("span", dotted(address, phone) || "no address or phone"), urls.map((url) => sourceLink({ url })));
  return namesakes?.length > 0 &&
    folded(`${counted(namesakes.length, "other")} of this name, left out`, () => el("ul.tree", namesakes.map(line)), ambiguous);
}

function profileCard(profile) {
  const states = statesOf(profile).filter((state) => Object.hasOwn(STATES, state));
  const wording = (state) => (state === "conflicts" ? counted(conflictsOf(profile).length, "conflict") : state);
  const halves = [profileFacts(profile), profileOpinions(profile)].filter(Boolean);
  const isTroubled = profile.ambiguous || profile.status === "failed";
  return el("article.card.stack.tight",
    el("div.row",
      profile[RANK] && el("span.rank", props({ title: "Rank by reviews" }), `#${profile[RANK]}`),
      el("h2", profile.keyword),
      states.map((state) => badge(wording(state), STATES[state])), changeBadge(profile),
      el("span.quiet", dotted(...Object.values(profile.given ?? {}), ownColumns(profile))),
      profile.sites > 0 && el("span.quiet.end", props({ title: "How sure it is that the pages are about this seed" }),
        dotted(counted(profile.sites, "site"), `match ${Math.round(100 * profile.score)}%`))),
    profile.note && el(isTroubled ? "p.notice" : "p.quiet", profile.note),
    el(halves.length > 1 ? "div.split" : "div", halves),
    targetsByMonth(profile.reviews.targets ?? []) && folded("Opinions by month", () => targetsByMonth(profile.reviews.targets)),
    namesakeList(profile));
}

function ranking(profiles, limit, onChoose) {
  const ranked = profiles.filter((profile) => profile[RANK]).sort((a, b) => a[RANK] - b[RANK]).slice(0, limit);
  const whole = most(ranked.map((profile) => profile.reviews.count));
  return ranked.length > 0 && el("div.meters", ranked.map((profile) => {
    const name = `#${profile[RANK]} ${shown(profile.keyword)}`;
    return [
      onChoose ? button("oneline", () => onChoose(profile.keyword), name) : el("span.oneline", name),
      polarityBar(profile.reviews.polarities, whole),
      el("span.quiet", counted(profile.reviews.count, "review"), " ", stars(profile.reviews.rating)),
    ];
  }));
}

SECTIONS.push({
  id: "profiles",
  title: "Profiles",
  noun: "profile",
  kinds: {
    profile: ({ attributes, reviews }) =>
      Array.isArray(attributes) && attributes.every((fact) => Array.isArray(fact?.values)) && Boolean(reviews?.polarities),
  },
  facets: { State: statesOf },
  orders: {
    "Seed order": (profile) => -profile.seed_number,
    "Best reviews": (profile) => profile.reviews.score,
    "Most conflicts": (profile) => conflictsOf(profile).length,
    "Least sure": (profile) => -profile.score,
  },
  alerts: [
    ["State", "failed", "bad", (count) => `${counted(count, "seed")} failed`],
    ["State", "conflicts", "warn", (count) => `${counted(count, "profile")} with conflicting values`],
    ["State", "ambiguous", "warn", (count) => counted(count, "ambiguous name")],
    ["State", "empty", "neutral", (count) => `${counted(count, "seed")} with nothing found`],
  ],
  prepare(profiles) {
    const scored = profiles.filter((profile) => profile.reviews.score != null).sort((a, b) => b.reviews.score - a.reviews.score);
    scored.forEach((profile, place) => {
      const above = scored[place - 1];
      profile[RANK] = above?.reviews.score === profile.reviews.score ? above[RANK] : place + 1;
    });
  },
  glance(profiles) {
    const first = profiles.toSorted((a, b) => (a[RANK] ?? Infinity) - (b[RANK] ?? Infinity) || 0).slice(0, 6);
    return pairs(first.map((profile) => {
      const facts = profile.attributes.filter((fact) => fact.values.length).length;
      const found = dotted(facts && counted(facts, "fact"), profile.reviews.count && counted(profile.reviews.count, "review"));
      return [profile.keyword, [found || profile.status, " ", stars(profile.reviews.rating)]];
    }));
  },
  draw(profiles, choose) {
    const isRanked = profiles.filter((profile) => profile[RANK]).length > 1;
    return [
      isRanked && el("section.card.stack.tight", el("h3", "Ranked by reviews"), ranking(profiles, 5, (name) => choose("Keyword", name))),
      targetsSideBySide(profiles.map((profile) => [profile.keyword, profile.reviews.targets ?? []])),
      paged(el("div.stack"), profiles, 20, profileCard),
    ];
  },
});
