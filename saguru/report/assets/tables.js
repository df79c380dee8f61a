// Tables, redrawn from their cells' row and column paths.

const PLACE = Symbol("place"); // of a record: its table, row and column
const SHOWN_ROWS = 30;
const SHOWN_COLUMNS = 40;
// A formula's result has fifteen digits; the cell's tooltip shows them all.
const FIGURE = new Intl.NumberFormat("en", { maximumFractionDigits: 3, maximumSignificantDigits: 4, roundingPriority: "morePrecision" });
const ADDRESS = /^([A-Z]{1,3})(\d+)$/;

const columnNumber = (letters) => [...letters].reduce((total, letter) => total * 26 + letter.charCodeAt(0) - 64, 0);
const samePath = (a, b, depth = Math.max(a.length, b.length)) => sharedDepth(a, b) >= depth;
const tableName = (record) => record.title || record.sheet || siteName(record);
const isCell = (record) => record.kind === "cell";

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
    if (!goesOn) open.set(sheet, (table = { title: record.title, paths: new Map() }));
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
        el("span", path[level], isLeaf && unit && el("small", ` (${shown(unit)})`)));
      row.append(header);
      if (!isLeaf) parent = { path, header };
    }
    return row;
  });
}

function dataCell(cell, statedUnit, isYear) {
  if (!cell) return el("td");
  const isNumber = typeof cell.value === "number";
  const title = dotted(cell.cell, [...cell.row_path, ...cell.column_path].join(" › "), cell.period, cell.flag, cell.total, cell.text ?? cell.value);
  const classes = [(isNumber || cell.value == null) && "number", cell.total && "total", CHANGES.includes(cell.change) && cell.change];
  return el(["td", ...classes.filter(Boolean)].join("."), props({ title }),
    isNumber && !isYear ? FIGURE.format(cell.value) : shown(cell.value ?? cell.text ?? cell.flag),
    isNumber && cell.unit && !statedUnit && el("small", ` ${shown(cell.unit)}`),
    previously(cell));
}

/** A row under its parents. A parent that has no figures of its own gets a row for its label. */
function bodyRows(row, above, below, columns, tableUnit) {
  const label = (depth, ...more) => styled(el("th", props({ scope: "row" }), el("span", row.path[depth], more)), "--depth", Math.max(depth, 0));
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
  const widen = () => whole.replaceWith(redrawn(rows, columns, unit, width * 3));
  const whole = el("div",
    el("div.sheet.scroll", props({ tabIndex: 0 }), el("table", el("thead", headerRows(visible)), body)),
    columns.length > width && button("more", widen, `Show more columns (${number(columns.length - width)} left)`));
  return whole;
}

function branchesOf(paths) {
  const groups = groupBy(paths.filter((path) => path.length), (path) => path[0]);
  return [...groups].map(([label, below]) => ({ label, children: branchesOf(below.map((path) => path.slice(1))) }));
}

function treeList(branches) {
  return paged(el("ul.tree"), branches, 50, ({ label, children }) => el("li", label, children.length > 0 && treeList(children)));
}

function tableCard(records) {
  const [first] = records;
  const cells = records.filter(isCell);
  const [rows, columns, unit] = [linesOf(cells, "row"), linesOf(cells, "column"), sharedUnit(cells)];
  const tree = (title, lines, given) =>
    el("div", el("h3", title), treeList(cells.length ? branchesOf(lines.map((line) => line.path)) : given));
  const range = first.range ?? `${first.cell}:${cells.at(-1).cell}`;
  return el("article.card.stack.tight",
    el("div.row", el("h2", tableName(first)), !isCell(first) && changeBadge(first), el("span.end", sourceLink(first))),
    el("p.quiet", dotted(first.sheet, range, cells.length && counted(cells.length, "cell"), unit && `unit: ${shown(unit)}`)),
    cells.length > 0 && redrawn(rows, columns, unit),
    folded("Header trees", () => el("div.split", tree("Rows", rows, first.rows), tree("Columns", columns, first.columns)), !cells.length),
    cells[0]?.notes && folded("Notes", () => el("p.text.quiet", cells[0].notes), isSought(cells[0].notes)));
}

const byTable = (records) => [...groupBy(records, (record) => record[PLACE].table).values()];

SECTIONS.push({
  id: "tables",
  title: "Tables",
  noun: "table",
  changeNoun: "cell",
  kinds: {
    cell: (record) => Array.isArray(record.row_path) && Array.isArray(record.column_path) && isText(record.cell) && ADDRESS.test(record.cell),
    header_tree: (record) => Array.isArray(record.rows) && Array.isArray(record.columns),
  },
  facets: { Table: tableName, Period: (record) => record.period, Flag: (record) => record.flag },
  prepare: placeCells,
  count: (records) => new Set(records.map((record) => record[PLACE].table)).size,
  glance: (records) => byTable(records).slice(0, 3).map((table, _, tables) => {
    const cells = table.filter(isCell);
    const size = `${counted(linesOf(cells, "row").length, "row")} × ${counted(linesOf(cells, "column").length, "column")}`;
    return el("div", el("p.oneline", tableName(table[0])), el("p.quiet.oneline", dotted(size, siteName(table[0]))),
      tables.length === 1 && cells.slice(0, 4).map((cell) => el("div.sample",
        el("span.oneline", [...cell.row_path, ...cell.column_path].join(" › ")),
        el("span", typeof cell.value === "number" ? FIGURE.format(cell.value) : clipped(shown(cell.value), 12), " ", cell.unit))));
  }),
  draw: (records) => paged(el("div.stack"), byTable(records), 5, tableCard),
});
