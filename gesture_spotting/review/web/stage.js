/** The people in one frame: over the video, or else from the front and from the side. */

import { blankContext, clamp, font, theme } from "#dom";
import { spanOf, statusOf } from "#labels";
import { content, people, personOf, times, videoUrl } from "#recording";

/**
 * @import { Person, Pose } from "#recording"
 * @import { Session } from "#session"
 * @typedef {(point: number[]) => number[]} Projection From a pose's point to the canvas.
 * @typedef {{ x: number, width: number, height: number }} Pane
 */

const COLOURS = { left: "#ffab5e", right: "#6cc4ff", trunk: "#c9d3e0" };
const PANE_METRES = 2.6;
const TRAIL_SECONDS = 0.7;

/** @param {string[]} names */
const indices = (...names) => names.map((name) => content.joints.indexOf(name));
const [HEAD] = indices("head");
const TRUNK = indices("left_shoulder", "right_shoulder", "right_hip", "left_hip");
const WRISTS = indices("left_wrist", "right_wrist");

/** @param {number} joint */
const colourOf = (joint) => (content.joints[joint].startsWith("left") ? COLOURS.left : COLOURS.right);

/** @param {number[]} values */
const mean = (values) => values.reduce((sum, value) => sum + value, 0) / Math.max(values.length, 1);

export class Stage {
  /** @type {{ person: number, points: Pose }[]} */
  #drawn = [];
  #canvas;
  #video;
  #session;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {HTMLVideoElement} video
   * @param {Session} session
   */
  constructor(canvas, video, session) {
    this.#canvas = canvas;
    this.#video = video;
    this.#session = session;
    canvas.addEventListener("click", ({ offsetX, offsetY }) => {
      const distances = this.#drawn.map(({ points }) =>
        Math.min(...points.map((point) => (point ? Math.hypot(point[0] - offsetX, point[1] - offsetY) : Infinity))),
      );
      const nearest = Math.min(...distances);
      if (nearest < 60) session.show({ person: this.#drawn[distances.indexOf(nearest)].person });
    });
  }

  /** @param {number} frame */
  draw(frame) {
    const context = blankContext(this.#canvas);
    const { clientWidth: width, clientHeight: height } = this.#canvas;
    const chosen = personOf(this.#session.person);
    const present = [...people.values()].filter((person) => person.rowAt(frame) >= 0);
    present.sort((a, b) => Number(a === chosen) - Number(b === chosen));
    this.#drawn = [];
    if (videoUrl) {
      const shape = this.#video.videoWidth / this.#video.videoHeight || 4 / 3;
      const shown = Math.min(width, height * shape);
      /** @type {Projection} */
      const project = ([x, y]) => [width / 2 + (x - 0.5) * shown, height / 2 + ((y - 0.5) * shown) / shape];
      for (const person of present) this.#drawPerson(context, person, frame, project, 3);
    } else if (present.length) {
      const centre = present[present.length - 1];
      const front = { x: 0, width: width * 0.64, height };
      const side = { x: front.width, width: width - front.width, height };
      const limb = (0.062 * height) / PANE_METRES;
      drawPane(context, side, "From the side", "camera at the left");
      drawFigure(context, centre, centre.rowAt(frame), following(centre, centre.rowAt(frame), side, 90), limb);
      drawPane(context, front, "From the camera", "left limbs are orange");
      const project = following(centre, centre.rowAt(frame), front, 0);
      context.save();
      context.beginPath();
      context.rect(0, 0, front.width, height);
      context.clip();
      for (const person of present) this.#drawPerson(context, person, frame, project, limb);
      context.restore();
    }
    if (!present.includes(chosen))
      drawTag(context, `Person ${chosen.id} is not in view`, width / 2, height - 22, theme.muted);
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {Person} person
   * @param {number} frame
   * @param {Projection} project
   * @param {number} limb
   */
  #drawPerson(context, person, frame, project, limb) {
    const session = this.#session;
    context.globalAlpha = person.id === session.person ? 1 : 0.4;
    const points = drawFigure(context, person, person.rowAt(frame), project, limb);
    this.#drawn.push({ person: person.id, points });
    const seen = points.filter((point) => point !== null);
    const current = session.marks.filter(
      (mark) => mark.person === person.id && (mark.label ?? mark.event) && isAt(spanOf(mark), times[frame]),
    );
    const mark = current.find((own) => own === session.mark) ?? current.find((own) => statusOf(own) !== "rejected");
    const caption = [people.size > 1 ? `Person ${person.id}` : "", mark ? session.title(spanOf(mark).name) : ""];
    if (seen.length && caption.some(Boolean)) {
      const top = Math.min(...seen.map(([, y]) => y)) - (videoUrl ? 44 : 2 * limb + 18);
      const colour = mark ? session.colour(spanOf(mark).name) : theme.muted;
      context.globalAlpha = person.id === session.person ? 1 : 0.7;
      drawTag(context, caption.filter(Boolean).join(" · "), (points[HEAD] ?? seen[0])[0], Math.max(top, 16), colour);
    }
    context.globalAlpha = 1;
  }
}

/**
 * @param {{ start: number, end: number }} span
 * @param {number} time
 */
const isAt = ({ start, end }, time) => start - 0.05 <= time && time <= end + 0.05;

/**
 * A view from so many degrees round a person, which follows them smoothly.
 * @param {Person} person
 * @param {number} row
 * @param {Pane} pane
 * @param {number} degrees
 * @returns {Projection}
 */
export function following(person, row, { x: left, width, height }, degrees) {
  const poses = person
    .around(row, 1, 1)
    .map((pose) => pose.filter((point) => point !== null))
    .filter((pose) => pose.length);
  const [sin, cos] = [Math.sin, Math.cos].map((f) => f((degrees * Math.PI) / 180));
  /** @param {number[]} point */
  const across = ([x, y]) => x * sin - y * cos;
  const middle = mean(poses.flat().map(across));
  const floor = mean(poses.map((pose) => Math.min(...pose.map(([, , z]) => z))));
  const scale = height / PANE_METRES;
  return (point) => [left + width / 2 + (across(point) - middle) * scale, height * 0.92 - (point[2] - floor) * scale];
}

/**
 * Draw a person with the recent path of their wrists, and return their joints' places on the canvas.
 * @param {CanvasRenderingContext2D} context
 * @param {Person} person
 * @param {number} row
 * @param {Projection} project
 * @param {number} limb its thickness in pixels
 */
export function drawFigure(context, person, row, project, limb) {
  const poses = person.around(row, TRAIL_SECONDS, 0).map((pose) => pose.map((point) => point && project(point)));
  const points = poses[poses.length - 1];
  const opacity = context.globalAlpha;
  /** @type {(ends: Pose, colour: string, width: number, alpha?: number) => void} */
  const line = ([from, to], colour, width, alpha = 1) => {
    if (!from || !to) return;
    Object.assign(context, { strokeStyle: colour, lineWidth: width, globalAlpha: opacity * alpha });
    context.beginPath();
    context.moveTo(from[0], from[1]);
    context.lineTo(to[0], to[1]);
    context.stroke();
  };
  for (const wrist of WRISTS) {
    poses
      .slice(1)
      .forEach((pose, age) =>
        line([poses[age][wrist], pose[wrist]], colourOf(wrist), limb / 3, (0.6 * age) / poses.length),
      );
  }
  const [trunk, head] = [TRUNK.map((joint) => points[joint]), points[HEAD]];
  if (!videoUrl) {
    Object.assign(context, { fillStyle: COLOURS.trunk, globalAlpha: 0.16 * opacity });
    context.beginPath();
    for (const point of trunk) if (point) context.lineTo(point[0], point[1]);
    context.fill();
    line([head, head && [head[0], head[1] - 0.3 * limb]], COLOURS.trunk, 3.1 * limb);
  }
  const inTrunk = Object.groupBy(content.bones, (bone) =>
    bone.every((joint) => TRUNK.includes(joint)) ? "yes" : "no",
  );
  for (const [a, b] of inTrunk.yes ?? []) line([points[a], points[b]], COLOURS.trunk, 0.7 * limb);
  for (const [a, b] of inTrunk.no ?? []) line([points[a], points[b]], colourOf(b), limb);
  context.globalAlpha = opacity;
  return points;
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Pane} pane
 * @param {string} title
 * @param {string} hint
 */
function drawPane(context, { x, width, height }, title, hint) {
  context.fillStyle = "#ffffff0a";
  for (let metres = 0; metres < 2.2; metres += 0.5)
    context.fillRect(x, Math.round(height * (0.92 - metres / PANE_METRES)), width, 1);
  context.fillRect(x, height * 0.92, width, height);
  context.fillStyle = theme.line;
  context.fillRect(x - 1, 0, 1, height);
  Object.assign(context, { fillStyle: theme.muted, font: font(12), textAlign: "left" });
  context.fillText(width > 300 ? `${title}, ${hint}` : title, x + 12, 18);
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {string} text
 * @param {number} x of its middle
 * @param {number} y
 * @param {string} colour
 */
function drawTag(context, text, x, y, colour) {
  Object.assign(context, { font: font(13, 600), textAlign: "center", fillStyle: colour });
  const width = clamp(context.measureText(text).width, 0, 320);
  context.beginPath();
  context.roundRect(x - width / 2 - 9, y - 12, width + 18, 24, 12);
  context.fill();
  context.fillStyle = theme.page;
  context.fillText(text, x, y + 0.5, width);
}
