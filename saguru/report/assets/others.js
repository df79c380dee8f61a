// Records of any other kind, and those whose shape is not their kind's, as plain tables.

const BOOKKEEPING = new Set(["kind", "seed_id", "seed_number", "site", "url", "xpath", "query", "rank", "fetched_at", "change", "previous"]);
const kindOf = (record) => shown(record.kind) || "item";

function plainTable([kind, records]) {
  const names = new Set();
  for (const record of records) {
    // Only saguru's own records have bookkeeping: a user's item may well have a field called rank.
    for (const name in record) if (record[name] !== "" && !("seed_id" in record && BOOKKEEPING.has(name))) names.add(name);
  }
  const line = (record) => el("tr",
    [...names].map((name) => el(typeof record[name] === "number" ? "td.number" : "td.text", shown(Object.hasOwn(record, name) ? record[name] : null))),
    el("td", sourceLink(record), " ", changeBadge(record), previously(record)));
  const nameOf = "seed_id" in records[0] ? t : shown;
  return el("article.card.stack.tight",
    el("div.row", el("h2", nameOf(kind)), el("span.quiet.end", t("{} record(s)", records.length))),
    pagedTable([...[...names].map((name) => nameOf(name)), t("source")], records, line));
}

const OTHERS = {
  id: "others",
  title: "Other records",
  noun: "{} other record(s)",
  kinds: {},
  facets: { "Kind": kindOf },
  glance: (records) => pairs(tally(records, kindOf).slice(0, 6).map(([kind, count]) => [kind, t("{} record(s)", count)])),
  draw: (records) => paged(el("div.stack"), [...groupBy(records, kindOf)], 10, plainTable),
};

// Apart from their kinds, so that they count in no total or rank.
const GONE = {
  ...OTHERS,
  id: "gone",
  title: "Gone",
  noun: "{} gone record(s)",
  optionNames: { "Kind": t },
  changeNoun: "{} record(s)",
  glance: (records) => pairs(records.slice(0, 6).map((record) =>
    [record.keyword || siteName(record), clipped(shown(record.name ?? record.text ?? record.title ?? record.value), 60)])),
};
SECTIONS.push(UNANSWERED, GONE, OTHERS);
