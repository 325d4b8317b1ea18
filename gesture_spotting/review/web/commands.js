/** Everything that the user can do. Each command has a key, and a button or a drag that does the same. */

import { byId, find, nameTag, notify, swatch, tag } from "#dom";
import { BACKGROUND, cleanName, labelsFile, namesFile, relabelled, spanOf, withEdge } from "#labels";
import { content, first, last, people, personOf, times } from "#recording";

/**
 * @import { Player } from "#player"
 * @import { Mark } from "#recording"
 * @import { Session } from "#session"
 * @import { Timeline } from "#timeline"
 * @typedef {{ title: string, keys: string[], run: () => unknown, when?: () => unknown }} Command
 */

const SPEEDS = [1, 0.5, 0.25, 2];
const LEAD_IN = 0.4; // seconds played before a mark
const NEW_LABEL_SECONDS = 2;

/**
 * Select a mark and play it.
 * @type {(session: Session, player: Player, index: number) => void}
 */
export function choose(session, player, index) {
  session.show({ selected: index });
  const { start, end } = spanOf(session.marks[index]);
  player.play(Math.min(start - LEAD_IN, end - 1), end);
}

/**
 * Ask for a name, and label this stretch of the chosen person's with it.
 * @type {(session: Session, start: number, end: number) => Promise<void>}
 */
export async function addLabel(session, start, end) {
  const name = await askName(session);
  if (!name) return;
  const index = session.marks.length;
  session.edit({ marks: [[index, { person: session.person, event: null, label: { name, start, end } }]] });
  session.show({ selected: index });
}

/**
 * Show a person, at a time when they are in view.
 * @type {(session: Session, player: Player, id: number) => void}
 */
export function pickPerson(session, player, id) {
  session.show({ person: id });
  if (personOf(id).rowAt(player.frame) < 0) player.seek(personOf(id).start);
}

/**
 * @param {Session} session
 * @param {Player} player
 * @param {Timeline} timeline
 * @param {(tab: "marks" | "groups") => void} showTab
 * @returns {Record<string, Command>}
 */
export function commandsFor(session, player, timeline, showTab) {
  const when = () => session.mark;
  const hasGroups = () => session.names.size;
  /** @param {(mark: Mark) => Mark} change */
  const edit = (change) => session.edit({ marks: [[session.selected, change(session.marks[session.selected])]] });
  /** @type {(mark: Mark, isRight: boolean) => Mark} */
  const judged = (mark, isRight) => relabelled(mark, { name: isRight ? mark.event?.name : BACKGROUND });

  /** @param {boolean} isRight */
  function judge(isRight) {
    const wasUnchecked = session.unchecked.includes(session.selected);
    edit((mark) => judged(mark, isRight));
    const later = new Set(session.order.slice(session.order.indexOf(session.selected)));
    const next = session.unchecked.find((index) => later.has(index)) ?? session.unchecked[0];
    if (wasUnchecked && next !== undefined) choose(session, player, next);
  }

  /** @param {-1 | 1} direction */
  function move(direction) {
    const { listed, marks, selected } = session;
    const upcoming = listed.filter((index) => spanOf(marks[index]).end < player.time).length;
    const place = session.mark ? listed.indexOf(selected) + direction : upcoming + Math.min(direction, 0);
    if (place in listed) choose(session, player, listed[place]);
  }

  /** @param {-1 | 1} direction */
  function travel(direction) {
    session.travel(direction);
    if (session.mark) player.seek(spanOf(session.mark).start);
  }

  /** @param {-1 | 1} direction */
  function cyclePerson(direction) {
    const ids = [...people.keys()];
    pickPerson(session, player, ids.at((ids.indexOf(session.person) + direction) % ids.length) ?? session.person);
  }

  async function rename() {
    const name = await askName(session);
    if (name && session.mark) edit((mark) => relabelled(mark, { name }));
  }

  async function save() {
    const { unchecked, marks } = session;
    if (unchecked.length) {
      byId("save-title").textContent =
        `${unchecked.length} ${unchecked.length > 1 ? "events are" : "event is"} not checked`;
      const verdict = await ask("save-dialog");
      if (!verdict) return choose(session, player, unchecked[0]);
      session.edit({ marks: unchecked.map((index) => [index, judged(marks[index], verdict === "right")]) });
    }
    download(content.labelsName, labelsFile(session.marks, people.size > 1));
    notify(`Downloaded. Move the file to ${content.labelsPath}`);
  }

  function saveNames() {
    download("names.yaml", namesFile(session.names));
    notify("Downloaded. Put it in place of the folder's names.yaml, then run train-discovered.");
  }

  const now = () => times[player.frame];
  return {
    play: {
      title: "Play or pause",
      keys: ["Space"],
      run: () => (player.isPlaying ? player.seek(player.time) : player.play()),
    },
    back: { title: "Previous frame", keys: ["←"], run: () => player.step(-1) },
    forward: { title: "Next frame", keys: ["→"], run: () => player.step(1) },
    rewind: { title: "Back a second", keys: ["Shift+←"], run: () => player.seek(player.time - 1) },
    skip: { title: "Forward a second", keys: ["Shift+→"], run: () => player.seek(player.time + 1) },
    pageBack: { title: "Back a screen", keys: ["PageUp"], run: () => player.seek(player.time - timeline.seconds) },
    pageOn: { title: "Forward a screen", keys: ["PageDown"], run: () => player.seek(player.time + timeline.seconds) },
    home: { title: "To the start", keys: ["Home"], run: () => player.seek(first) },
    end: { title: "To the end", keys: ["End"], run: () => player.seek(last) },
    speed: {
      title: "Change speed",
      keys: ["S"],
      run: () => player.setSpeed(SPEEDS[(SPEEDS.indexOf(player.speed) + 1) % SPEEDS.length]),
    },
    zoomIn: { title: "Zoom in", keys: ["+", "="], run: () => timeline.zoom(1 / 2) },
    zoomOut: { title: "Zoom out", keys: ["-"], run: () => timeline.zoom(2) },
    fit: { title: "Show the whole recording", keys: ["0"], run: () => timeline.zoom(Infinity) },
    nextPerson: { title: "Next person", keys: ["P"], run: () => cyclePerson(1) },
    previousPerson: { title: "Previous person", keys: ["Shift+P"], run: () => cyclePerson(-1) },
    showRejected: {
      title: "List rejected candidates too",
      keys: ["X"],
      run: () => session.show({ listsRejected: !session.listsRejected }),
    },
    previous: { title: "Previous event or label", keys: ["↑"], run: () => move(-1) },
    next: { title: "Next event or label", keys: ["↓"], run: () => move(1) },
    replay: { title: "Play it again", keys: ["Enter"], when, run: () => choose(session, player, session.selected) },
    right: { title: "It is right", keys: ["R"], when: () => session.mark?.event, run: () => judge(true) },
    wrong: { title: "It was no gesture", keys: ["W"], when, run: () => judge(false) },
    rename: { title: "It was another gesture", keys: ["N"], when, run: rename },
    setStart: {
      title: "It starts at this frame",
      keys: ["I"],
      when,
      run: () => edit((mark) => withEdge(mark, "start", now())),
    },
    setEnd: {
      title: "It ends at this frame",
      keys: ["O"],
      when,
      run: () => edit((mark) => withEdge(mark, "end", now())),
    },
    clear: {
      title: "Remove its label",
      keys: ["Delete", "Backspace"],
      when: () => session.mark?.label,
      run: () => edit((mark) => ({ ...mark, label: null })),
    },
    add: {
      title: "Add a gesture that starts here",
      keys: ["A"],
      run: () => {
        player.seek(player.time);
        return addLabel(session, now(), Math.min(now() + NEW_LABEL_SECONDS, last));
      },
    },
    undo: { title: "Undo", keys: ["Ctrl+Z"], when: () => session.canUndo, run: () => travel(-1) },
    redo: { title: "Redo", keys: ["Ctrl+Y", "Ctrl+Shift+Z"], when: () => session.canRedo, run: () => travel(1) },
    save: { title: "Save the labels", keys: ["Ctrl+S"], run: save },
    showMarks: { title: "List events and labels", keys: ["E"], run: () => showTab("marks") },
    showGroups: { title: "Name discovered groups", keys: ["G"], when: hasGroups, run: () => showTab("groups") },
    saveNames: { title: "Save the groups' names", keys: ["Shift+S"], when: hasGroups, run: saveNames },
    help: { title: "Show these keys", keys: ["?"], run: () => ask("help-dialog") },
  };
}

/**
 * The value of the button that closes a dialog, or "" if none does.
 * @param {string} id
 * @returns {Promise<string>}
 */
function ask(id) {
  const dialog = find(id, HTMLDialogElement);
  const { promise, resolve } = Promise.withResolvers();
  // A dialog's own `close` comes a frame later, by when the next key may have been pressed.
  dialog.onsubmit = ({ submitter }) => resolve(submitter?.getAttribute("value") ?? "");
  dialog.oncancel = () => resolve("");
  dialog.showModal();
  return promise;
}

/** @param {Session} session */
async function askName(session) {
  const [input, names] = [find("name", HTMLInputElement), session.vocabulary];
  const buttons = names.map((name, index) =>
    tag("button", { value: index }, swatch(session.colour(name)), nameTag(session.title(name))),
  );
  input.value = "";
  input.oninput = () => {
    for (const button of buttons)
      button.hidden = !button.textContent.toLowerCase().includes(input.value.trim().toLowerCase());
  };
  byId("names").replaceChildren(...buttons);
  const answer = await ask("name-dialog");
  if (answer !== "typed") return answer && names[Number(answer)];
  const typed = cleanName(input.value);
  return names.find((name) => session.title(name).toLowerCase() === typed.toLowerCase()) ?? typed;
}

/** @type {(name: string, text: string) => void} */
function download(name, text) {
  tag("a", {
    download: name,
    href: URL.createObjectURL(new Blob([text], { type: "application/octet-stream" })),
  }).click();
}
