// The view is all in the address, as in #reviews?q=駐車場&Polarity=negative, so Back, reloading and bookmarks keep it.

const OVERVIEW = "overview";

/** The tab's id, the search as typed, the order, and a map of the filters. */
function readAddress() {
  const [, tab, query] = /^#?([^?]*)\??(.*)/.exec(location.hash);
  const { q = "", order, ...filters } = Object.fromEntries(new URLSearchParams(query));
  return { tab: tab || OVERVIEW, q, order, chosen: new Map(Object.entries(filters)) };
}

function addressOf({ tab, q, order, chosen = [] }) {
  const query = String(new URLSearchParams([["q", q], ["order", order], ...chosen].filter(([, value]) => value)));
  return `#${tab}${query && "?"}${query}`;
}
