/** The timeline's layout, and what the pointer does on it. `lanes.js` paints it. */

import { clamp } from "#dom";
import { spanOf, withEdge } from "#labels";
import { first, frameAt, last, personOf, times } from "#recording";

/**
 * @import { Player } from "#player"
 * @import { Label, Mark } from "#recording"
 * @import { Session } from "#session"
 * @typedef {{ index: number, span: Label, top: number, next?: Bar }} Bar `next` is the one after it in its row.
 * @typedef {{ title: "Events" | "Rejected" | "Labels", top: number, bottom: number, bars: Bar[] }} Lane
 */

export const OVERVIEW_HEIGHT = 24;
export const RULER_BOTTOM = 48;
export const BAR_HEIGHT = 22;
const MAX_ROWS = 3; // of overlapping bars in a lane
const GRIP = 6; // pixels either side of a bar's end
const SHORTEST_VIEW = 1; // seconds
const DURATION = Math.max(last - first, SHORTEST_VIEW);

/** Dispatches `change` when it must be painted again. */
export class Timeline extends EventTarget {
  /** The stretch of time on show, in seconds. */
  start = first;
  seconds = Math.min(DURATION, innerWidth < 600 ? 15 : 40);
  lanes = /** @type {Lane[]} */ ([]);
  /** In pixels: where time begins, to the right of the rows' titles, and how far it runs. */
  left = 0;
  width = 0;
  traceHeight = 0;
  /** The label being dragged out, and the index of its mark unless it is new. */
  draft = /** @type {{ index: number, span: Label } | null} */ (null);
  #player;
  #add;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Session} session
   * @param {Player} player
   * @param {(start: number, end: number) => void} add called with a stretch that the user has dragged out
   */
  constructor(canvas, session, player, add) {
    super();
    this.canvas = canvas;
    this.session = session;
    this.#player = player;
    this.#add = add;
    canvas.addEventListener("pointerdown", (press) => press.button === 0 && this.#press(press));
    canvas.addEventListener("pointermove", (move) => move.buttons || this.#hover(move));
    canvas.addEventListener("wheel", (turn) => this.#wheel(turn), { passive: false });
    session.addEventListener("change", () => this.#layOut());
    player.addEventListener("change", () => this.#follow());
    new ResizeObserver(() => requestAnimationFrame(() => this.#layOut())).observe(document.body);
    this.#layOut();
  }

  /** @param {number} time */
  x(time) {
    return this.left + ((time - this.start) / this.seconds) * this.width;
  }

  /**
   * A time's place in the overview, which shows the whole recording.
   * @param {number} time
   */
  overviewX(time) {
    return this.left + ((time - first) / DURATION) * this.width;
  }

  /**
   * @param {number} factor above 1 shows more time
   * @param {number} [fixed] the time that stays where it is
   */
  zoom(factor, fixed = clamp(this.#player.time, this.start, this.start + this.seconds)) {
    const seconds = clamp(this.seconds * factor, SHORTEST_VIEW, DURATION);
    const start = fixed - ((fixed - this.start) * seconds) / this.seconds;
    this.seconds = seconds;
    this.#scrollTo(start);
  }

  /** @param {number} start */
  #scrollTo(start) {
    this.start = clamp(start, first, first + DURATION - this.seconds);
    this.dispatchEvent(new Event("change"));
  }

  #follow() {
    const { time } = this.#player;
    if (!this.draft && (time < this.start || time > this.start + this.seconds)) this.#scrollTo(time - this.seconds / 4);
  }

  #layOut() {
    this.left = this.canvas.clientWidth < 600 ? 88 : 168;
    this.width = this.canvas.clientWidth - this.left - 12;
    const { marks, order, person } = this.session;
    const own = order.filter((index) => marks[index].person === person);
    /** @type {[Lane["title"], (mark: Mark) => Label | null][]} */
    const kinds = [
      ["Events", ({ event }) => (event?.rejected ? null : event)],
      ["Rejected", ({ event }) => (event?.rejected ? event : null)],
      ["Labels", ({ label }) => label],
    ];
    let top = RULER_BOTTOM;
    this.lanes = kinds.map(([title, spanIn]) => {
      const ends = [-Infinity];
      const spans = own.flatMap((index) => [spanIn(marks[index])].flatMap((span) => (span ? [{ index, span }] : [])));
      const bars = spans
        .toSorted((a, b) => a.span.start - b.span.start)
        .map(({ index, span }) => {
          const free = ends.findIndex((end) => end <= span.start + 0.2);
          const row = free >= 0 ? free : Math.min(ends.length, MAX_ROWS - 1);
          ends[row] = span.end;
          return { index, span, top: top + 4 + row * (BAR_HEIGHT + 2) };
        });
      for (const row of Map.groupBy(/** @type {Bar[]} */ (bars), (bar) => bar.top).values())
        row.forEach((bar, place) => (bar.next = row[place + 1]));
      return { title, bars, top, bottom: (top += 6 + ends.length * (BAR_HEIGHT + 2)) };
    });
    const traces = personOf(person).traces.length;
    this.traceHeight = clamp((0.2 * innerHeight) / traces, 13, 26);
    this.canvas.style.height = `${Math.round(top + traces * this.traceHeight + (traces ? 8 : 0))}px`;
    this.dispatchEvent(new Event("change"));
  }

  /** @param {MouseEvent} event */
  #timeAt({ offsetX }) {
    return clamp(
      this.start + ((offsetX - this.left) / this.width) * this.seconds,
      this.start,
      this.start + this.seconds,
    );
  }

  /**
   * What is under the pointer. The selected bar wins where two meet.
   * @param {MouseEvent} event
   */
  #hit({ offsetX: x, offsetY: y }) {
    const lane = this.lanes.find(({ top, bottom }) => x >= this.left && top <= y && y < bottom);
    /** @type {(bar: Bar, reach: number) => boolean} */
    const covers = ({ span, top }, reach) =>
      top <= y && y <= top + BAR_HEIGHT && this.x(span.start) - reach <= x && x <= this.x(span.end) + reach;
    const near = lane?.bars.filter((bar) => covers(bar, GRIP)) ?? [];
    const bar =
      near.find(({ index }) => index === this.session.selected) ??
      near.findLast((own) => covers(own, 0)) ??
      near.at(-1);
    if (!bar) return { lane };
    const [toStart, toEnd] = [x - this.x(bar.span.start), this.x(bar.span.end) - x];
    /** @type {"start" | "end"} */
    const edge = toStart < toEnd ? "start" : "end";
    return { lane, bar, edge: Math.min(toStart, toEnd) <= GRIP ? edge : undefined };
  }

  /** @param {PointerEvent} move */
  #hover(move) {
    const { lane, bar, edge } = this.#hit(move);
    const elsewhere = lane?.title === "Labels" ? "copy" : move.offsetY < OVERVIEW_HEIGHT ? "grab" : "";
    this.canvas.style.cursor = edge ? "ew-resize" : bar ? "pointer" : elsewhere;
    this.canvas.title = bar ? this.session.title(bar.span.name) : "";
  }

  /** @param {PointerEvent} press */
  #press(press) {
    const [{ lane, bar, edge }, session, player] = [this.#hit(press), this.session, this.#player];
    /** @param {PointerEvent} event */
    const frameTime = (event) => times[frameAt(this.#timeAt(event))];
    /** @param {PointerEvent} event */
    const centre = ({ offsetX }) =>
      this.#scrollTo(first + ((offsetX - this.left) / this.width) * DURATION - this.seconds / 2);
    if (press.offsetX < this.left) return;
    if (press.offsetY < OVERVIEW_HEIGHT) {
      centre(press);
      return this.#drag(press, centre);
    }
    const from = frameTime(press);
    player.seek(from);
    if (bar) session.show({ selected: bar.index });
    this.#drag(
      press,
      (move) => {
        const time = frameTime(move);
        if (bar && edge)
          this.draft = { index: bar.index, span: spanOf(withEdge(session.marks[bar.index], edge, time)) };
        else if (!bar && lane?.title === "Labels") {
          this.draft = { index: -1, span: { name: "", start: Math.min(from, time), end: Math.max(from, time) } };
        }
        player.seek(time);
      },
      ({ index, span }) => {
        if (index < 0) this.#add(span.start, span.end);
        else session.edit({ marks: [[index, { ...session.marks[index], label: span }]] });
      },
    );
  }

  /**
   * Follow the pointer until it is released. A press that hardly moves is a click, and no drag.
   * @param {PointerEvent} press
   * @param {(move: PointerEvent) => void} move
   * @param {(draft: NonNullable<Timeline["draft"]>) => void} [drop]
   */
  #drag(press, move, drop) {
    const [dragging, canvas] = [new AbortController(), this.canvas];
    const options = { signal: dragging.signal };
    let hasMoved = false;
    /** @param {PointerEvent} event */
    const end = ({ type }) => {
      const { draft } = this;
      dragging.abort();
      this.draft = null;
      if (draft && type === "pointerup") drop?.(draft);
      this.dispatchEvent(new Event("change"));
    };
    canvas.setPointerCapture(press.pointerId);
    canvas.addEventListener(
      "pointermove",
      (event) => (hasMoved ||= Math.abs(event.clientX - press.clientX) > 3) && move(event),
      options,
    );
    canvas.addEventListener("pointerup", end, options);
    canvas.addEventListener("pointercancel", end, options);
  }

  /** @param {WheelEvent} turn */
  #wheel(turn) {
    const isSideways = turn.shiftKey || Math.abs(turn.deltaX) > Math.abs(turn.deltaY);
    const pageScrolls = document.documentElement.scrollHeight > innerHeight;
    if (turn.ctrlKey || turn.metaKey) this.zoom(Math.exp(clamp(turn.deltaY, -40, 40) / 120), this.#timeAt(turn));
    else if (isSideways || !pageScrolls)
      this.#scrollTo(this.start + ((turn.deltaX + turn.deltaY) / this.width) * this.seconds);
    else return;
    turn.preventDefault();
  }
}
