// Profiles: what the sites agree and disagree on, and how each seed ranks by its reviews.

const RANK = Symbol("rank");
const SHOWN_FACTS = 10;
const SURE_MATCH = 0.5; // Below it, the seed's hints were not confirmed or a namesake fits as well.
const conflictsOf = (profile) => profile.attributes.filter((fact) => fact.values.length > 1);
const askedOf = (profile) => profile.attributes.filter((fact) => fact.requested);
const blanksOf = (profile) => askedOf(profile).filter((fact) => !fact.values.length);
const doubtfulOf = (profile) => askedOf(profile).filter((fact) => doubtOf(fact, profile));
const negativesOf = (profile) => profile.reviews.polarities.negative ?? 0;
const showsComplaints = () => view.chosen.get("State") === "complaints";
const STATE_TONES = { conflicts: "warn", ambiguous: "warn", ...OUTCOME_TONES };

function doubtOf({ values }, profile) {
  if (values.length !== 1) return values.length > 1 && t("conflicts");
  return profile.ambiguous ? t("ambiguous") : profile.score < SURE_MATCH && t("weak match");
}

function statesOf(profile) {
  const holds = {
    ambiguous: profile.ambiguous,
    conflicts: conflictsOf(profile).length,
    blanks: blanksOf(profile).length,
    doubtful: doubtfulOf(profile).length,
    complaints: negativesOf(profile),
  };
  return [profile.status, ...Object.keys(holds).filter((state) => holds[state])];
}

function askedCell(profile, name) {
  const fact = askedOf(profile).find((each) => each.attribute === name);
  if (!fact) return el("td");
  if (!fact.values.length) return el("td.blank.bad", t("blank"));
  const doubt = doubtOf(fact, profile);
  const values = fact.values.map(({ value }) => clipped(shown(value), LONG_TEXT)).join("\n≠ ");
  return el(doubt ? "td.text.doubtful.warn" : "td.text", values, doubt && [" ", badge(doubt, "warn")]);
}

/** Seeds by the attributes that were asked for, to see at a glance which rows need a look. */
function askedTable(profiles, choose) {
  const names = [...new Set(profiles.flatMap((profile) => askedOf(profile).map((fact) => fact.attribute)))];
  const line = (profile) => el("tr",
    el("th", props({ scope: "row" }), el("span", button("link", () => choose("Keyword", profile.keyword), profile.keyword),
      Object.hasOwn(OUTCOME_TONES, profile.status) && [" ", badge(t(profile.status), OUTCOME_TONES[profile.status])])),
    names.map((name) => askedCell(profile, name)));
  return names.length > 0 && el("section.card.stack.tight.asked", el("h3", t("Attributes asked for")), pagedTable([t("Keyword"), ...names], profiles, line));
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
      place > 0 && badge(t("conflicts"), "warn"),
      value.sites > 1 && badge(t("{} sites agree", value.sites), "good"),
      values.length > 1 && value.own_site && badge(t("own site"))),
    el("span.row.sources", sources));
}

function factLine(fact, before) {
  const old = before?.get(fact.attribute);
  const now = fact.values[0]?.value;
  return el(fact.values.length > 1 ? "div.conflict" : "div",
    el("dt", fact.attribute),
    el("dd", fact.values.length ? fact.values.map(valueLine) : el("span.quiet", t("not found")),
      before && old !== now && el("span.previous", old == null ? badge(t("new"), "new") : [t("was"), " ", el("del", old)])));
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
    parts.has(false) && folded(t("{} more fact(s)", parts.get(false).length), () => list(false)));
}

/** One of a polarity's passages, and the others behind it. A profile need not hold all that it counts. */
function profilePassages([polarity, [first, ...rest]], reviews) {
  const quote = (each) => el(`blockquote.quote.passage.${toneOf(polarity)}`, passage(each.text),
    el("div.row", stars(each.rating), el("span.quiet", dotted(t(polarity), each.date)), sourceLink(each, each.text)));
  const isWanted = isSought(rest.map((each) => each.text)) || (polarity === "negative" && showsComplaints());
  const count = reviews.polarities[polarity];
  const others = () => el("div.stack.tight", paged(el("div.stack.tight"), rest, 20, quote),
    count > rest.length + 1 && el("p.quiet", t("The profile quotes {} of these {}.", rest.length + 1, count)));
  return [quote(first), rest.length > 0 && folded(t("{} more {}", rest.length, t(polarity)), others, isWanted)];
}

function profileOpinions({ reviews, topics = [], previous }) {
  return reviews.count > 0 && el("div.stack.tight",
    el("div.row", el("h3", t("{} review(s)", reviews.count)), stars(reviews.rating), el("span.end", polarityLegend(reviews.polarities))),
    previous?.reviews && el("span.previous", t("was"), " ", t("{} review(s)", previous.reviews.count)),
    meters(Object.entries(reviews.aspects), null, t, 5),
    Object.keys(SIDES).map((side) => targetRanking(reviews.targets ?? [], side, null, 3)),
    topics.length > 0 && el("div.row", el("span.quiet", t("Talked about")), topics.map((topic) =>
      Object.assign(badge(topic.words.join(" · "), "info"), { title: shown(topic.sentence) }))),
    [...groupBy(reviews.passages, (each) => each.polarity)].map((group) => profilePassages(group, reviews)));
}

function namesakeList({ namesakes, ambiguous }) {
  const line = ({ address, phone, urls }) =>
    el("li.row", el("span", dotted(address, phone) || t("no address or phone")), urls.map((url) => sourceLink({ url })));
  return namesakes?.length > 0 &&
    folded(t("{} other(s) of this name, left out", namesakes.length), () => el("ul.tree", namesakes.map(line)), ambiguous);
}

function profileCard(profile) {
  const states = statesOf(profile).filter((state) => Object.hasOwn(STATE_TONES, state));
  const wording = (state) => (state === "conflicts" ? t("{} conflict(s)", conflictsOf(profile).length) : t(state));
  const halves = [profileFacts(profile), profileOpinions(profile)].filter(Boolean);
  return el("article.card.stack.tight",
    el("div.row",
      profile[RANK] && el("span.rank", props({ title: t("Rank by reviews") }), t("#{}", profile[RANK])),
      el("h2", profile.keyword),
      states.map((state) => badge(wording(state), STATE_TONES[state])), changeBadge(profile),
      el("span.quiet", dotted(...Object.values(profile.given ?? {}), ownColumns(profile))),
      profile.sites > 0 && el("span.quiet.end", props({ title: t("How sure it is that the pages are about this seed") }),
        dotted(t("{} site(s)", profile.sites), t("match {}%", Math.round(100 * profile.score))))),
    profile.note && (profile.status === "found"
      ? el(profile.ambiguous ? "p.notice" : "p.quiet", translated(profile.note))
      : reasonList(reasonsOf(profile.reasons, profile.note))),
    el(halves.length > 1 ? "div.split" : "div", halves),
    targetsByMonth(profile.reviews.targets ?? []) && folded(t("Opinions by month"), () => targetsByMonth(profile.reviews.targets)),
    namesakeList(profile));
}

function ranking(profiles, limit, onChoose) {
  const ranked = profiles.filter((profile) => profile[RANK]).sort((a, b) => a[RANK] - b[RANK]).slice(0, limit);
  const whole = most(ranked.map((profile) => profile.reviews.count));
  return ranked.length > 0 && el("div.meters", ranked.map((profile) => {
    const name = `${t("#{}", profile[RANK])} ${shown(profile.keyword)}`;
    return [
      onChoose ? button("oneline", () => onChoose(profile.keyword), name) : el("span.oneline", name),
      polarityBar(profile.reviews.polarities, whole),
      el("span.quiet", t("{} review(s)", profile.reviews.count), " ", stars(profile.reviews.rating)),
    ];
  }));
}

SECTIONS.push({
  id: "profiles",
  title: "Profiles",
  noun: "{} profile(s)",
  kinds: {
    profile: ({ attributes, reviews }) =>
      Array.isArray(attributes) && attributes.every((fact) => Array.isArray(fact?.values)) && Boolean(reviews?.polarities),
  },
  facets: {
    "State": statesOf,
    "Blank in": (profile) => blanksOf(profile).map((fact) => fact.attribute),
    "Doubtful in": (profile) => doubtfulOf(profile).map((fact) => fact.attribute),
  },
  optionNames: { "State": t },
  orders: {
    "Seed order": (profile) => -profile.seed_number,
    "Best reviews": (profile) => profile.reviews.score,
    "Most conflicts": (profile) => conflictsOf(profile).length,
    "Least sure": (profile) => -profile.score,
  },
  alerts: [
    ...OUTCOME_ALERTS,
    ["State", "blanks", "bad", "{} profile(s) with blanks"],
    ["State", "doubtful", "warn", "{} profile(s) with doubtful answers"],
    ["State", "conflicts", "warn", "{} profile(s) with conflicting values"],
    ["State", "ambiguous", "warn", "{} ambiguous name(s)"],
    ["State", "complaints", "bad", (some) => t("{} negative review(s) in {}", sum(some.map(negativesOf)), t("{} profile(s)", some.length))],
  ],
  prepare(profiles) {
    const scored = profiles.filter((profile) => profile.reviews.score != null).sort((a, b) => b.reviews.score - a.reviews.score);
    if (scored.length < 2) return;
    scored.forEach((profile, place) => {
      const above = scored[place - 1];
      profile[RANK] = above?.reviews.score === profile.reviews.score ? above[RANK] : place + 1;
    });
  },
  glance(profiles) {
    const first = profiles.toSorted((a, b) => (a[RANK] ?? Infinity) - (b[RANK] ?? Infinity) || 0).slice(0, 6);
    return pairs(first.map((profile) => {
      const facts = profile.attributes.filter((fact) => fact.values.length).length;
      const found = dotted(facts && t("{} fact(s)", facts), profile.reviews.count && t("{} review(s)", profile.reviews.count));
      return [profile.keyword, [found || t(profile.status), " ", stars(profile.reviews.rating)]];
    }));
  },
  draw(profiles, choose, all) {
    const isTabled = all.length > 1 && !view.chosen.has("Keyword") && !showsComplaints();
    const isRanked = profiles.filter((profile) => profile[RANK]).length > 1;
    return [
      isTabled && askedTable(profiles, choose),
      isRanked && el("section.card.stack.tight", el("h3", t("Ranked by reviews")), ranking(profiles, 5, (name) => choose("Keyword", name))),
      targetsSideBySide(profiles.map((profile) => [profile.keyword, profile.reviews.targets ?? []])),
      paged(el("div.stack"), profiles, 20, profileCard),
    ];
  },
});
