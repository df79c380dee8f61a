// English or Japanese. JAPANESE, which comes before this, is the catalogue: ja.txt says how to read it.

const LANGUAGE_NAMES = { ja: "日本語", en: "English" };
const REMEMBERED_AS = "saguru-language";
const NUMBER = new Intl.NumberFormat("en", { maximumSignificantDigits: 15 });
const number = (value) => NUMBER.format(value);

function firstLanguage() {
  const wishes = navigator.languages.map((tag) => tag.split("-")[0]);
  try {
    wishes.unshift(localStorage.getItem(REMEMBERED_AS));
  } catch {} // A browser may keep storage from a local file.
  return wishes.find((wish) => Object.hasOwn(LANGUAGE_NAMES, wish)) ?? "en";
}

let language = firstLanguage();

function filled(wording, values) {
  let next = 0;
  return wording.replace(/\{(\d?)\}/g, (_, place) => {
    const value = values[place ? place - 1 : next++];
    return typeof value === "number" ? number(value) : value;
  });
}

/** A label in the reader's language, with values in the place of its {}. The first number decides on the plural. */
function t(label, ...values) {
  if (typeof label !== "string") return label;
  const isOne = values.find((value) => typeof value === "number") === 1;
  const wording = (language === "ja" && JAPANESE.get(label)) || label;
  return values.length ? filled(wording.replaceAll("(s)", isOne ? "" : "s"), values) : wording;
}

const LONGEST_TRANSLATED = 1000;
const BRACKETS = String.raw`\((?:[^()]|\([^()]*\))*\)`;
const GAPS = {
  n: String.raw`\d(?:[\d.,-]|, )*?`,
  text: "(?:(?!; ).)+?",
  phrase: `(?:(?!; )[^()]|${BRACKETS})+?`,
  phrases: `(?:[^()]|${BRACKETS})+?`,
};
const GAP = /\{(n|text|phrases?)\}/;
let patterns;

/** The entries with named gaps, the wordiest first. */
function patternsOf(catalogue) {
  const literal = (piece) => piece.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&").replaceAll("\\(s\\)", "s?");
  return [...catalogue].filter(([english]) => GAP.test(english)).map(([english, japanese]) => {
    const pieces = english.split(GAP); // words and gaps by turns
    const gaps = pieces.filter((_, place) => place % 2);
    const source = pieces.map((piece, place) => (place % 2 ? `(${GAPS[piece]})` : literal(piece))).join("");
    return { form: new RegExp(`^${source}$`, "s"), gaps, japanese, size: pieces.join("").length - gaps.join("").length };
  }).sort((a, b) => b.size - a.size);
}

/** A text that was put together in English, such as a reason with its details. What has no entry stays English. */
function translated(text) {
  if (language !== "ja" || typeof text !== "string" || text.length > LONGEST_TRANSLATED) return text;
  if (JAPANESE.has(text)) return JAPANESE.get(text);
  for (const { form, gaps, japanese } of (patterns ??= patternsOf(JAPANESE))) {
    const parts = form.exec(text)?.slice(1);
    if (!parts) continue;
    const whole = filled(japanese, parts.map((part, place) => (gaps[place].startsWith("phrase") ? translated(part) : part)));
    return /[、-鿿]/.test(whole) ? whole : text;
  }
  return text;
}

/** Translates what the file itself marks as ours, now and at each press of the switch, and then calls redraw. */
function offerLanguages(redraw = () => {}) {
  const targets = [[".ours", "textContent"], ["[aria-label]", "ariaLabel"], ["[placeholder]", "placeholder"]].flatMap(([selector, property]) =>
    [...document.querySelectorAll(selector)].map((element) => [element, property, element[property]]));
  const toggle = document.getElementById("language");
  function apply() {
    document.documentElement.lang = language;
    for (const [element, property, english] of targets) element[property] = translated(english);
    toggle.lang = language === "ja" ? "en" : "ja";
    toggle.textContent = LANGUAGE_NAMES[toggle.lang];
    toggle.hidden = false;
  }
  toggle.onclick = () => {
    language = toggle.lang;
    try {
      localStorage.setItem(REMEMBERED_AS, language);
    } catch {}
    apply();
    redraw();
  };
  apply();
}
