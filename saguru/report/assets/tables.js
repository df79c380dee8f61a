// Tables, redrawn from their cells' row and column paths.

const PLACE = Symbol("place"); // of a record: its table, row and column
const SHOWN_ROWS = 30;
const SHOWN_COLUMNS = 40;
const PRINTED_COLUMNS = 8; // side by side on A4
// A formula's result has fifteen digits; the cell's tooltip shows them all.
const FIGURE = new Intl.NumberFormat("en", { maximumFractionDigits: 3, maximumSignificantDigits: 4, roundingPriority: "morePrecision" });
const ADDRESS = /^([A-Z]{1,3})(\d+)$/;

const columnNumber = (letters) => [...letters].reduce((total, letter) => total * 26 + letter.charCodeAt(0) - 64, 0);
const samePath = (a, b, depth = Math.max(a.length, b.length)) => sharedDepth(a, b) >= depth;
/** In a title, only a space between two lone characters is for print. */
const tightTitle = (title) => title.replace(/(?<=^|\s)(?:\S\s+)+\S(?=\s|$)/g, tight);
const tableName = (record) => tightTitle(shown(record.title || record.sheet || siteName(record)));
/** The tables of a page or a PDF are given such names. Any other is the workbook's own. */
const sheetName = (name) => (/^(?:page|table) \d/.test(name) ? translated(name) : name);
const labelOf = (label) => tight(shown(label));
const pathOf = (cell) => [...cell.row_path, ...cell.column_path].map(labelOf).join(" › ");
const unitName = (unit) => (unit === "fraction" ? t("fraction") : shown(unit));
const isCell = (record) => record.kind === "cell";

/** With the zeros that were written: 3.0 is not 3. */
function figureOf({ value, text }) {
  const written = isText(text) && /\d[\d,]*\.(\d{1,15})/.exec(fold(text));
  if (!written || Number(written[0].replaceAll(",", "")) !== Math.abs(value)) return FIGURE.format(value);
  return value.toLocaleString("en", { minimumFractionDigits: written[1].length });
}

function sharedDepth(a, b) {
  let depth = 0;
  while (depth < a.length && a[depth] === b[depth]) depth++;
  return depth;
}

/** Cells come table by table and row by row, each table after its tree. A step back or a new heading starts the next. */
function placeCells(records) {
  const open = new Map();
  for (const record of records) {
    const sheet = `${record.seed_id} ${record.url} ${record.sheet}`;
    let table = open.get(sheet);
    const [, letters = "", digits = 0] = isCell(record) ? ADDRESS.exec(record.cell) : [];
    const [row, column] = [Number(digits), columnNumber(letters)];
    const goesOn = table && isCell(record) && table.title === record.title &&
      (row > table.row || (row === table.row && column > table.column)) &&
      samePath(table.paths.get(column) ?? record.column_path, record.column_path);
    if (!goesOn) open.set(sheet, (table = { title: record.title, name: tableName(record), paths: new Map() }));
    if (isCell(record)) table.paths.set(column, record.column_path);
    Object.assign(table, { row, column });
    record[PLACE] = { table, row, column };
  }
}

/** The rows or columns that some cells lie in, in the sheet's order. */
function linesOf(cells, axis) {
  const lines = [...groupBy(cells, (cell) => cell[PLACE][axis])].sort((a, b) => a[0] - b[0]);
  return lines.map(([place, own]) => ({ place, cells: own, path: own[0][`${axis}_path`] }));
}

function sharedUnit(cells) {
  const units = new Set(cells.filter((cell) => typeof cell.value === "number").map((cell) => cell.unit));
  return units.size === 1 ? [...units][0] : null;
}

/** A parent spans its children, and a label with none reaches down to the data. */
function headerRows(columns) {
  const depth = Math.max(1, most(columns.map((column) => column.path.length)));
  return Array.from({ length: depth }, (_, level) => {
    const row = el("tr", level === 0 && el("th", props({ rowSpan: depth })));
    let parent = null;
    for (const { path, unit } of columns) {
      const isLeaf = level === Math.max(path.length, 1) - 1;
      if (!isLeaf && level < path.length && parent && samePath(parent.path, path, level + 1)) {
        parent.header.colSpan++;
        continue;
      }
      parent = null;
      if (!isLeaf && level >= path.length) continue;
      const header = el("th", props({ scope: "col", rowSpan: isLeaf ? depth - level : 1 }),
        el("span", labelOf(path[level]), isLeaf && unit && el("small", ` (${unitName(unit)})`)));
      row.append(header);
      if (!isLeaf) parent = { path, header };
    }
    return row;
  });
}

function dataCell(cell, statedUnit, isYear) {
  if (!cell) return el("td");
  const isNumber = typeof cell.value === "number";
  const title = dotted(cell.cell, pathOf(cell), cell.period, translated(cell.flag), t(cell.total), cell.text ?? cell.value);
  const classes = [(isNumber || cell.value == null) && "number", ["total", "subtotal"].includes(cell.total) && "total", CHANGES.includes(cell.change) && cell.change];
  return el(["td", ...classes.filter(Boolean)].join("."), props({ title }),
    isNumber && !isYear ? figureOf(cell) : shown(cell.value ?? cell.text ?? translated(cell.flag)),
    isNumber && cell.unit && !statedUnit && el("small", ` ${unitName(cell.unit)}`),
    previously(cell));
}

/** A row under its parents. A parent that has no figures of its own gets a row for its label. */
function bodyRows(row, above, below, columns, tableUnit) {
  const label = (depth, ...more) => styled(el("th", props({ scope: "row" }), el("span", labelOf(row.path[depth]), more)), "--depth", Math.max(depth, 0));
  const rows = [];
  for (let depth = sharedDepth(row.path, above?.path ?? []); depth < row.path.length - 1; depth++) {
    rows.push(el("tr.parent", label(depth), el("td", props({ colSpan: columns.length }))));
  }
  const byColumn = new Map(row.cells.map((cell) => [cell[PLACE].column, cell]));
  const isParent = row.path.length > 0 && below?.path.length > row.path.length && samePath(row.path, below.path, row.path.length);
  const code = row.cells[0].code;
  return [...rows, el(isParent ? "tr.parent" : "tr", label(row.path.length - 1, code && el("small", ` ${shown(code)}`)),
    columns.map((column) => dataCell(byColumn.get(column.place), tableUnit || column.unit, column.holdsYears)))];
}

function redrawn(rows, columns, unit, width = SHOWN_COLUMNS) {
  const visible = columns.slice(0, width);
  for (const column of visible) {
    column.unit = unit ? null : sharedUnit(column.cells);
    column.holdsYears = column.cells.every(({ value }) => typeof value !== "number" || (Number.isInteger(value) && value > 1800 && value < 2200));
  }
  const body = paged(el("tbody"), [...rows.keys()], SHOWN_ROWS,
    (place) => bodyRows(rows[place], rows[place - 1], rows[place + 1], visible, unit),
    (more) => el("tr", el("th", more), el("td", props({ colSpan: visible.length }))));
  function widen() {
    const wider = redrawn(rows, columns, unit, width * 3);
    whole.replaceWith(wider);
    focusOn(wider.firstChild);
  }
  const inBands = () => whole.replaceWith(...Array.from({ length: Math.ceil(columns.length / PRINTED_COLUMNS) }, (_, band) =>
    redrawn(rows, columns.slice(band * PRINTED_COLUMNS, (band + 1) * PRINTED_COLUMNS), unit)));
  const whole = el("div",
    el("div.sheet.scroll", props({ tabIndex: 0 }), el("table", el("thead", headerRows(visible)), body)),
    columns.length > width && button("more", widen, t("Show more columns ({} left)", columns.length - width)));
  return columns.length > PRINTED_COLUMNS ? waits(whole, inBands) : whole;
}

function branchesOf(paths) {
  const groups = groupBy(paths.filter((path) => path.length), (path) => path[0]);
  return [...groups].map(([label, below]) => ({ label, children: branchesOf(below.map((path) => path.slice(1))) }));
}

function treeList(branches) {
  return paged(el("ul.tree"), branches, 50, ({ label, children }) => el("li", labelOf(label), children.length > 0 && treeList(children)));
}

function tableCard(records) {
  const [first] = records;
  const cells = records.filter(isCell);
  const [rows, columns, unit] = [linesOf(cells, "row"), linesOf(cells, "column"), sharedUnit(cells)];
  const tree = (title, lines, given) =>
    el("div", el("h3", t(title)), treeList(cells.length ? branchesOf(lines.map((line) => line.path)) : given));
  const range = first.range ?? `${first.cell}:${cells.at(-1).cell}`;
  return el("article.card.stack.tight",
    el("div.row", el("h2", sheetName(tableName(first))), !isCell(first) && changeBadge(first), el("span.end", sourceLink(first))),
    el("p.quiet", dotted(sheetName(first.sheet), range, cells.length && t("{} cell(s)", cells.length), unit && t("unit: {}", unitName(unit)))),
    cells.length > 0 && redrawn(rows, columns, unit),
    extra(t("Header trees"), () => el("div.split", tree("Rows", rows, first.rows), tree("Columns", columns, first.columns)), !cells.length),
    cells[0]?.notes && folded(t("Notes"), () => el("p.text.quiet", cells[0].notes), isSought(cells[0].notes)));
}

const byTable = (records) => [...groupBy(records, (record) => record[PLACE].table).values()];

SECTIONS.push({
  id: "tables",
  title: "Tables",
  noun: "{} table(s)",
  changeNoun: "{} cell(s)",
  kinds: {
    cell: (record) => Array.isArray(record.row_path) && Array.isArray(record.column_path) && isText(record.cell) && ADDRESS.test(record.cell),
    header_tree: (record) => Array.isArray(record.rows) && Array.isArray(record.columns),
  },
  facets: { "Table": (record) => record[PLACE].table.name, "Period": (record) => record.period, "Flag": (record) => record.flag },
  optionNames: { "Table": sheetName, "Flag": translated },
  inOwnOrder: ["Table", "Period"],
  prepare: placeCells,
  count: (records) => new Set(records.map((record) => record[PLACE].table)).size,
  glance: (records) => byTable(records).slice(0, 3).map((table, _, tables) => {
    const cells = table.filter(isCell);
    const size = `${t("{} row(s)", linesOf(cells, "row").length)} × ${t("{} column(s)", linesOf(cells, "column").length)}`;
    return el("div", el("p.oneline", sheetName(tableName(table[0]))), el("p.quiet.oneline", dotted(size, siteName(table[0]))),
      tables.length === 1 && cells.slice(0, 4).map((cell) => el("div.sample",
        el("span.oneline", pathOf(cell)),
        el("span", typeof cell.value === "number" ? figureOf(cell) : clipped(shown(cell.value), 12), " ", unitName(cell.unit)))));
  }),
  draw: (records) => paged(el("div.stack"), byTable(records), 5, tableCard),
});
