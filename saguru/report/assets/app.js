// The frame: tabs, search, filters and the overview.

const COMMON_FACETS = { "Change": (record) => record.change, "Keyword": (record) => record.keyword, "Site": (record) => record.site };
const OPTION_NAMES = { "Change": t, "Site": (site) => siteName({ site }) };
const MAX_OPTIONS = 200; // The search finds the rest.
const TYPING_PAUSE_MS = 120;
const PRINTED_ELEMENTS = 100_000; // Browsers stall on much more.
const UNFOLDED_AT_ONCE = 20;

const main = document.querySelector("main");
const searchBox = document.getElementById("search");
const tabs = document.getElementById("tabs");
let sections = [];
let run;

function sortIntoSections(records) {
  const homes = new Map(SECTIONS.flatMap((section) => Object.keys(section.kinds).map((kind) => [kind, section])));
  const homeOf = (record) => (homes.get(record.kind)?.kinds[record.kind](record) ? homes.get(record.kind) : OTHERS);
  const groups = groupBy(records, (record) => (record.change === "gone" ? GONE : homeOf(record)));
  if (run.unanswered.length) groups.set(UNANSWERED, run.unanswered);
  return SECTIONS.filter((section) => groups.has(section)).map((section) => {
    const all = groups.get(section).sort((a, b) => a.seed_number - b.seed_number || 0); // Seeds finish in any order.
    section.prepare?.(all);
    const facets = { ...section.facets, ...COMMON_FACETS };
    const optionNames = { ...section.optionNames, ...OPTION_NAMES };
    return { count: (some) => some.length, alerts: [], orders: {}, inOwnOrder: [], ...section, facets, optionNames, all, found: all };
  });
}

/** The section's records that fit the search, and every filter but one. */
function filtered(section, chosen, except = null) {
  let records = section.found;
  for (const [facet, wanted] of chosen) {
    if (facet === except) continue;
    const fits = (value) => Boolean(value) && shown(value) === wanted;
    records = records.filter((record) => {
      const values = section.facets[facet](record);
      return Array.isArray(values) ? values.some(fits) : fits(values);
    });
  }
  return records;
}

function ordered(section, records) {
  const valueOf = section.orders[view.order] ?? Object.values(section.orders)[0];
  if (!valueOf) return records;
  const valued = records.map((record) => [valueOf(record), record]).map(([value, record]) => [Number.isFinite(value) ? value : -Number.MAX_VALUE, record]);
  return valued.sort((a, b) => b[0] - a[0]).map(([, record]) => record);
}

/** Changes the view by way of the address. */
function go(changes, step = "pushState") {
  const address = addressOf({ ...view, ...changes });
  if (address !== addressOf(view)) history[step](null, "", address);
  show();
}

function choose(facet, value) {
  const chosen = new Map(view.chosen);
  go({ chosen: chosen.set(facet, shown(value)) });
}

function menu(name, options, selected, onChoose) {
  const select = el("select", props({ name, ariaLabel: t(name) }), options.map((option) => el("option", option)));
  select.selectedIndex = selected;
  select.onchange = () => onChoose(select.selectedIndex);
  return select;
}

function facetMenu(section, facet) {
  const records = filtered(section, view.chosen, facet);
  const counts = (section.inOwnOrder.includes(facet) ? countsOf : tally)(records, section.facets[facet]).slice(0, MAX_OPTIONS);
  const chosen = view.chosen.get(facet);
  const isChosen = ([value]) => shown(value) === chosen;
  if (chosen == null && counts.every(([, count]) => count === records.length)) return null;
  if (chosen != null && !counts.some(isChosen)) counts.push([chosen, filtered(section, view.chosen).length]);
  const nameOf = section.optionNames[facet] ?? shown;
  const options = counts.map(([value, count]) => `${clipped(nameOf(shown(value)), 40)} (${number(count)})`);
  const select = menu(facet, [t("{}: all", t(facet)), ...options], counts.findIndex(isChosen) + 1, (place) => choose(facet, counts[place - 1]?.[0]));
  return chosen == null ? select : el("label.chosen", t(facet), select);
}

function orderMenu(section) {
  const names = Object.keys(section.orders);
  return names.length > 0 && menu("Order", names.map((name) => t(name)), Math.max(0, names.indexOf(view.order)), (place) => go({ order: names[place] }));
}

function sectionView(section) {
  const records = ordered(section, filtered(section, view.chosen));
  const total = t(section.noun, section.count(section.all));
  const isNarrowed = view.chosen.size > 0 || words.length > 0;
  return [
    sections.length === 1 && alerts(),
    el("div.filters",
      el("p.quiet", props({ role: "status", tabIndex: -1 }),
        isNarrowed ? [t("{} of {}", section.count(records), total), " ", button("link", () => go({ q: "", chosen: [] }), t("Show all"))] : total),
      Object.keys(section.facets).map((facet) => facetMenu(section, facet)), orderMenu(section)),
    records.length ? guarded((some) => section.draw(some, choose, section.all), records) : el("p.empty", t("Nothing here matches.")),
  ];
}

/** A section's noun without its number. */
const bareNoun = (noun, count) => t(noun, count).replace(number(count), "").trim();

/** What is new, or needs a person's look. Each leads to its records. */
function alerts() {
  const buttons = sections.flatMap((section) => {
    const noun = section.changeNoun ?? section.noun;
    const changes = Object.entries({ new: "{} new {}", changed: "{} changed {}", gone: "{} gone {}" }).map(([change, wording]) =>
      ["Change", change, change, (records) => t(wording, records.length, bareNoun(noun, records.length))]);
    return [...changes, ...section.alerts].map(([facet, value, tone, wording]) => {
      const chosen = [[facet, value]];
      const records = filtered(section, chosen);
      const open = () => {
        go({ tab: section.id, order: null, chosen });
        scrollTo(0, 0);
      };
      const label = () => (isText(wording) ? t(wording, records.length) : wording(records));
      return records.length > 0 && Object.assign(button(`badge.${tone}`, open, label()), { name: `${section.id} ${value}` });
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
      el("a.row", props({ href: addressOf({ tab: section.id, q: view.q }) }),
        el("span.figure", number(count)), el("h2", bareNoun(section.noun, count)),
        isOneKeyword && el("span.quiet", keyword)),
      guarded(section.glance, ordered(section, section.found)));
  });
  const nothing = sections.length ? "Nothing matches." : "There are no records.";
  return tiles.length ? [alerts(), el("div.grid", tiles)] : el("p.empty", t(nothing));
}

const currentSection = () => (sections.length === 1 ? sections[0] : sections.find((section) => section.id === view.tab));

/** The links themselves stay, and so does the focus on one. */
function drawTabs() {
  const current = currentSection();
  (sections.length === 1 ? sections : [undefined, ...sections]).forEach((section, place) => {
    const link = tabs.children[place] ?? tabs.appendChild(el("a"));
    Object.assign(link, { href: addressOf({ tab: section?.id ?? OVERVIEW, q: view.q }), ariaCurrent: section === current ? "page" : null });
    link.replaceChildren(...(section ? [t(section.title), el("small", number(section.count(section.found)))] : [t("Overview")]));
  });
}

function render() {
  const made = new Date(run.made).toLocaleString(language, { dateStyle: "medium", timeStyle: "short" });
  const feeds = run.feeds.length > 2 ? t("{} feed(s)", run.feeds.length) : run.feeds.join(", ");
  document.getElementById("run").textContent = dotted(t("{} record(s)", run.records), feeds, made);
  document.getElementById("title").textContent = document.title = t(run.title);
  drawTabs();
  const focused = main.contains(document.activeElement) && document.activeElement;
  const current = currentSection();
  const parts = [run.warnings.map((warning) => el("p.notice", translated(warning))), current ? sectionView(current) : overview()];
  main.replaceChildren(...parts.flat(Infinity).filter(Boolean));
  main.ariaBusy = "false";
  if (focused) {
    const same = [...main.querySelectorAll("[name]")].find((control) => control.name === focused.name);
    (same ?? main.querySelector("[role=status]") ?? main).focus();
  }
}

/** Draws what the address says. */
function show() {
  const before = view.q;
  view = readAddress();
  const { facets = {}, orders = {} } = currentSection() ?? {};
  view.chosen = new Map([...view.chosen].filter(([facet, value]) => value && Object.hasOwn(facets, facet)));
  if (!Object.hasOwn(orders, view.order)) view.order = null;
  if (view.q !== before) {
    if (searchBox.value !== view.q) searchBox.value = view.q;
    words = fold(view.q).split(/\s+/).filter(Boolean);
    for (const section of sections) section.found = words.length ? search(section.all, words) : section.all;
  }
  render();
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

/** Kana that an IME has yet to convert are no search. One search is one step of the history, however it is retyped. */
function listenToTyping() {
  let pause;
  const wait = () => clearTimeout(pause);
  function searchSoon() {
    wait();
    pause = setTimeout(() => go({ q: searchBox.value }, view.q ? "replaceState" : "pushState"), TYPING_PAUSE_MS);
  }
  searchBox.addEventListener("compositionstart", wait);
  searchBox.addEventListener("compositionend", searchSoon);
  searchBox.addEventListener("input", (event) => event.isComposing || searchSoon());
}

/** Paper has no buttons, so what waits behind them is drawn. */
function drawForPrint() {
  while (main.querySelector(".waits") && main.querySelectorAll("*").length < PRINTED_ELEMENTS) {
    for (const element of [...main.querySelectorAll(".waits")].slice(0, UNFOLDED_AT_ONCE)) {
      element.classList.remove("waits");
      if (element.isConnected) element.unfold();
    }
  }
}

async function start() {
  offerLanguages(() => run && render());
  const last = document.querySelector("script.run");
  if (!last) throw new Error(t("the file is cut short"));
  const [facts, ...chunks] = await Promise.all([last, ...document.querySelectorAll("script.records")].map(unpack));
  const records = chunks.flat();
  run = { ...facts, records: records.length, title: document.title };
  sections = sortIntoSections(records);
  listenToTyping();
  addEventListener("hashchange", () => {
    const { tab } = view;
    show();
    if (view.tab !== tab) scrollTo(0, 0);
  });
  addEventListener("beforeprint", drawForPrint);
  addEventListener("afterprint", render);
  new MutationObserver(highlight).observe(main, { childList: true, subtree: true });
  show();
  if (searchBox.value !== view.q) go({ q: searchBox.value }); // It was typed while the records loaded.
}

start().catch((error) => main.replaceChildren(el("p.notice.bad", t("This report cannot be shown: {}.", error.message))));
