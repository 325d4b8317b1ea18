/** The side panel: the selected mark, the list of all marks, and discovery's groups. */

import { blankContext, byId, nameTag, swatch, tag } from "#dom";
import { BACKGROUND, cleanName, spanOf, statusOf } from "#labels";
import { clock, content, frameAt, people, personOf } from "#recording";
import { drawFigure, following } from "#stage";

/**
 * @import { Mark } from "#recording"
 * @import { Session } from "#session"
 */

const ROW_HEIGHT = 34;
const STATUS_TITLES = {
  unchecked: "to check",
  rejected: "rejected",
  right: "right",
  wrong: "wrong",
  renamed: "renamed",
  label: "label",
};

/** @param {Mark} mark */
const badge = (mark) => tag("span", { class: `badge ${statusOf(mark)}` }, STATUS_TITLES[statusOf(mark)]);

/**
 * A mark's colour and name. A wrong event keeps the name that it was reported under.
 * @type {(session: Session, mark: Mark) => HTMLElement[]}
 */
function heading(session, mark) {
  const { name } = spanOf(mark);
  return [
    swatch(session.colour(name)),
    nameTag(session.title(name === BACKGROUND ? (mark.event?.name ?? name) : name)),
  ];
}

/** @param {Session} session */
export function showDetails(session) {
  const { mark } = session;
  if (!mark) {
    const advice = "Click a bar or a row, or press ↓. Each verdict takes you to the next event that is left to check.";
    return byId("details").replaceChildren(tag("h2", {}, "Nothing selected"), tag("p", {}, advice));
  }
  const [{ start, end }, { event }] = [spanOf(mark), mark];
  const whose = people.size > 1 ? `Person ${mark.person}, ` : "";
  let account = "No event of the model's matches this label.";
  if (event?.rejected) account = `Not reported: ${event.rejected}. Confidence ${event.confidence.toFixed(2)}.`;
  else if (event) {
    const renamed = statusOf(mark) === "renamed" ? ` as ${event.name}` : "";
    account = `Reported${renamed} at ${clock(event.time, 2)}, confidence ${event.confidence.toFixed(2)}.`;
  }
  byId("details").replaceChildren(
    tag("h2", {}, ...heading(session, mark), badge(mark)),
    tag("p", {}, `${whose}${clock(start, 2)} to ${clock(end, 2)} (${(end - start).toFixed(1)} s)`),
    tag("p", {}, content.gestures.length ? account : ""),
  );
}

/** Only the rows in sight exist, so that thousands cost no more than ten. */
export class MarkList {
  #listed = /** @type {number[]} */ ([]);
  #list = byId("list");
  #session;

  /**
   * @param {Session} session
   * @param {(index: number) => void} choose
   */
  constructor(session, choose) {
    this.#session = session;
    this.#list.addEventListener("scroll", () => this.#showRows());
    this.#list.addEventListener("click", ({ target }) => {
      const row = target instanceof Element && target.closest("[data-index]");
      if (row) choose(Number(row.getAttribute("data-index")));
    });
    new ResizeObserver(() => this.#showRows()).observe(this.#list);
  }

  show() {
    const list = this.#list;
    this.#listed = this.#session.listed;
    byId("rows").style.height = `${this.#listed.length * ROW_HEIGHT}px`;
    const top = this.#listed.indexOf(this.#session.selected) * ROW_HEIGHT;
    const isOutOfSight = top < list.scrollTop || top + ROW_HEIGHT > list.scrollTop + list.clientHeight;
    if (top >= 0 && isOutOfSight) list.scrollTop = top - (list.clientHeight - ROW_HEIGHT) / 2;
    list.setAttribute("aria-activedescendant", top >= 0 ? `mark-${this.#session.selected}` : "");
    this.#showRows();
  }

  #showRows() {
    const session = this.#session;
    const from = Math.max(Math.floor(this.#list.scrollTop / ROW_HEIGHT) - 4, 0);
    const rows = this.#listed.slice(from, from + this.#list.clientHeight / ROW_HEIGHT + 10).map((index, offset) => {
      const mark = session.marks[index];
      const notes = [mark.event?.confidence.toFixed(2), people.size > 1 && `person ${mark.person}`];
      return tag(
        "div",
        {
          id: `mark-${index}`,
          role: "option",
          style: `top: ${(from + offset) * ROW_HEIGHT}px`,
          "data-index": index,
          "aria-selected": index === session.selected,
          "aria-posinset": from + offset + 1,
          "aria-setsize": this.#listed.length,
        },
        tag("time", {}, clock(spanOf(mark).start)),
        ...heading(session, mark),
        tag("small", {}, notes.filter(Boolean).join(" · ")),
        badge(mark),
      );
    });
    byId("rows").replaceChildren(...rows);
  }
}

/** A card for each group that `discover` found, with a typical performance playing and a field for its name. */
export class GroupList {
  #cards;
  #session;

  /**
   * @param {Session} session
   * @param {(index: number) => void} choose
   */
  constructor(session, choose) {
    this.#session = session;
    this.#cards = content.groups.map(([group], number) => {
      const [canvas, count] = [tag("canvas", {}), tag("span", {})];
      const input = tag("input", {
        id: `group-${number}`,
        maxlength: 100,
        placeholder: "No name: motion to ignore",
        autocomplete: "off",
      });
      const button = tag("button", { "aria-label": `Play the next ${group}` }, canvas);
      const card = { group, canvas, count, input, members: /** @type {number[]} */ ([]), typical: -1 };
      input.addEventListener("change", () => session.edit({ names: [[group, cleanName(input.value)]] }));
      button.addEventListener("click", () => {
        if (card.members.length)
          choose(card.members[(card.members.indexOf(session.selected) + 1) % card.members.length]);
      });
      const label = tag("label", { for: input.id }, swatch(session.colour(group)), nameTag(group), count);
      byId("groups").append(tag("div", { class: "group" }, button, label, input));
      return card;
    });
    if (this.#cards.length && !matchMedia("(prefers-reduced-motion)").matches)
      setInterval(() => this.#animate(performance.now() / 1000), 66);
  }

  show() {
    const { marks, order, names } = this.#session;
    /** @param {number} index */
    const length = (index) => spanOf(marks[index]).end - spanOf(marks[index]).start;
    for (const card of this.#cards) {
      card.members = order.filter((index) => marks[index].label?.name === card.group);
      card.typical = card.members.toSorted((a, b) => length(a) - length(b))[card.members.length >> 1] ?? -1;
      card.count.textContent = card.members.length ? `· ${card.members.length} times` : "· only in other recordings";
      card.input.value = names.get(card.group) ?? "";
    }
    this.#animate(1);
  }

  /** @param {number} seconds */
  #animate(seconds) {
    for (const { canvas, typical } of this.#cards) {
      const mark = this.#session.marks[typical];
      if (!mark || !canvas.checkVisibility()) continue;
      const [{ start, end }, person] = [spanOf(mark), personOf(mark.person)];
      const row = person.rowAt(frameAt(start + (seconds % Math.max(end - start, 0.5))));
      const pane = { x: 0, width: canvas.clientWidth, height: canvas.clientHeight };
      if (row >= 0) drawFigure(blankContext(canvas), person, row, following(person, row, pane, 25), 2.4);
    }
  }
}
