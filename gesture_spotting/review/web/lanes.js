/** Paints the timeline: an overview, a ruler, three lanes of bars, and each gesture's confidence. */

import { blankContext, font, theme } from "#dom";
import { BACKGROUND, spanOf, statusOf } from "#labels";
import { clock, first, floorIndex, personOf } from "#recording";
import { BAR_HEIGHT, OVERVIEW_HEIGHT, RULER_BOTTOM } from "#timeline";

/**
 * @import { Bar, Lane, Timeline } from "#timeline"
 * @typedef {CanvasRenderingContext2D} Context
 */

const RULER_STEPS = [0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 1200, 1800, 3600]; // seconds
const GAP = 0.2; // seconds between ticks that show a person to have been out of view
const SIGNS = { right: "✓ ", wrong: "✕ ", renamed: "✕ ", unchecked: "", rejected: "", label: "" };

/**
 * @param {Timeline} timeline
 * @param {number} time of the playhead
 */
export function paintTimeline(timeline, time) {
  const { canvas, left, lanes, draft, session } = timeline;
  const context = blankContext(canvas);
  const { clientWidth: width, clientHeight: height } = canvas;
  paintOverview(context, timeline, time);
  for (const { title, top, bottom } of lanes) {
    fill(context, theme.line, 0, bottom, width, 1);
    write(context, title, 12, (top + bottom) / 2 + 1, left - 20, theme.text);
  }
  paintTraceTitles(context, timeline, time);
  context.beginPath();
  context.rect(left, OVERVIEW_HEIGHT, width, height);
  context.clip();
  paintRuler(context, timeline, height);
  const selected = draft?.span ?? (session.mark && spanOf(session.mark));
  if (selected) {
    const [from, to] = [timeline.x(selected.start), timeline.x(selected.end)];
    fill(context, theme.accent, from, RULER_BOTTOM, to - from, height, 0.08);
  }
  paintTraces(context, timeline);
  for (const lane of lanes) {
    const isDrafted = draft && lane.title === "Labels";
    for (const bar of lane.bars) if (!(isDrafted && bar.index === draft.index)) paintBar(context, timeline, lane, bar);
    if (isDrafted)
      paintBar(context, timeline, lane, {
        ...draft,
        top: lane.bars.find((bar) => bar.index === draft.index)?.top ?? lane.top + 4,
      });
  }
  const x = timeline.x(time);
  fill(context, theme.text, x - 0.75, RULER_BOTTOM - 8, 1.5, height);
  context.fill(new Path2D(`M${x - 5} ${RULER_BOTTOM - 9}h10l-5 7z`));
}

/** @type {(context: Context, colour: string, x: number, y: number, width: number, height: number, alpha?: number) => void} */
function fill(context, colour, x, y, width, height, alpha = 1) {
  context.fillStyle = colour;
  context.globalAlpha = alpha;
  context.fillRect(x, y, width, height);
  context.globalAlpha = 1;
}

/**
 * Write as much of a text as there is room for.
 * @type {(context: Context, text: string, x: number, y: number, room: number, colour: string) => void}
 */
function write(context, text, x, y, room, colour) {
  const share = room / context.measureText(text).width;
  const letters = Math.floor(share * text.length) - 2;
  context.fillStyle = colour;
  if (share >= 1) context.fillText(text, x, y);
  else if (letters >= 2) context.fillText(`${text.slice(0, letters).toWellFormed()}…`, x, y, room);
}

/** @type {(context: Context, timeline: Timeline, time: number) => void} */
function paintOverview(context, timeline, time) {
  const { session, left, start, seconds } = timeline;
  const person = personOf(session.person);
  /** @type {(colour: string, from: number, to: number, inset: number, alpha?: number) => void} */
  const stretch = (colour, from, to, inset, alpha) => {
    const x = timeline.overviewX(from);
    fill(context, colour, x, inset, Math.max(timeline.overviewX(to) - x, 1.5), OVERVIEW_HEIGHT - 2 * inset, alpha);
  };
  fill(context, theme.page, 0, 0, timeline.canvas.clientWidth, OVERVIEW_HEIGHT, 0.6);
  write(context, "Overview", 12, OVERVIEW_HEIGHT / 2 + 1, left - 20, theme.muted);
  stretch(theme.raised, person.start, person.end, 7);
  for (const mark of session.order.map((index) => session.marks[index])) {
    const span = spanOf(mark);
    const alpha = mark.person === person.id ? 0.9 : 0.25;
    if (statusOf(mark) !== "rejected") stretch(session.colour(span.name), span.start, span.end, 9, alpha);
  }
  stretch(theme.accent, start, start + seconds, 3, 0.16);
  for (const edge of [start, start + seconds]) stretch(theme.accent, edge, edge, 3);
  stretch(theme.text, time, time, 3);
}

/** @type {(context: Context, timeline: Timeline, height: number) => void} */
function paintRuler(context, timeline, height) {
  const { start, seconds, width } = timeline;
  const step = RULER_STEPS.find((own) => (own / seconds) * width >= 64) ?? seconds;
  context.font = font(11, 400);
  for (let count = Math.floor((start - first) / step); first + count * step <= start + seconds; count++) {
    const x = Math.round(timeline.x(first + count * step));
    fill(context, theme.line, x, OVERVIEW_HEIGHT + 6, 1, height, 0.6);
    write(context, clock(first + count * step, step < 1 ? 1 : 0), x + 5, OVERVIEW_HEIGHT + 12, 60, theme.muted);
  }
  fill(context, theme.line, 0, RULER_BOTTOM, timeline.canvas.clientWidth, 1);
  context.font = font(12);
}

/** @type {(context: Context, timeline: Timeline, lane: Lane, bar: Bar) => void} */
function paintBar(context, timeline, lane, { index, span, top, next }) {
  const { session, left } = timeline;
  const x = timeline.x(span.start);
  const width = Math.max(timeline.x(span.end) - x, span.start === span.end ? 4 : 1.5);
  if (x + width < left || x > left + timeline.width + 12) return;
  const mark = session.marks[index];
  const status = lane.title === "Labels" ? "label" : statusOf(mark);
  const isRefuted = status === "wrong" || status === "renamed" || span.name === BACKGROUND;
  const colour = span.name ? session.colour(isRefuted ? BACKGROUND : span.name) : theme.accent;
  const isSolid = status === "label" && !isRefuted;
  const isSelected = index === session.selected;
  if (width < 4 && !isSelected)
    return fill(context, colour, x, top, width, BAR_HEIGHT, status === "rejected" ? 0.4 : 0.9);
  context.beginPath();
  context.roundRect(x + 0.5, top + 0.5, width - 1, BAR_HEIGHT - 1, 5);
  Object.assign(context, { fillStyle: colour, globalAlpha: isSolid ? 1 : status === "rejected" ? 0.07 : 0.22 }).fill();
  context.setLineDash(status === "rejected" && !isSelected ? [2, 4] : []);
  Object.assign(context, {
    strokeStyle: isSelected ? theme.text : colour,
    lineWidth: isSelected ? 2 : 1,
    globalAlpha: 1,
  }).stroke();
  if (isSelected && width > 20)
    for (const edge of [x + 3, x + width - 5]) fill(context, theme.text, edge, top + 7, 2, BAR_HEIGHT - 14);
  const reason = lane.title === "Rejected" ? ` · ${mark.event?.rejected}` : "";
  const text = SIGNS[status] + session.title(span.name) + reason;
  const [from, middle] = [Math.max(x, left) + (isSelected ? 9 : 6), top + BAR_HEIGHT / 2 + 0.5];
  const inside = x + width - from - 4;
  const beside = Math.min(next ? timeline.x(next.span.start) : Infinity, left + timeline.width) - x - width - 12;
  const needed = context.measureText(text).width;
  const ink = isRefuted ? theme.muted : colour;
  if (inside < needed && needed <= beside) write(context, text, x + width + 5, middle, beside, ink);
  else write(context, text, from, middle, inside, isSolid ? theme.page : ink);
}

/**
 * Each gesture's name, and its confidence at the playhead.
 * @type {(context: Context, timeline: Timeline, time: number) => void}
 */
function paintTraceTitles(context, { session, lanes, left, traceHeight }, time) {
  const { ticks, traces } = personOf(session.person);
  const tick = floorIndex(ticks, time + 1e-3);
  const isWide = left > 100;
  context.font = font(11, 400);
  traces.forEach(({ name, values }, row) => {
    const y = lanes[lanes.length - 1].bottom + 4 + (row + 0.6) * traceHeight;
    const value = time - ticks[tick] < GAP ? values[tick] / 255 : 0;
    const colour = value >= 0.5 ? session.colour(name) : theme.muted;
    write(context, name, 12, y, left - (isWide ? 52 : 16), colour);
    if (isWide && value >= 0.01) write(context, value.toFixed(2), left - 34, y, 30, colour);
  });
}

/**
 * Each column of pixels shows the highest of its ticks, so that no peak is lost at any zoom.
 * @type {(context: Context, timeline: Timeline) => void}
 */
function paintTraces(context, { session, lanes, start, seconds, left, width, traceHeight }) {
  const { ticks, traces } = personOf(session.person);
  const columns = Array.from({ length: width + 13 }, (_, x) => start + (x * seconds) / width);
  const firsts = columns.map((time) => floorIndex(ticks, time));
  traces.forEach(({ name, values }, row) => {
    const base = Math.round(lanes[lanes.length - 1].bottom + 4 + (row + 1) * traceHeight);
    fill(context, theme.line, left, base, columns.length, 1, 0.5);
    Object.assign(context, { fillStyle: session.colour(name), globalAlpha: 0.8 });
    let [from, height] = [0, 0]; // of the run of equal columns being gathered
    for (let x = 0; x < columns.length; x++) {
      let peak = columns[x] - ticks[firsts[x]] < GAP ? values[firsts[x]] : 0;
      for (let tick = firsts[x] + 1; tick <= firsts[x + 1]; tick++) peak = Math.max(peak, values[tick]);
      const next = x + 1 < columns.length ? Math.floor((peak / 255) * (traceHeight - 1.5)) : 0;
      if (next === height) continue;
      if (height) context.fillRect(left + from, base - height, x - from, height);
      [from, height] = [x, next];
    }
    context.globalAlpha = 1;
  });
}
