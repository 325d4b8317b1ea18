/** Helpers for elements and canvases. Strings become text nodes, never markup. */

/**
 * The page's element of this id.
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} type
 */
export function find(id, type) {
  const element = document.getElementById(id);
  if (!(element instanceof type)) throw new TypeError(`#${id} is no ${type.name}`);
  return element;
}

/** @param {string} id */
export const byId = (id) => find(id, HTMLElement);

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} name
 * @param {Record<string, string | number | boolean>} attributes
 * @param {(Node | string)[]} children
 */
export function tag(name, attributes, ...children) {
  const element = document.createElement(name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, String(value));
  element.append(...children);
  return element;
}

/** @param {string} colour */
export const swatch = (colour) => tag("span", { class: "swatch", style: `--colour: ${colour}` });

/** @param {string} name */
export const nameTag = (name) => tag("bdi", { class: "name", title: name }, name);

/**
 * A cleared context, in CSS pixels and as sharp as the screen.
 * @param {HTMLCanvasElement} canvas
 */
export function blankContext(canvas) {
  const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((side) => Math.round(side * devicePixelRatio));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.reset();
  context.scale(devicePixelRatio, devicePixelRatio);
  return Object.assign(context, { font: font(12), textBaseline: "middle", lineCap: "round", lineJoin: "round" });
}

/** @param {number} size */
export const font = (size, weight = 500) => `${weight} ${size}px Inter, system-ui, sans-serif`;

const style = getComputedStyle(document.documentElement);

/** The style sheet's colours. */
export const theme = Object.fromEntries(
  ["page", "panel", "raised", "line", "text", "muted", "accent"].map((name) => [
    name,
    style.getPropertyValue(`--${name}`),
  ]),
);

/**
 * @param {number} value
 * @param {number} low
 * @param {number} high
 */
export const clamp = (value, low, high) => Math.max(low, Math.min(value, high));

let noticeTimer = 0;

/** @param {string} text */
export function notify(text) {
  byId("notice").textContent = text;
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => byId("notice").replaceChildren(), 7000);
}
