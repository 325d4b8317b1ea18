/** Joins the parts: commands to keys and buttons, and every change to the next repaint. */

import { addLabel, choose, commandsFor, pickPerson } from "#commands";
import { byId, find, tag } from "#dom";
import { paintTimeline } from "#lanes";
import { GroupList, MarkList, showDetails } from "#panel";
import { Player } from "#player";
import { clock, content, first, last, people, times } from "#recording";
import { Session } from "#session";
import { Stage } from "#stage";
import { Timeline } from "#timeline";

const KEY_NAMES = new Map(
  Object.entries({ " ": "Space", ArrowLeft: "←", ArrowRight: "→", ArrowUp: "↑", ArrowDown: "↓" }),
);

const video = find("video", HTMLVideoElement);
const personMenu = find("person", HTMLSelectElement);
const session = new Session();
const player = new Player(video);
const stage = new Stage(find("figures", HTMLCanvasElement), video, session);
const timeline = new Timeline(find("lanes", HTMLCanvasElement), session, player, (start, end) =>
  addLabel(session, start, end),
);
const marks = new MarkList(session, (index) => choose(session, player, index));
const groups = new GroupList(session, (index) => choose(session, player, index));
const commands = commandsFor(session, player, timeline, showTab);
const buttons = [...document.querySelectorAll("button")].flatMap((button) =>
  button.dataset.command ? [{ button, command: commands[button.dataset.command] }] : [],
);
const showStage = oncePerFrame(() => stage.draw(player.frame));
const showTimeline = oncePerFrame(() => paintTimeline(timeline, player.time));

/** @param {"marks" | "groups"} tab */
function showTab(tab) {
  for (const id of ["list", "rejected-toggle"]) byId(id).hidden = tab !== "marks";
  for (const id of ["groups", "save-names"]) byId(id).hidden = tab !== "groups";
  byId("marks-tab").ariaPressed = String(tab === "marks");
  byId("groups-tab").ariaPressed = String(tab === "groups");
  showSession();
}

function showSession() {
  const events = session.marks.filter(({ event }) => event && !event.rejected).length;
  const checked = events - session.unchecked.length;
  Object.assign(byId("progress"), { max: events || 1, value: checked, hidden: !events });
  byId("checked").textContent = events ? `${checked} of ${events} checked` : "";
  byId("rejected-toggle").ariaPressed = String(session.listsRejected);
  personMenu.value = String(session.person);
  for (const { button, command } of buttons) button.disabled = !isEnabled(command);
  showDetails(session);
  marks.show();
  groups.show();
  showPlayhead();
}

function showPlayhead() {
  const stamp = first > 1 ? ` · stamp ${times[player.frame].toFixed(3)}` : "";
  byId("time").textContent = clock(player.time, 2);
  byId("frame").textContent = `of ${clock(last, 0)} · frame ${player.frame + 1}${stamp}`;
  byId("speed").textContent = `${player.speed}×`;
  find("play-state", SVGUseElement).setAttribute("href", player.isPlaying ? "#pause-icon" : "#play-icon");
  showStage();
  showTimeline();
}

/**
 * A function that paints before the next frame, and only once however often it is called.
 * @param {() => void} paint
 */
function oncePerFrame(paint) {
  let request = 0;
  return () => {
    request ||= requestAnimationFrame(() => {
      request = 0;
      paint();
    });
  };
}

/** @param {import("#commands").Command} command */
function isEnabled(command) {
  return Boolean(command.when ? command.when() : true);
}

/**
 * A key as the commands name it. A symbol is the same whether or not this keyboard needs Shift for it.
 * @param {KeyboardEvent} press
 */
function nameOf({ key, ctrlKey, metaKey, altKey, shiftKey }) {
  const name = KEY_NAMES.get(key) ?? (key.length === 1 ? key.toUpperCase() : key);
  const modifiers = [(ctrlKey || metaKey) && "Ctrl", altKey && "Alt", shiftKey && /^[a-z]/i.test(key) && "Shift"];
  return [...modifiers.filter(Boolean), name].join("+");
}

addEventListener("keydown", (press) => {
  if (document.querySelector("dialog[open]")) return;
  const key = nameOf(press);
  const focused = document.querySelector(":focus:not(dialog *)"); // a closed dialog keeps the focus for one more frame
  if (focused instanceof HTMLInputElement) {
    if (!["Escape", "Ctrl+S"].includes(key)) return;
    focused.blur();
  }
  if (focused?.matches("button, select") && ["Space", "Enter"].includes(key)) return;
  const command = Object.values(commands).find(({ keys }) => keys.includes(key));
  if (!command) return;
  press.preventDefault();
  if (isEnabled(command)) command.run();
});

// A clicked button gives the focus back, or Space would press it again in place of playing.
addEventListener(
  "click",
  ({ target, detail }) => detail && target instanceof Element && target.closest("button")?.blur(),
  true,
);

for (const { button, command } of buttons) {
  button.title = `${command.title} (${command.keys[0]})`;
  button.addEventListener("click", command.run);
}
for (const { title, keys } of Object.values(commands)) {
  byId("keys").append(tag("div", {}, tag("dt", {}, title), tag("dd", {}, tag("kbd", {}, keys[0]))));
}
for (const { id, start, end } of people.values()) {
  personMenu.append(tag("option", { value: id }, `Person ${id} (${clock(start, 0)}–${clock(end, 0)})`));
}
personMenu.hidden = people.size < 2;
personMenu.addEventListener("change", () => {
  pickPerson(session, player, Number(personMenu.value));
  personMenu.blur();
});
byId("groups-tab").hidden = !content.groups.length;
byId("source").textContent = content.source;
document.title = `${content.source} · Review`;

session.addEventListener("change", showSession);
player.addEventListener("change", showPlayhead);
timeline.addEventListener("change", showTimeline);
new ResizeObserver(showStage).observe(byId("stage"));
showTab(content.groups.length ? "groups" : "marks");
