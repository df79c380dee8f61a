// Lists: a table for each seed, with a row for each entity and a column for each attribute.

const LIST_COLUMNS = 12;
const filledFields = (fields) => fields.filter((field) => field?.value != null);

function fieldCell(entity, name) {
  const valueIn = (fields) => fields.find((field) => field?.attribute === name);
  const field = valueIn(entity.attributes);
  const before = entity.previous?.attributes;
  const old = Array.isArray(before) && (valueIn(before)?.value ?? null);
  return el("td.text", field?.value,
    Array.isArray(before) && old !== (field?.value ?? null) && el("div.quiet", t("was"), " ", shown(old) || t("blank")),
    field?.conflicts?.length > 0 && el("div", badge(t("conflicts"), "warn"), " ", field.conflicts.join(" ≠ ")));
}

function entityTable(entities) {
  const [first] = entities;
  const names = tally(entities, (entity) => filledFields(entity.attributes).map((field) => field.attribute)).map(([name]) => name);
  const columns = names.slice(0, LIST_COLUMNS);
  const rest = (entity) => [
    ...filledFields(entity.attributes).filter((field) => !columns.includes(field.attribute)).map((field) => `${field.attribute}: ${field.value}`),
    clipped(shown(entity.text), LONG_TEXT),
  ].join("\n").trim();
  const hasRest = entities.some(rest);
  const line = (entity) => el("tr",
    el("td.text", el("b", entity.name), " ", changeBadge(entity)),
    columns.map((name) => fieldCell(entity, name)),
    hasRest && el("td.text.quiet", rest(entity)),
    el("td", entity.link && sourceLink({ url: entity.link })),
    el("td", sourceLink(entity, entity.name), entity.sources?.length > 0 && el("span.quiet", ` +${entity.sources.length}`)));
  const headings = [t("name"), ...columns, ...(hasRest ? [t("other")] : []), t("link"), t("source")];
  return el("article.card.stack.tight",
    el("div.row", el("h2", first.keyword || siteName(first)), el("span.quiet.end", t("{} row(s)", entities.length))),
    pagedTable(headings, entities, line));
}

SECTIONS.push({
  id: "lists",
  title: "Lists",
  noun: "{} list row(s)",
  kinds: { entity: (record) => isText(record.name) && Array.isArray(record.attributes) },
  facets: {},
  glance: (entities) => pairs(entities.slice(0, 6).map((entity) => [entity.name, shown(filledFields(entity.attributes)[0]?.value)])),
  draw: (entities) => paged(el("div.stack"), bySeed(entities), 10, entityTable),
});
