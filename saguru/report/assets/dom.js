// Small parts that every section draws with. Text only ever becomes text nodes.

/** el("p.quiet", props({title: "…"}), "text", child, [children]); false, null and undefined are left out. */
function el(name, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes.filter(Boolean));
  if (children[0] instanceof Properties) Object.assign(element, children.shift());
  for (const child of children.flat(Infinity)) {
    if (child !== false && child != null) element.append(child instanceof Node ? child : shown(child));
  }
  return element;
}

// Properties are marked, so that an object in a record can never pass for them.
class Properties {}
const props = (properties) => Object.assign(new Properties(), properties);

function styled(element, name, value) {
  element.style.setProperty(name, value);
  return element;
}

function shown(value) {
  if (value == null) return "";
  if (Array.isArray(value)) return value.map(shown).join(", ");
  return typeof value === "object" ? JSON.stringify(value) : String(value);
}

const dotted = (...parts) => parts.filter(Boolean).map(shown).join(" · ");
const badge = (text, tone = "") => el(`span.badge.${tone}`, text);
const button = (name, onclick, ...children) => el(`button.${name}`, props({ type: "button", onclick }), children);
const clipped = (text, length) => (text.length > length ? `${text.slice(0, length)}…` : text);

/** Label and value on one line each. */
function pairs(entries) {
  return el("dl.pairs", entries.map(([label, value]) => [el("dt.oneline", label), el("dd.oneline", value)]));
}

/** Marks an element that has more to draw, which printing does by calling unfold. */
function waits(element, unfold) {
  element.classList.add("waits");
  return Object.assign(element, { unfold });
}

/** For what takes the place of a pressed button, so that the keyboard goes on from there. */
function focusOn(element) {
  if (element.tabIndex < 0) element.tabIndex = -1;
  element.focus({ preventScroll: true });
}

/** Fills a container a page at a time: this is what keeps a long report quick. */
function paged(container, items, size, draw, place = (more) => more) {
  let done = 0;
  const more = button("more", () => focusOn(showNext(size)[0]));
  const holder = place(more);
  function showNext(count) {
    holder.remove();
    const drawn = items.slice(done, (done += count)).flatMap((item) => guarded(draw, item));
    container.append(...drawn);
    more.textContent = t("Show more ({} left)", items.length - done);
    waits(more, () => showNext(10 * size));
    if (done < items.length) container.append(holder);
    return drawn;
  }
  showNext(size);
  return container;
}

/** A table under one row of headings. */
function pagedTable(headings, items, line) {
  const body = paged(el("tbody"), items, 50, line, (more) => el("tr", el("td", props({ colSpan: headings.length }), more)));
  return el("div.sheet.scroll", props({ tabIndex: 0 }),
    el("table", el("thead", el("tr", headings.map((name) => el("th", props({ scope: "col" }), name)))), body));
}

/** A malformed record costs only its own card. */
function guarded(draw, item) {
  try {
    return draw(item);
  } catch (error) {
    console.warn(error);
    return el("p.notice", t("This is not in the expected shape:"), " ", clipped(shown(item), 600));
  }
}

/** Drawn only when opened, and printed only then. */
function extra(summary, draw, open = false) {
  const details = el("details", el("summary", summary));
  details.fill = () => details.children.length > 1 || details.append(draw());
  details.addEventListener("toggle", details.fill);
  if (open) details.fill();
  return Object.assign(details, { open });
}

/** Likewise, but always printed. */
function folded(summary, draw, open = false) {
  const details = extra(summary, draw, open);
  return waits(details, () => Object.assign(details, { open: true }).fill());
}

const LONG_TEXT = 200;

function passage(text) {
  const paragraph = el("p.text", text);
  if (text.length <= LONG_TEXT && text.split("\n").length <= 5) return paragraph;
  if (isSought(text.slice(LONG_TEXT / 2))) return paragraph;
  paragraph.classList.add("clamped");
  const toggle = button("link", () => {
    toggle.textContent = t(paragraph.classList.toggle("clamped") ? "Read all" : "Fold");
  }, t("Read all"));
  return el("div", paragraph, toggle);
}

/** A link to where a fact was found. Browsers scroll to the quoted words, if they are still on the page. */
function sourceLink(source, quote = "") {
  if (typeof source.url !== "string" || !source.url) return null;
  const title = dotted(source.url, source.xpath, source.fetched_at && t("fetched {}", shown(source.fetched_at)));
  const name = clipped(siteName(source), 48);
  if (!/^(https?|file):\/\//i.test(source.url)) return el("span.source.quiet", props({ title }), name);
  const words = shown(quote).match(/^[^\n。、！？]{2,80}(?=[\n。、！？]|$)/u)?.[0].toWellFormed();
  const fragment = words && !source.url.includes("#") ? `#:~:text=${encodeURIComponent(words).replaceAll("-", "%2D")}` : "";
  return el("a.source", props({ href: source.url + fragment, title, target: "_blank", rel: "noopener noreferrer" }), name);
}

/** A saved file that names no site goes by its file name. */
function siteName({ site, url }) {
  const name = shown(site || url);
  return name.startsWith("file:") ? decoded(name.split("/").pop()) : name;
}

function decoded(address) {
  try {
    return decodeURIComponent(address);
  } catch {
    return address;
  }
}

const CHANGES = ["new", "changed", "gone"];
const changeBadge = (record) => CHANGES.includes(record.change) && badge(t(record.change), record.change);

/** What a changed record was before: its value, or the fields that differ. */
function previously(record, describe = shown) {
  const { change, previous } = record;
  if (change !== "changed" || previous == null) return null;
  if (typeof previous !== "object") return el("span.previous", t("was"), " ", el("del", previous));
  return Object.entries(previous).filter(([field]) => field !== "key").map(([field, value]) =>
    el("span.previous", t("{} was", t(field)), " ", el("del", clipped(describe(value, field), 600) || t("blank"))));
}

/** The columns of the user's seed file, which stand before the keyword. */
function ownColumns(record) {
  const entries = Object.entries(record);
  const own = entries.slice(0, Math.max(0, entries.findIndex(([name]) => name === "keyword")));
  return dotted(...own.filter(([, value]) => shown(value)).map(([name, value]) => `${name} ${shown(value)}`));
}
