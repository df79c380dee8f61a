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

const NUMBER = new Intl.NumberFormat("en", { maximumSignificantDigits: 15 });
const number = (value) => NUMBER.format(value);
const counted = (count, noun, plural = `${noun}s`) => `${number(count)} ${count === 1 ? noun : plural}`;
const dotted = (...parts) => parts.filter(Boolean).map(shown).join(" · ");
const badge = (text, tone = "") => el(`span.badge.${tone}`, text);
const button = (name, onclick, ...children) => el(`button.${name}`, props({ type: "button", onclick }), children);
const clipped = (text, length) => (text.length > length ? `${text.slice(0, length)}…` : text);

/** Label and value on one line each. */
function pairs(entries) {
  return el("dl.pairs", entries.map(([label, value]) => [el("dt.oneline", label), el("dd.oneline", value)]));
}

/** Fills a container a page at a time: this is what keeps a long report quick. */
function paged(container, items, size, draw, place = (more) => more) {
  let done = 0;
  const more = button("more", () => showNext());
  const holder = place(more);
  function showNext() {
    holder.remove();
    for (const item of items.slice(done, done + size)) container.append(...[guarded(draw, item)].flat());
    done += size;
    more.textContent = `Show more (${number(items.length - done)} left)`;
    if (done < items.length) container.append(holder);
  }
  showNext();
  return container;
}

/** A malformed record costs only its own card. */
function guarded(draw, item) {
  try {
    return draw(item);
  } catch (error) {
    console.warn(error);
    return el("p.notice", "This is not in the expected shape: ", clipped(shown(item), 600));
  }
}

/** Drawn only when opened. */
function folded(summary, draw, open = false) {
  const details = el("details", props({ open }), el("summary", summary), open && draw());
  if (!open) details.addEventListener("toggle", () => details.append(draw()), { once: true });
  return details;
}

const LONG_TEXT = 200;

function passage(text) {
  const paragraph = el("p.text", text);
  if (text.length <= LONG_TEXT && text.split("\n").length <= 5) return paragraph;
  if (isSought(text.slice(LONG_TEXT / 2))) return paragraph;
  paragraph.classList.add("clamped");
  const toggle = button("link", () => {
    toggle.textContent = paragraph.classList.toggle("clamped") ? "Read all" : "Fold";
  }, "Read all");
  return el("div", paragraph, toggle);
}

/** A link to where a fact was found. Browsers scroll to the quoted words, if they are still on the page. */
function sourceLink(source, quote = "") {
  if (typeof source.url !== "string" || !source.url) return null;
  const title = dotted(source.url, source.xpath, source.fetched_at && `fetched ${shown(source.fetched_at)}`);
  const name = clipped(siteName(source), 48);
  if (!/^(https?|file):\/\//i.test(source.url)) return el("span.source.quiet", props({ title }), name);
  const words = shown(quote).match(/^[^\n。、！？]{2,80}(?=[\n。、！？]|$)/u)?.[0].toWellFormed();
  const fragment = words && !source.url.includes("#") ? `#:~:text=${encodeURIComponent(words).replaceAll("-", "%2D")}` : "";
  return el("a.source", props({ href: source.url + fragment, title, target: "_blank", rel: "noopener noreferrer" }), name);
}

/** A saved file that names no site goes by its file name. */
function siteName({ site, url }) {
  const name = shown(site || url);
  if (!name.startsWith("file:")) return name;
  try {
    return decodeURIComponent(name.split("/").pop());
  } catch {
    return name;
  }
}

const CHANGES = ["new", "changed", "gone"];
const changeBadge = (record) => CHANGES.includes(record.change) && badge(record.change, record.change);

/** What a changed record was before: its value, or the fields that differ. */
function previously(record, describe = shown) {
  const { change, previous } = record;
  if (change !== "changed" || previous == null) return null;
  if (typeof previous !== "object") return el("span.previous", "was ", el("del", previous));
  return Object.entries(previous).filter(([field]) => field !== "key").map(([field, value]) =>
    el("span.previous", `${field} was `, el("del", clipped(describe(value, field), 600) || "empty")));
}

/** The columns of the user's seed file, which stand before the keyword. */
function ownColumns(record) {
  const entries = Object.entries(record);
  const own = entries.slice(0, Math.max(0, entries.findIndex(([name]) => name === "keyword")));
  return dotted(...own.filter(([, value]) => shown(value)).map(([name, value]) => `${name} ${shown(value)}`));
}
