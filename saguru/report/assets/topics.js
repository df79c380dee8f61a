// A stream's topics: how busy it was, what stood out and when, and each interval with its graph.

const TIMELINE_BARS = 96;
const SHOWN_MOMENTS = 12;
const SHOWN_TOPICS = 3;
const SHOWN_POSTS = 5;
const STREAM = Symbol("stream"); // a summary's, by name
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
  const cut = (time, from) => (time ? time.slice(from, stop).replace("T", " ") : t("The whole text"));
  const shortFrom = (undated || share(10)) && !inDays ? 11 : share(4) && !inMonths ? 5 : 0;
  return { long: (time) => cut(time, undated ? 11 : 0), short: (time) => cut(time, shortFrom), zone: !undated && times[0].slice(19) };
}

/** The topics whose words most exceed their usual number of posts: one an interval, each at its peak, in order of time. */
function moments(summaries, limit) {
  const candidates = summaries.flatMap((summary) => {
    const excess = new Map(summary.keywords.map(({ word, posts, burst }) => [word, posts * (1 - 1 / Math.max(burst, 1))]));
    const weighed = (words.length ? summary.topics.filter(isSoughtTopic) : summary.topics).map((topic) =>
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
    const title = span.length ? dotted(clock.long(span[0].start), t("{} post(s)", postsIn(span)), span[0].keywords.slice(0, 5).map((each) => each.word)) : t("no posts");
    const bar = button("", () => goTo(first), styled(el("span"), "height", `${(100 * postsIn(span)) / highest}%`));
    return Object.assign(bar, { title, disabled: !first });
  });
  return el("div",
    el("div.timeline", bars),
    el("div.row.quiet", clock.long(all[0].start), el("span.end", clock.long(all.at(-1).end))));
}

/** As an image, in which nothing can run or load. Only its headings and its legend are our own words. */
function graphOf(summary) {
  const svg = summary.svg.replace(/(<text [^>]*(?:font-weight="bold"|font-size="11")[^>]*>)([^<]*)/g, (_, tag, label) => tag + translated(label));
  const src = `data:image/svg+xml,${encodeURIComponent(svg.toWellFormed())}`;
  return el("div.scroll", el("img.graph", props({ src, alt: t("Graph of {}", summary.topics.map(topicLabel).join("; ")) })));
}

function topicLine(topic, isFirstInterval) {
  return el("div", el("p", el("strong", topicLabel(topic)), " ", topic.new && !isFirstInterval && badge(t("new topic"), "info")), topic.post && el("p.post", topic.post));
}

const postList = (posts, size) => paged(el("ul.posts"), posts, size, (post) => el("li", post));

/** The sampled posts with every word of the search, or else with any. A chosen keyword counts as such a word. */
function soughtPosts(sample) {
  const wanted = view.chosen.has("Word") ? [...words, fold(view.chosen.get("Word"))] : words;
  if (!wanted.length) return [];
  const withAll = search(sample.map((post) => ({ post })), wanted).map(({ post }) => post);
  return withAll.length ? withAll : sample.filter(isSought);
}

function intervalCard(summary, clock, open, isFirst) {
  const parts = groupBy(summary.topics.entries(), ([place, topic]) => place < SHOWN_TOPICS || isSoughtTopic(topic));
  const sample = Array.isArray(summary.sample) ? summary.sample : [];
  const sought = soughtPosts(sample);
  const lines = (part) => parts.get(part)?.map(([, topic]) => topicLine(topic, isFirst));
  return el("article.card.stack.tight.interval",
    el("div.row", el("h2", clock.long(summary.start)), changeBadge(summary), summary.complete === false && badge(t("unfinished")),
      el("span.quiet", dotted(summary.end && t("to {}", clock.short(summary.end)), t("{} post(s)", summary.posts)))),
    sought.length > 0 && el("div.sought", el("h3", t("{} matching post(s) in the sample", sought.length)), postList(sought, SHOWN_POSTS)),
    el("div.grid", lines(true)),
    el("div",
      parts.has(false) && folded(t("{} more topic(s)", parts.get(false).length), () => el("div.grid", lines(false))),
      sample.length > 0 && extra(t("A sample of {} post(s)", sample.length), () => postList(sample, 50)),
      isText(summary.svg) && extra(t("Graph"), () => graphOf(summary), open)));
}

function streamView(summaries, all) {
  const clock = clockOf(all);
  const list = el("div.stack");
  function showFrom(start, isChosen) {
    const card = (summary) => intervalCard(summary, clock, summary === summaries[start] && (isChosen || summaries.length === 1), summary === all[0]);
    const earlier = button("more", () => focusOn(showFrom(0)), t("Show the {} earlier", start));
    list.replaceChildren(...(start ? [waits(earlier, () => showFrom(0))] : []));
    return paged(list, summaries.slice(start), 24, card).querySelector(".interval");
  }
  function goTo(summary) {
    const card = showFrom(summaries.indexOf(summary), true);
    focusOn(card);
    card.scrollIntoView();
  }
  showFrom(0);
  const best = moments(summaries, SHOWN_MOMENTS);
  const moment = ({ summary, topic }) => button("moment", () => goTo(summary),
    el("span.when", clock.short(summary.start)), el("strong.oneline", topicLabel(topic)), el("span.post.oneline", props({ title: topic.post ?? "" }), topic.post));
  return [
    el("section.card.stack.stream",
      el("div.row", el("h2", all[0][STREAM] || t("Timeline")),
        el("span.quiet.end", dotted(t("{} post(s)", sum(all.map((summary) => summary.posts))), clock.zone && `UTC${clock.zone}`))),
      all.length > 1 && timeline(all, new Set(summaries), clock, goTo),
      all.length > 1 && best.length > 0 && [el("h3", t("What stood out")), el("div", best.map(moment))]),
    list,
  ];
}

SECTIONS.push({
  id: "topics",
  title: "Topics",
  noun: "{} interval(s)",
  kinds: { summary: (record) => Array.isArray(record.keywords) && Array.isArray(record.topics) },
  facets: { "Stream": (summary) => summary[STREAM], "Word": (summary) => summary.keywords.map((each) => each?.word) },
  inOwnOrder: ["Stream"],
  prepare(summaries) {
    const streams = bySeed(summaries).map((stream) => stream.sort((a, b) => timeOf(a) - timeOf(b)));
    for (const [name, namesakes] of groupBy(streams, ([first]) => dotted(first.keyword, first.origin))) {
      namesakes.forEach((stream, place) => stream.forEach((summary) => (summary[STREAM] = dotted(name, namesakes.length > 1 && place + 1))));
    }
    streams.flat().forEach((summary, place) => (summaries[place] = summary));
  },
  glance: (summaries) => bySeed(summaries).slice(0, 3).map((stream, _, streams) => {
    const clock = clockOf(stream);
    const lines = moments(stream, 6 / streams.length).map(({ summary, topic }) => [clock.short(summary.start), topicLabel(topic)]);
    return el("div", streams.length > 1 && el("p.oneline", stream[0][STREAM]), pairs(lines));
  }),
  draw: (summaries, choose, all) =>
    bySeed(summaries).map((stream) => streamView(stream, all.filter((summary) => summary.seed_id === stream[0].seed_id))),
});
