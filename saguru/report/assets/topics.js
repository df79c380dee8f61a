// A stream's topics: how busy it was, what stood out and when, and each interval with its graph.

const TIMELINE_BARS = 96;
const SHOWN_MOMENTS = 12;
const SHOWN_TOPICS = 3;
const LABEL_WORDS = 6;
const NO_DATE = "1970-01-"; // where times fall that count from the start of a broadcast, or have no day
const isPartOf = (word, other) => other !== word && (/^[ -~]+$/.test(word) ? ` ${other} `.includes(` ${word} `) : other.includes(word));
/** 熊本 adds nothing to 熊本地震. */
const topicLabel = ({ words }) =>
  words.filter((word) => !words.slice(0, LABEL_WORDS).some((other) => isPartOf(String(word), String(other)))).slice(0, LABEL_WORDS).join(" · ");
const isSoughtTopic = (topic) => isSought([topic.words, topic.post]);
const timeOf = (summary) => Date.parse(summary.start);
const isMidnight = (time) => time.slice(11, 19) === "00:00:00";

/** Times are shown in the stream's own zone, as its posts were written, and no more exactly than they need. */
function clockOf(summaries) {
  const times = summaries.map((summary) => summary.start).filter(Boolean);
  const inDays = summaries.every(({ start, end }) => start && end && isMidnight(start) && isMidnight(end));
  const share = (length) => times.every((time) => time.slice(0, length) === times[0].slice(0, length));
  const undated = times.every((time) => time.startsWith(NO_DATE));
  const inMonths = inDays && summaries.every(({ start, end }) => start.slice(8, 10) === "01" && end.slice(8, 10) === "01");
  const stop = inMonths ? 7 : inDays ? 10 : times.every((time) => time.slice(17, 19) === "00") ? 16 : 19;
  const cut = (time, from) => (time ? time.slice(from, stop).replace("T", " ") : "The whole text");
  const shortFrom = (undated || share(10)) && !inDays ? 11 : share(4) && !inMonths ? 5 : 0;
  return { long: (time) => cut(time, undated ? 11 : 0), short: (time) => cut(time, shortFrom), zone: !undated && times[0].slice(19) };
}

/** The topics whose words most exceed their usual number of posts: one an interval, each at its peak, in order of time. */
function moments(summaries, limit) {
  const candidates = summaries.flatMap((summary) => {
    const excess = new Map(summary.keywords.map(({ word, posts, burst }) => [word, posts * (1 - 1 / Math.max(burst, 1))]));
    const weighed = (summary.topics.some(isSoughtTopic) ? summary.topics.filter(isSoughtTopic) : summary.topics).map((topic) =>
      ({ summary, topic, weight: sum(topic.words.slice(0, LABEL_WORDS).map((word) => excess.get(word) ?? 0)) }));
    return weighed.sort((a, b) => b.weight - a.weight).slice(0, 1);
  });
  const byTopic = groupBy(candidates.sort((a, b) => b.weight - a.weight), ({ summary, topic }) => `${summary.seed_id} ${topic.id}`);
  const best = [...byTopic.values()].slice(0, limit).map(([peak]) => peak);
  return best.sort((a, b) => timeOf(a.summary) - timeOf(b.summary));
}

/** Equal spans of time, each with its intervals. A quiet spell stays a gap. */
function spansOf(summaries) {
  const [first, last] = [summaries[0], summaries.at(-1)];
  const interval = sum(summaries.map((summary) => Date.parse(summary.end) - timeOf(summary))) / summaries.length; // months differ
  if (!(interval > 0 && timeOf(last) >= timeOf(first))) return [summaries];
  const step = interval * Math.ceil(((timeOf(last) - timeOf(first)) / interval + 1) / TIMELINE_BARS);
  const place = (summary) => Math.floor((timeOf(summary) - timeOf(first) + interval / 2) / step);
  const groups = groupBy(summaries, place);
  return Array.from({ length: place(last) + 1 }, (_, each) => groups.get(each) ?? []);
}

/** Posts over time. Under a search or a filter, the intervals that fit stand out. */
function timeline(all, fitting, clock, goTo) {
  const spans = spansOf(all);
  const postsIn = (span) => sum(span.map((summary) => summary.posts));
  const highest = most(spans.map(postsIn));
  const bars = spans.map((span) => {
    const first = span.find((summary) => fitting.has(summary));
    const title = span.length ? dotted(clock.long(span[0].start), counted(postsIn(span), "post"), span[0].keywords.slice(0, 5).map((each) => each.word)) : "no posts";
    const bar = button("", () => goTo(first), styled(el("span"), "height", `${(100 * postsIn(span)) / highest}%`));
    return Object.assign(bar, { title, disabled: !first });
  });
  return el("div",
    el("div.timeline", bars),
    el("div.row.quiet", clock.long(all[0].start), el("span.end", clock.long(all.at(-1).end))));
}

/** As an image, in which nothing can run or load. */
function graphOf(summary) {
  const src = `data:image/svg+xml,${encodeURIComponent(summary.svg.toWellFormed())}`;
  return el("div.scroll", el("img.graph", props({ src, alt: `Graph of ${summary.topics.map(topicLabel).join("; ")}` })));
}

function topicLine(topic, isFirstInterval) {
  return el("div", el("p", el("strong", topicLabel(topic)), " ", topic.new && !isFirstInterval && badge("new topic", "info")), topic.post && el("p.post", topic.post));
}

function intervalCard(summary, clock, open, isFirst) {
  const parts = groupBy(summary.topics.entries(), ([place, topic]) => place < SHOWN_TOPICS || isSoughtTopic(topic));
  const lines = (part) => parts.get(part)?.map(([, topic]) => topicLine(topic, isFirst));
  return el("article.card.stack.tight.interval",
    el("div.row", el("h2", clock.long(summary.start)), changeBadge(summary), summary.complete === false && badge("unfinished"),
      el("span.quiet", dotted(summary.end && `to ${clock.short(summary.end)}`, counted(summary.posts, "post")))),
    el("div.grid", lines(true)),
    el("div",
      parts.has(false) && folded(counted(parts.get(false).length, "more topic"), () => el("div.grid", lines(false))),
      isText(summary.svg) && folded("Graph", () => graphOf(summary), open)));
}

function streamView(summaries, all) {
  const clock = clockOf(all);
  const list = el("div.stack");
  function showFrom(start, isChosen) {
    const card = (summary) => intervalCard(summary, clock, summary === summaries[start] && (isChosen || summaries.length === 1), summary === all[0]);
    list.replaceChildren(...(start ? [button("more", () => showFrom(0), `Show the ${number(start)} earlier`)] : []));
    paged(list, summaries.slice(start), 24, card);
  }
  function goTo(summary) {
    showFrom(summaries.indexOf(summary), true);
    list.querySelector(".interval").scrollIntoView();
  }
  showFrom(0);
  const moment = ({ summary, topic }) => button("moment", () => goTo(summary),
    el("span.when", clock.short(summary.start)), el("strong.oneline", topicLabel(topic)), el("span.post.oneline", props({ title: topic.post ?? "" }), topic.post));
  return [
    all.length > 1 && el("section.card.stack",
      el("div.row", el("h3", dotted(all[0].keyword, "Timeline")),
        el("span.quiet.end", dotted(counted(sum(all.map((summary) => summary.posts)), "post"), clock.zone && `UTC${clock.zone}`))),
      timeline(all, new Set(summaries), clock, goTo),
      el("h3", "What stood out"),
      el("div", moments(summaries, SHOWN_MOMENTS).map(moment))),
    list,
  ];
}

SECTIONS.push({
  id: "topics",
  title: "Topics",
  noun: "interval",
  kinds: { summary: (record) => Array.isArray(record.keywords) && Array.isArray(record.topics) },
  facets: { Word: (summary) => summary.keywords.map((each) => each?.word) },
  prepare(summaries) {
    const streams = bySeed(summaries).flatMap((stream) => stream.sort((a, b) => timeOf(a) - timeOf(b)));
    streams.forEach((summary, place) => (summaries[place] = summary));
  },
  glance(summaries) {
    const clock = clockOf(summaries);
    return pairs(moments(summaries, 6).map(({ summary, topic }) => [clock.short(summary.start), topicLabel(topic)]));
  },
  draw: (summaries, choose, all) =>
    bySeed(summaries).map((stream) => streamView(stream, all.filter((summary) => summary.seed_id === stream[0].seed_id))),
});
