/** What `page.py` packed into the page. Times are seconds on the source's clock. */

import { byId, clamp } from "#dom";

/**
 * @typedef {{ name: string, start: number, end: number }} Label
 * @typedef {Label & { time: number, confidence: number, rejected: string | null }} Spotted
 * @typedef {{ person: number, event: Spotted | null, label: Label | null }} Mark
 *   What the model said of a stretch of time, and what the user says. Only labels are edited and saved.
 * @typedef {{ id: number, frames: string, points: string, ticks: string, traces: [string, string][] }} PackedPerson
 * @typedef {(number[] | null)[]} Pose
 *   Each joint, if seen: x and y as shares of the image where there is a video, or else x, y and z in metres.
 */

/**
 * @type {{
 *   source: string, labelsPath: string, labelsName: string, key: string, gestures: string[], minConfidence: number,
 *   groups: [string, string][], marks: Mark[], times: string, joints: string[], bones: [number, number][],
 *   people: PackedPerson[], mainPerson: number
 * }}
 */
export const content = JSON.parse(byId("content").textContent);

const UNSEEN = -32768;

/** @param {string} text */
const unpack = (text) => Uint8Array.fromBase64(text).buffer;

const video = new Blob([unpack(byId("video-data").textContent)], { type: "video/mp4" });
byId("video-data").remove();
export const videoUrl = video.size ? URL.createObjectURL(video) : null;

export const times = new Float64Array(unpack(content.times));
export const first = times[0];
export const last = times[times.length - 1];

/**
 * The place of the last value that is no greater than this one, or -1.
 * @param {ArrayLike<number>} sorted
 * @param {number} value
 */
export function floorIndex(sorted, value) {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (sorted[middle] <= value) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

/**
 * The frame on show at this time.
 * @param {number} time
 */
export const frameAt = (time) => clamp(floorIndex(times, time + 2e-4), 0, times.length - 1);

/**
 * A time as a player shows it, from the recording's start.
 * @param {number} time
 */
export function clock(time, digits = 1) {
  const seconds = Number(Math.max(time - first, 0).toFixed(digits));
  return `${Math.floor(seconds / 60)}:${(seconds % 60).toFixed(digits).padStart(digits ? digits + 3 : 2, "0")}`;
}

export class Person {
  #points;

  /** @param {PackedPerson} packed */
  constructor({ id, frames, points, ticks, traces }) {
    this.id = id;
    this.frames = new Uint32Array(unpack(frames));
    this.start = times[this.frames[0]];
    this.end = times[this.frames[this.frames.length - 1]];
    this.ticks = new Float64Array(unpack(ticks));
    /** Each gesture's probability at the ticks, from 0 to 255. */
    this.traces = traces.map(([name, values]) => ({ name, values: new Uint8Array(unpack(values)) }));
    this.#points = new Int16Array(unpack(points));
  }

  /**
   * The row of this person's that shows a frame, or -1 if they are out of view.
   * @param {number} frame
   */
  rowAt(frame) {
    const row = floorIndex(this.frames, frame);
    return row >= 0 && times[frame] - times[this.frames[row]] < 0.05 ? row : -1;
  }

  /**
   * @param {number} row
   * @returns {Pose}
   */
  pose(row) {
    const [size, unit] = videoUrl ? [2, 10_000] : [3, 1000];
    return content.joints.map((_, joint) => {
      const at = (row * content.joints.length + joint) * size;
      return this.#points[at] === UNSEEN ? null : Array.from(this.#points.subarray(at, at + size), (x) => x / unit);
    });
  }

  /**
   * The poses from so many seconds before a row to so many after.
   * @param {number} row
   * @param {number} before
   * @param {number} after
   */
  around(row, before, after) {
    const time = times[this.frames[row]];
    const [from, to] = [time - before, time + after].map((end) => floorIndex(this.frames, frameAt(end)));
    const start = Math.min(from + 1, row);
    return Array.from({ length: to - start + 1 }, (_, index) => this.pose(start + index));
  }
}

export const people = new Map(content.people.map((packed) => [packed.id, new Person(packed)]));

/** @param {number} id */
export const personOf = (id) => /** @type {Person} */ (people.get(id));
