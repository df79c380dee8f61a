// What reviews praise and complain of, counted by opinion. A target here has the shape that it has in a profile.

const SIDES = { positive: "Most praised", negative: "Most complained of" };
const SHOWN_TARGETS = 6;
const COMPARED_TARGETS = 12;
const COMPARED_KEYWORDS = 8;
const SHOWN_MONTHS = 12;
const opinionsOf = (review) => (Array.isArray(review.opinions) ? review.opinions : []);
const mentionsOf = (counts) => (counts.positive ?? 0) + (counts.negative ?? 0);

function targetsOf(reviews) {
  const opinions = reviews.flatMap((review) => opinionsOf(review).map((one) => ({ ...one, date: review.date, url: review.url })));
  const sides = (some) => Object.fromEntries(tally(some, (one) => one.polarity));
  return [...groupBy(opinions, (one) => one.name)].map(([name, some]) => ({
    name,
    ...sides(some),
    spellings: tally(some, (one) => one.target).map(([spelling]) => spelling),
    months: Object.fromEntries([...groupBy(some.filter((one) => isText(one.date)), (one) => one.date.slice(0, 7))].map(([month, its]) => [month, sides(its)])),
    quotations: some.sort((a, b) => b.score - a.score),
  }));
}

function targetRanking(targets, side, onChoose, limit = SHOWN_TARGETS) {
  const top = targets.filter((target) => target[side]).sort((a, b) => b[side] - a[side]).slice(0, limit);
  return top.length > 0 && el("div.stack.tight.targets", el("h3", t(SIDES[side])), top.map((target) => {
    const quotation = target.quotations.find((one) => one.polarity === side);
    const name = onChoose ? button("oneline", () => onChoose(target.name), target.name) : el("span.oneline", target.name);
    name.title = shown(target.spellings);
    return el("div",
      el("div.meters", name, polarityBar({ [side]: target[side] }, top[0][side]), el("span.quiet", number(target[side]))),
      quotation && el(`blockquote.quote.quiet.${side}`, clipped(quotation.sentence, 120), " ", sourceLink(quotation, quotation.sentence)));
  }));
}

/** The most judged targets down the side. Each column is a heading, and a map from a name to its counts. */
function targetTable(title, columns, onChoose) {
  const totals = new Map();
  for (const [name, counts] of columns.flatMap(([, own]) => [...own])) totals.set(name, (totals.get(name) ?? 0) + mentionsOf(counts));
  const names = [...totals].sort((a, b) => b[1] - a[1]).slice(0, COMPARED_TARGETS).map(([name]) => name);
  const whole = most(columns.flatMap(([, own]) => names.map((name) => mentionsOf(own.get(name) ?? {}))));
  const cell = ({ positive = 0, negative = 0 } = {}) => el("td", positive + negative > 0 &&
    [dotted(positive && `+${number(positive)}`, negative && `−${number(negative)}`), polarityBar({ positive, negative }, whole)]);
  return columns.length > 1 && names.length > 0 && el("section.card.stack.tight", el("h3", title), el("div.sheet.scroll.counts", props({ tabIndex: 0 }), el("table",
    el("thead", el("tr", el("th"), columns.map(([heading]) => el("th", heading)))),
    el("tbody", names.map((name) => el("tr",
      el("th", el("span", onChoose ? button("link", () => onChoose(name), name) : name)),
      columns.map(([, own]) => cell(own.get(name)))))))));
}

function targetsByMonth(targets, onChoose) {
  const dated = targets.flatMap((target) => Object.entries(target.months).map(([month, counts]) => [target.name, counts, month]));
  const months = [...groupBy(dated, ([, , month]) => month)].sort(([a], [b]) => a.localeCompare(b));
  const title = months.length > SHOWN_MONTHS ? t("By month, the last {} with opinions", SHOWN_MONTHS) : t("By month");
  return targetTable(title, months.slice(-SHOWN_MONTHS).map(([month, entries]) => [month, new Map(entries)]), onChoose);
}

/** Each entry is a keyword and its targets. */
function targetsSideBySide(entries, onChoose) {
  const size = ([, targets]) => sum(targets.map(mentionsOf));
  const judged = entries.filter(size).sort((a, b) => size(b) - size(a));
  const columns = judged.slice(0, COMPARED_KEYWORDS).map(([keyword, targets]) => [keyword, new Map(targets.map((one) => [one.name, one]))]);
  const title = judged.length > COMPARED_KEYWORDS ? t("Side by side, the {} most judged", COMPARED_KEYWORDS) : t("Side by side");
  return targetTable(title, columns, onChoose);
}
