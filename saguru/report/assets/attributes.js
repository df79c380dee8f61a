// Attributes, seed by seed, and the attribute words of a hypernym.

function attributeValue(record) {
  const typed = record.normalized;
  const reading = typed?.value != null && (typed.unit ? `${number(typed.value)} ${shown(typed.unit)}` : shown(typed.value));
  const digits = (text) => fold(shown(text)).replace(/\D/g, "");
  return el("div.value",
    el("div.row",
      el("span.text", record.value),
      reading && !digits(record.value).includes(digits(typed.value)) && el("span.quiet", `= ${reading}`),
      changeBadge(record),
      previously(record)),
    el("span.row.sources", sourceLink(record, record.value)));
}

function attributeCard(records) {
  const [first] = records;
  const line = ([label, same]) => el("div", el("dt", label), paged(el("dd"), same, 10, attributeValue));
  const pages = new Set(records.map((record) => record.url)).size;
  return el("article.card.stack.tight",
    el("div.row", el("h2", first.keyword || siteName(first)), el("span.quiet", ownColumns(first)),
      el("span.quiet.end", t("{} from {}", t("{} value(s)", records.length), t("{} page(s)", pages)))),
    paged(el("dl.facts"), [...groupBy(records, (record) => record.attribute)], 30, line));
}

SECTIONS.push({
  id: "attributes",
  title: "Attributes",
  noun: "{} attribute(s)",
  kinds: { attribute: (record) => isText(record.attribute) && isText(record.value) },
  facets: { "Attribute": (record) => record.attribute },
  glance(records) {
    const seeds = bySeed(records);
    if (seeds.length === 1) return pairs(records.slice(0, 6).map((record) => [record.attribute, record.value]));
    return pairs(seeds.slice(0, 6).map((same) => [same[0].keyword || siteName(same[0]), same.slice(0, 8).map((each) => each.attribute).join(", ")]));
  },
  draw(records) {
    // Without a keyword, each page is about an entity of its own.
    const entities = groupBy(records, (record) => (record.keyword ? record.seed_id ?? record.keyword : record.url));
    return paged(el("div.stack"), [...entities.values()], 12, attributeCard);
  },
});

function wordMeters(words, limit) {
  const whole = most(words.map((word) => word.sites));
  return paged(el("div.meters"), words, limit, (word) => [
    el("span.oneline", word.word, " ", changeBadge(word)),
    styled(el("div.bar", styled(el("span.info"), "flex", 1)), "width", `${(100 * word.sites) / whole}%`),
    el("span.quiet", t("{} site(s)", word.sites)),
  ]);
}

SECTIONS.push({
  id: "words",
  title: "Attribute words",
  noun: "{} attribute word(s)",
  kinds: { attribute_word: (record) => isText(record.word) && Number.isFinite(record.sites) },
  facets: {},
  glance: (words) => wordMeters(words.slice(0, 6), 6),
  draw: (words) => paged(el("div.grid"), bySeed(words), 12, (same) =>
    el("article.card.stack.tight", el("h2", same[0].keyword || t("Attribute words")), wordMeters(same, 30))),
});
