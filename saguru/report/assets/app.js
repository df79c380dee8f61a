// The frame: tabs, search, filters and the overview.

const COMMON_FACETS = { Change: (record) => record.change, Keyword: (record) => record.keyword, Site: (record) => record.site };
const MAX_OPTIONS = 200; // The search finds the rest.
const TYPING_PAUSE_MS = 120;

const main = document.querySelector("main");
const searchBox = document.getElementById("search");
let sections = [];
let warnings = [];

function sortIntoSections(records) {
  const homes = new Map(SECTIONS.flatMap((section) => Object.keys(section.kinds).map((kind) => [kind, section])));
  const homeOf = (record) => (homes.get(record.kind)?.kinds[record.kind](record) ? homes.get(record.kind) : OTHERS);
  const groups = groupBy(records, (record) => (record.change === "gone" ? GONE : homeOf(record)));
  return SECTIONS.filter((section) => groups.has(section)).map((section) => {
    const all = groups.get(section).sort((a, b) => a.seed_number - b.seed_number || 0); // Seeds finish in any order.
    section.prepare?.(all);
    const facets = { ...section.facets, ...COMMON_FACETS };
    return { count: (some) => some.length, alerts: [], orders: {}, ...section, facets, all, found: all, chosen: new Map() };
  });
}

/** The section's records that fit the search, and every filter but one. */
function filtered(section, except = null) {
  let records = section.found;
  for (const [facet, wanted] of section.chosen) {
    if (facet === except) continue;
    records = records.filter((record) => {
      const values = section.facets[facet](record);
      return Array.isArray(values) ? values.includes(wanted) : values === wanted;
    });
  }
  return records;
}

function ordered(section, records) {
  const valueOf = section.orders[section.order] ?? Object.values(section.orders)[0];
  if (!valueOf) return records;
  const valued = records.map((record) => [valueOf(record), record]).map(([value, record]) => [Number.isFinite(value) ? value : -Number.MAX_VALUE, record]);
  return valued.sort((a, b) => b[0] - a[0]).map(([, record]) => record);
}

function choose(section, facet, value) {
  if (value == null) section.chosen.delete(facet);
  else section.chosen.set(facet, value);
  render();
}

function menu(label, options, selected, onChoose) {
  const select = el("select", props({ ariaLabel: label }), options.map((option) => el("option", option)));
  select.selectedIndex = selected;
  select.onchange = () => {
    onChoose(select.selectedIndex);
    main.querySelector(`select[aria-label="${label}"]`)?.focus();
  };
  return select;
}

function facetMenu(section, facet) {
  const records = filtered(section, facet);
  const counts = tally(records, section.facets[facet]).slice(0, MAX_OPTIONS);
  const chosen = section.chosen.get(facet);
  if (chosen == null && counts.every(([, count]) => count === records.length)) return null;
  if (chosen != null && !counts.some(([value]) => value === chosen)) counts.push([chosen, filtered(section).length]);
  const options = counts.map(([value, count]) => `${clipped(facet === "Site" ? siteName({ site: value }) : shown(value), 40)} (${number(count)})`);
  const select = menu(facet, [`${facet}: all`, ...options], counts.findIndex(([value]) => value === chosen) + 1,
    (place) => choose(section, facet, counts[place - 1]?.[0]));
  select.classList.toggle("chosen", chosen != null);
  return select;
}

function orderMenu(section) {
  const names = Object.keys(section.orders);
  return names.length > 0 && menu("Order", names, Math.max(0, names.indexOf(section.order)), (place) => {
    section.order = names[place];
    render();
  });
}

function sectionView(section) {
  const records = ordered(section, filtered(section));
  const total = counted(section.count(section.all), section.noun);
  const clear = () => {
    section.chosen.clear();
    searchBox.value = "";
    runSearch();
  };
  const isNarrowed = section.chosen.size > 0 || words.length > 0;
  return [
    sections.length === 1 && alerts(),
    el("div.filters",
      el("p.quiet", props({ role: "status" }), isNarrowed ? [`${number(section.count(records))} of ${total} `, button("link", clear, "Show all")] : total),
      Object.keys(section.facets).map((facet) => facetMenu(section, facet)), orderMenu(section)),
    records.length
      ? guarded((some) => section.draw(some, (facet, value) => choose(section, facet, value), section.all), records)
      : el("p.empty", "Nothing here matches."),
  ];
}

/** What is new, or needs a person's look. Each leads to its records. */
function alerts() {
  const buttons = sections.flatMap((section) => {
    const noun = section.changeNoun ?? section.noun;
    const changes = CHANGES.map((change) => ["Change", change, change, (count) => counted(count, `${change} ${noun}`)]);
    return [...changes, ...section.alerts].map(([facet, value, tone, wording]) => {
      const count = filtered({ ...section, chosen: new Map([[facet, value]]) }).length;
      return count > 0 && button(`badge.${tone}`, () => {
        section.chosen = new Map([[facet, value]]);
        location.hash = section.id;
        render();
      }, wording(count));
    });
  }).filter(Boolean);
  return buttons.length > 0 && el("div.row.alerts", buttons);
}

function overview() {
  const tiles = sections.filter((section) => section.found.length).map((section) => {
    const count = section.count(section.found);
    const { keyword } = section.found[0];
    const isOneKeyword = section.found.every((record) => record.keyword === keyword);
    return el("section.card.tile",
      el("a.row", props({ href: `#${section.id}`, onclick: () => section.chosen.clear() }),
        el("span.figure", number(count)), el("h2", count === 1 ? section.noun : `${section.noun}s`),
        isOneKeyword && el("span.quiet", keyword)),
      guarded(section.glance, ordered(section, section.found)));
  });
  const nothing = sections.length ? "Nothing matches." : "There are no records.";
  return tiles.length ? [alerts(), el("div.grid", tiles)] : el("p.empty", nothing);
}

function render() {
  const current = sections.length === 1 ? sections[0] : sections.find((section) => `#${section.id}` === location.hash);
  const tab = (section, id, ...label) => el("a", props({ href: `#${id}`, ariaCurrent: section === current ? "page" : null }), label);
  const tabs = document.getElementById("tabs");
  tabs.replaceChildren(
    ...(sections.length === 1 ? [] : [tab(undefined, "overview", "Overview")]),
    ...sections.map((section) => tab(section, section.id, section.title, el("small", number(section.count(section.found))))));
  const view = [warnings.map((warning) => el("p.notice", warning)), current ? sectionView(current) : overview()];
  main.replaceChildren(...view.flat(Infinity).filter(Boolean));
  main.ariaBusy = "false";
  tabs.scrollLeft = tabs.querySelector("[aria-current]").offsetLeft - tabs.clientWidth / 3;
}

function highlight() {
  const ranges = [];
  const walker = document.createTreeWalker(main, NodeFilter.SHOW_TEXT);
  while (words.length && walker.nextNode()) {
    const node = walker.currentNode;
    const text = fold(node.data);
    if (text.length !== node.data.length) continue;
    for (const word of words) {
      for (let start = text.indexOf(word); start >= 0; start = text.indexOf(word, start + word.length)) {
        ranges.push(new StaticRange({ startContainer: node, startOffset: start, endContainer: node, endOffset: start + word.length }));
      }
    }
  }
  CSS.highlights?.set("found", ranges.reduce((all, range) => all.add(range), new Highlight()));
}

function runSearch() {
  words = fold(searchBox.value).split(/\s+/).filter(Boolean);
  for (const section of sections) section.found = words.length ? search(section.all, words) : section.all;
  render();
}

async function start() {
  document.getElementById("title").textContent = document.title;
  const last = document.querySelector("script.run");
  if (!last) throw new Error("the file is cut short");
  const [run, ...chunks] = await Promise.all([last, ...document.querySelectorAll("script.records")].map(unpack));
  const records = chunks.flat();
  const made = new Date(run.made).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  const feeds = run.feeds.length > 2 ? counted(run.feeds.length, "feed") : run.feeds.join(", ");
  document.getElementById("run").textContent = dotted(counted(records.length, "record"), feeds, made);
  warnings = run.warnings;
  sections = sortIntoSections(records);
  let pause;
  searchBox.oninput = () => {
    clearTimeout(pause);
    pause = setTimeout(runSearch, TYPING_PAUSE_MS);
  };
  addEventListener("hashchange", () => {
    render();
    scrollTo(0, 0);
  });
  new MutationObserver(highlight).observe(main, { childList: true, subtree: true });
  runSearch();
}

start().catch((error) => main.replaceChildren(el("p.notice.bad", `This report cannot be shown: ${error.message}.`)));
