// Seeds that gave no record, and why. A profile says so itself, in the same way.

const OUTCOME_TONES = { failed: "bad", empty: "neutral" };
const OUTCOME_ALERTS = [["State", "failed", "bad", "{} seed(s) failed"], ["State", "empty", "neutral", "{} seed(s) with nothing found"]];

/** An older feed has only one line for all the pages. */
const reasonsOf = (reasons, line) => (reasons?.length ? reasons : [{ reason: line }]);

function pageLink(url) {
  const link = sourceLink({ url });
  if (link && /^https?:/.test(url)) link.textContent = clipped(decoded(url.replace(/^\w+:\/\//, "")), 80);
  return link;
}

function reasonList(reasons) {
  return el("ul.reasons", reasons.map(({ url, reason }) => el("li.row", el("span", translated(reason)), pageLink(url))));
}

const UNANSWERED = {
  id: "unanswered",
  title: "No result",
  noun: "{} seed(s) without a result",
  kinds: {},
  facets: { "State": (entry) => entry.outcome },
  optionNames: { "State": t },
  alerts: OUTCOME_ALERTS,
  glance: (entries) => pairs(entries.slice(0, 6).map((entry) => [entry.seed, translated(reasonsOf(entry.reasons, entry.why)[0].reason)])),
  draw: (entries) => paged(el("div.stack"), entries, 30, (entry) => el("article.card.stack.tight",
    el("div.row", el("h2", entry.seed), badge(t(entry.outcome), OUTCOME_TONES[entry.outcome])),
    reasonList(reasonsOf(entry.reasons, entry.why)))),
};
