// Loading, searching and counting records.

/**
 * Each section adds itself here, in the order of the tabs. It has:
 *   id, title, noun   its address, its tab, and what a number of its records is called;
 *   kinds             for each kind of record that it shows, a test of the record's shape;
 *   facets            filters: a name, and a function from a record to its value or values;
 *   optionNames       optional: for a filter, a function from a value to its name;
 *   inOwnOrder        optional: the filters that list their values as they come, and not the commonest first;
 *   orders            optional: a name, and a function from a record to a number, highest first;
 *   prepare(all)      optional: run once;
 *   count(records), changeNoun   optional: where several records make one thing to count;
 *   alerts            optional: what the overview points out, as a facet, a value, a tone and a wording
 *                     (a label for the number of records, or a function of them);
 *   glance(records)   a few lines for the overview;
 *   draw(records, choose, all)   the section; choose(facet, value) sets a filter.
 */
const SECTIONS = [];
let view = { q: "" }; // as the address has it
let words = []; // in the search box, folded

async function unpack(element) {
  const text = atob(element.textContent);
  const bytes = new Uint8Array(text.length);
  for (let place = 0; place < text.length; place++) bytes[place] = text.charCodeAt(place);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (groups.has(key)) groups.get(key).push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** Each value with how many items have it. */
function countsOf(items, valuesOf) {
  const counts = new Map();
  const count = (value) => value && counts.set(value, (counts.get(value) ?? 0) + 1);
  for (const item of items) {
    const values = valuesOf(item);
    if (Array.isArray(values)) values.forEach(count);
    else count(values);
  }
  return [...counts];
}

const tally = (items, valuesOf) => countsOf(items, valuesOf).sort((a, b) => b[1] - a[1]);
const sum = (numbers) => numbers.reduce((total, each) => total + each, 0);
const most = (numbers) => numbers.reduce((best, each) => Math.max(best, each), 0);
const isText = (value) => typeof value === "string";
const bySeed = (records) => [...groupBy(records, (record) => record.seed_id ?? record.keyword).values()];

/** One width, one case and one kana, so that ｶﾌｪ finds カフェ and かふぇ. */
function fold(text) {
  return text.normalize("NFKC").toLowerCase().replace(/[ァ-ヶ]/g, (kana) => String.fromCharCode(kana.charCodeAt(0) - 0x60));
}

/** Without the spacing of print: 北 海 道 is 北海道. An English word keeps its spaces. */
const tight = (text) => text.replace(/(?<=[、-鿿！-ﾟ])[ \u3000]{1,40}(?![A-Za-z]{2})|(?<![A-Za-z]{2})[ \u3000]{1,40}(?=[、-鿿！-ﾟ])/g, "");

const UNSEARCHED = new Set([
  "kind", "seed_id", "seed_number", "xpath", "fetched_at", "query", "rank", "score", "url", "urls", "image", "type", "svg", "origin",
]);
const SEARCH_TEXT = Symbol("search text");
const foldedTexts = new Map(); // A table's labels come again in every cell.

function searchText(value, name = "") {
  if (value == null || typeof value === "boolean") return "";
  if (typeof value === "number") return `${value}\n`;
  if (isText(value)) {
    if (!foldedTexts.has(value)) foldedTexts.set(value, `${fold(name === "site" ? siteName({ site: value }) : tight(value))}\n`);
    return foldedTexts.get(value);
  }
  let text = "";
  for (const field in value) if (!UNSEARCHED.has(field)) text += searchText(value[field], field);
  return text;
}

/** Whether a word of the search is in it. Such a part is not left folded away. */
const isSought = (value) => words.some((word) => searchText(value).includes(word));

/** The records that hold every word. A number may be typed as it is shown, with commas. */
function search(records, words) {
  const spellings = words.map((word) => (/^-?[\d,.]+$/.test(word) ? [word, word.replaceAll(",", "") || word] : [word]));
  return records.filter((record) => {
    const text = (record[SEARCH_TEXT] ??= searchText(record));
    return spellings.every((either) => either.some((word) => text.includes(word)));
  });
}
