/** The user's work: the marks as edited, the history that made them, and what is selected. */

import { notify } from "#dom";
import { BACKGROUND, spanOf, statusOf } from "#labels";
import { content } from "#recording";

/**
 * @import { Mark } from "#recording"
 * @typedef {{ marks?: [number, Mark][], names?: [string, string][] }} Edit New marks by index, new names by group.
 */

const PALETTE =
  "4fd6d0 f58fc6 c3d95a 74a9ff ff8a6b 5fd389 b99bff f5c451 9fdcff d9a57a e57bf0 f1ec9b ffb9b0 3fae9f c7f5d2 8f8cf2".split(
    " ",
  );
const STORAGE_KEY = `gesture-spotting review ${content.key}`;

/** Dispatches `change` whenever there is something new to show. */
export class Session extends EventTarget {
  marks = content.marks;
  names = new Map(content.groups);
  /** The indices of the marks that have an event or a label, in order of time. */
  order = /** @type {number[]} */ ([]);
  selected = -1;
  person = content.mainPerson;
  listsRejected = false;
  #edits = /** @type {Edit[]} */ ([]);
  #done = 0;
  #colours = new Map(content.gestures.map((name, index) => [name, index]));

  constructor() {
    super();
    this.#restore();
    addEventListener("storage", ({ key }) => key === STORAGE_KEY && this.#restore()); // the same page in another tab
  }

  /** @returns {Mark | undefined} */
  get mark() {
    return this.marks[this.selected];
  }

  get listed() {
    return this.order.filter(
      (i) => this.listsRejected || i === this.selected || statusOf(this.marks[i]) !== "rejected",
    );
  }

  get unchecked() {
    return this.order.filter((index) => statusOf(this.marks[index]) === "unchecked");
  }

  get canUndo() {
    return this.#done > 0;
  }

  get canRedo() {
    return this.#done < this.#edits.length;
  }

  /** Every name that a label could be given without typing. */
  get vocabulary() {
    const used = this.marks.flatMap(({ label }) => (label && label.name !== BACKGROUND ? [label.name] : []));
    return [...new Set([...this.names.keys(), ...used, ...content.gestures])];
  }

  /** @param {Partial<Pick<Session, "selected" | "person" | "listsRejected">>} view */
  show(view) {
    Object.assign(this, view);
    if (view.person !== undefined && this.mark?.person !== view.person) this.selected = -1;
    this.person = this.mark?.person ?? this.person;
    this.dispatchEvent(new Event("change"));
  }

  /** @param {Edit} edit */
  edit(edit) {
    this.#edits.splice(this.#done, Infinity, edit);
    this.#goTo(this.#done + 1);
  }

  /**
   * Undo (-1) or redo (1), and select what that changes.
   * @param {-1 | 1} direction
   */
  travel(direction) {
    this.selected = this.#edits[this.#done + Math.min(direction, 0)].marks?.[0]?.[0] ?? this.selected;
    this.#goTo(this.#done + direction);
  }

  /**
   * A label's name as it is shown.
   * @param {string} name
   */
  title(name) {
    return name === BACKGROUND ? "no gesture" : this.names.get(name) || name;
  }

  /** @param {string} name */
  colour(name) {
    if (name === BACKGROUND) return "#7d8898";
    if (!this.#colours.has(name)) this.#colours.set(name, this.#colours.size);
    return `#${PALETTE[(this.#colours.get(name) ?? 0) % PALETTE.length]}`;
  }

  /** @param {number} done */
  #goTo(done) {
    this.#done = done;
    this.#replay();
    try {
      localStorage.setItem(STORAGE_KEY, JSON.stringify({ edits: this.#edits, done }));
    } catch {
      notify("This browser's storage is full or switched off, so a reload would lose your work. Save the labels.");
    }
  }

  #restore() {
    try {
      ({ edits: this.#edits, done: this.#done } = JSON.parse(localStorage.getItem(STORAGE_KEY) ?? ""));
    } catch {
      // Nothing is stored yet, or storage is off, which the first edit reports.
    }
    this.#replay();
  }

  #replay() {
    const marks = (this.marks = [...content.marks]);
    this.names = new Map(content.groups);
    for (const edit of this.#edits.slice(0, this.#done)) {
      for (const [index, mark] of edit.marks ?? []) marks[index] = mark;
      for (const [group, name] of edit.names ?? []) this.names.set(group, name);
    }
    this.order = [...marks.keys()]
      .filter((index) => marks[index].event ?? marks[index].label)
      .sort((a, b) => spanOf(marks[a]).start - spanOf(marks[b]).start);
    this.show({ selected: this.order.includes(this.selected) ? this.selected : -1 });
  }
}
