/** What a mark means, and the files that marks are saved as. */

/** @import { Label, Mark } from "#recording" */

/** The label of motion that is no gesture. */
export const BACKGROUND = "_background";

/** @param {Mark} mark */
export function statusOf({ event, label }) {
  if (!label) return event?.rejected ? "rejected" : "unchecked";
  if (label.name === BACKGROUND) return "wrong";
  if (!event) return "label";
  return label.name === event.name ? "right" : "renamed";
}

/**
 * A mark's label, or else the label that would confirm its event.
 * @param {Mark} mark
 * @returns {Label}
 */
export function spanOf({ event, label }) {
  const { name, start, end } = /** @type {Label} */ (label ?? event);
  return { name, start, end };
}

/**
 * @param {Mark} mark
 * @param {Partial<Label>} change
 * @returns {Mark}
 */
export const relabelled = (mark, change) => ({ ...mark, label: { ...spanOf(mark), ...change } });

/**
 * A mark with one end moved. The other end gives way, so that a label never runs backwards.
 * @param {Mark} mark
 * @param {"start" | "end"} edge
 * @param {number} time
 */
export function withEdge(mark, edge, time) {
  const { start, end } = spanOf(mark);
  return relabelled(
    mark,
    edge === "start" ? { start: time, end: Math.max(end, time) } : { start: Math.min(start, time), end: time },
  );
}

/**
 * Typed text as a name that the labels reader accepts.
 * @param {string} text
 */
export function cleanName(text) {
  const name = text
    .toWellFormed()
    .replace(/[\p{Cc}\u202a-\u202e\s]+/gu, " ")
    .trim()
    .normalize();
  return name.toLowerCase() === BACKGROUND ? BACKGROUND : [...name].slice(0, 100).join("");
}

/**
 * A labels file. A wrong event is a row too, so that training reads that person's motion even if they made no gesture.
 * @param {Mark[]} marks
 * @param {boolean} withPerson
 */
export function labelsFile(marks, withPerson) {
  const rows = marks
    .flatMap(({ label, person }) => (label ? [{ ...label, person }] : []))
    .toSorted((a, b) => a.start - b.start)
    .map(({ start, end, name, person }) => [Number(start.toFixed(6)), Number(end.toFixed(6)), cell(name), person]);
  return [["start", "end", "label", "person"], ...rows]
    .map((row) => `${row.slice(0, withPerson ? 4 : 3).join()}\n`)
    .join("");
}

/**
 * A cell that a spreadsheet shows as this text, and does not run as a formula.
 * @param {string} text
 */
function cell(text) {
  const plain = /^'*\s*[=+\-@]/.test(text) ? `'${text}` : text;
  return /[",;]/.test(plain) ? `"${plain.replaceAll('"', '""')}"` : plain;
}

/**
 * Discovery's `names.yaml`. A JSON string is a YAML string too.
 * @param {Map<string, string>} names
 */
export const namesFile = (names) =>
  [...names].map((pair) => `${pair.map((text) => JSON.stringify(text)).join(": ")}\n`).join("");
