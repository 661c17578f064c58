// The page's state, and what the reader does to it.
/* global trace, squareOf, allClauses, viewOfModel, viewOfQueens, propagated, clausesBetween */
/* global byId, make, contentOf, layOutBoard, drawBoard */
/* global clauseOf, clauseButton, spell, glosses, stepStory, placingStory, outcomeOf, reasonFor, squareStory, inWords */
"use strict";

const lastStep = trace.steps.length - 1;
/** The address of the reader's own queens starts so, and goes on with their variables. */
const PLACING = "place=";

const state = {
  isPlacing: false,
  step: 0,
  /** The variables of the queens that the reader has placed, in order. */
  placed: [],
  square: null,
  clause: null,
};
/** What the board shows. It follows from the state. */
let view = viewOfModel([]);

function currentView() {
  if (state.isPlacing) return propagated(state.placed);
  const step = trace.steps[state.step];
  if (!step.case) return viewOfModel(step.model ?? []);
  const shown = viewOfQueens(step.case.queens.map(([variable, isForced]) => [variable, isForced ? "forced" : "supposed"]));
  const clause = allClauses[step.case.clause];
  if (clause.every((variable) => shown.closedBy.has(variable))) shown.falseClauses.push(clause);
  return shown;
}

// Drawing.

/** The squares that a clause is about. A false one stands for both queens of its conflict. */
function squaresOf(clause) {
  if (clause.length === 0) return trace.squares.filter((square) => square.hopeless);
  const attack = view.attacks.find((queens) => clausesBetween(...queens).includes(clause)) ?? [];
  return [...clause, ...attack].flatMap((literal) => squareOf.get(Math.abs(literal)) ?? []);
}

function framedSquares() {
  if (state.clause) return squaresOf(state.clause);
  const reason = state.square && reasonFor(state.square, view);
  if (reason) return reason.causes;
  const stepsClause = state.isPlacing ? null : allClauses[trace.steps[state.step].case?.clause];
  return stepsClause ? squaresOf(stepsClause) : conflictSquares();
}

function conflictSquares() {
  const queens = view.attacks.flat().map((variable) => squareOf.get(variable));
  return queens.length > 0 ? queens : view.falseClauses.flatMap(squaresOf);
}

/** Brings the board and the clause buttons up to date, without replacing what may have the focus. */
function drawMarks() {
  drawBoard(view, { chosen: state.square, framed: framedSquares(), alarming: conflictSquares() });
  for (const button of document.querySelectorAll(".clause")) {
    const clause = clauseOf.get(button);
    const isFalse = view.falseClauses.includes(clause);
    button.textContent = spell(clause) + (isFalse ? " is false" : "");
    button.classList.toggle("false", isFalse);
    button.ariaPressed = String(clause === state.clause);
  }
}

/** The point of the last step or tap, in a sentence. */
function statusText() {
  const { square } = state;
  const reason = square && reasonFor(square, view);
  if (reason) return reason.text;
  if (state.isPlacing) return view.queens.size > 0 || view.falseClauses.length > 0 ? outcomeOf(view) : "Choose a square to put a queen on it.";
  if (!square) return trace.steps[state.step].brief;
  if (square.given && square.hopeless && trace.clash) return `This given queen breaks a rule: ${trace.clash}.`;
  if (square.variable === null) return `Square ${square.name} is ${contentOf(square, view).words}.`;
  return `Square ${square.name} is variable ${square.variable}. Its clauses are listed below.`;
}

function redraw() {
  const { isPlacing, step } = state;
  const panelWithFocus = document.activeElement.closest("#story, #choice");
  const blocking = trace.steps.slice(0, isPlacing ? 0 : step + 1).flatMap((it) => (it.blocking ? [it.blocking] : []));
  const warning = trace.warning && !isPlacing ? [make("p", { className: "warning" }, trace.warning)] : [];
  meaning.remove();
  byId(isPlacing ? "place" : "follow").checked = true;
  byId("stepper").hidden = isPlacing;
  byId("placing").hidden = !isPlacing;
  byId("jump").selectedIndex = step;
  for (const id of ["first", "back"]) byId(id).ariaDisabled = String(step === 0);
  for (const id of ["next", "last"]) byId(id).ariaDisabled = String(step === lastStep);
  const isAsked = isPlacing && state.square?.variable && reasonFor(state.square, view);
  const offer = isAsked ? [make("p", { className: "aside" }, "Choose it again to put your own queen there.")] : [];
  byId("status").replaceChildren(...warning, make("p", {}, statusText()), ...offer);
  byId("story").replaceChildren(...(isPlacing ? placingStory(view) : stepStory(step)));
  byId("choice").replaceChildren(...squareStory(state.square, view, blocking));
  drawMarks();
  // The button that had the focus is gone, and on its panel no key can do harm.
  panelWithFocus?.focus({ preventScroll: true });
}

/** Says what the chosen clause means, just after the button that chose it. */
const meaning = make("p", { id: "meaning", role: "status" });

/** A group's clauses are made when it is opened, since a large board has thousands. */
function layOutGroups() {
  byId("groups").append(...glosses(trace.groups.map((group) => group.heading)));
  for (const { heading, clauses } of trace.groups) {
    const count = `${clauses.length} ${clauses.length === 1 ? "clause" : "clauses"}`;
    const details = make("details", {}, make("summary", {}, `${heading} (${count})`));
    const fill = () => {
      details.append(...clauses.map(clauseButton));
      drawMarks();
    };
    details.addEventListener("toggle", fill, { once: true });
    byId("groups").append(details);
  }
}

// Scrolling.

/** Makes the browser leave room for the pinned status whenever it scrolls something into sight. */
function leaveRoomForStatus() {
  document.documentElement.style.setProperty("--status-height", `${byId("status").offsetHeight}px`);
}

/** Scrolls back up if the page has gone past the step's heading, or past a board that scrolls with it. */
function revealStep() {
  const isCovered = byId("story").getBoundingClientRect().top < byId("status").getBoundingClientRect().bottom;
  const isPast = isCovered && byId("status").getBoundingClientRect().top <= 0;
  if (isPast || byId("board-frame").getBoundingClientRect().top < 0) window.scrollTo(0, 0);
}

/** A browser takes a control under the pinned status to be in sight. */
function revealFocus({ target }) {
  if (target.matches(":focus-visible:not(section)")) target.scrollIntoView({ block: "nearest" });
}

// Addresses.

/** Each new address is an entry in the browser's history, unless it only tidies the current one. */
function writeAddress({ replaces }) {
  const address = `#${state.isPlacing ? PLACING + state.placed.join(",") : trace.steps[state.step].address}`;
  if (address === location.hash) return;
  try {
    // In a frame, Back belongs to the page around it.
    if (replaces || window !== window.top) history.replaceState(null, "", address);
    else history.pushState(null, "", address);
  } catch {
    // A frame in a notebook has no address of its own.
  }
}

/** The changes to the state that an address asks for. An unknown one gives the first step. */
function readAddress(hash) {
  const address = hash.slice(1);
  if (!address.startsWith(PLACING)) {
    return { isPlacing: false, step: Math.max(trace.steps.findIndex((it) => it.address === address), 0) };
  }
  const variables = new Set(address.slice(PLACING.length).split(",").map(Number));
  return { isPlacing: true, placed: [...variables].filter((variable) => squareOf.has(variable)) };
}

// What the reader does.

function update(changes, { isFromAddress = false } = {}) {
  const stepBefore = state.step;
  Object.assign(state, { clause: null }, changes);
  view = currentView();
  redraw();
  writeAddress({ replaces: isFromAddress });
  if (state.step !== stepBefore) revealStep();
}

function followAddress() {
  update({ ...readAddress(location.hash), square: null }, { isFromAddress: true });
}

/** The chosen square is dropped, so that a queen who is taken back takes her lines with her. */
function goTo(step) {
  update({ step: Math.min(Math.max(step, 0), lastStep), square: null });
}

/** In placing, a square that propagation has decided is first asked why, and only then gets a queen. */
function chooseSquare(square) {
  const { variable } = square;
  const isChosen = square === state.square;
  if (!state.isPlacing || variable === null) {
    update({ square: isChosen ? null : square });
  } else if (state.placed.includes(variable)) {
    update({ placed: state.placed.filter((it) => it !== variable), square: null });
  } else if (!isChosen && reasonFor(square, view)) {
    update({ square });
  } else {
    update({ placed: [...state.placed, variable], square });
  }
}

/** Null drops the choice. */
function chooseClause(button) {
  const clause = clauseOf.get(button) ?? null;
  state.clause = state.clause === clause ? null : clause;
  meaning.remove();
  if (state.clause) {
    meaning.textContent = `This says: ${inWords(clause)}.`;
    let last = button;
    while (last.nextElementSibling?.matches(".clause")) last = last.nextElementSibling;
    last.after(meaning);
    meaning.scrollIntoView({ block: "nearest" });
  }
  drawMarks();
}

const forward = () => goTo(state.step + 1);
const back = () => goTo(state.step - 1);
const BUTTONS = { first: () => goTo(0), back, next: forward, last: () => goTo(lastStep) };
const STEP_KEYS = { PageDown: forward, PageUp: back, ArrowRight: forward, ArrowLeft: back, Home: BUTTONS.first, End: BUTTONS.last };
/** A bare letter is a shortcut only on the stepper's buttons, as it may be typed or spoken elsewhere. */
const LETTER_KEYS = { n: forward, b: back };

/** Arrows move between the modes for whoever came there by the keyboard, and not after a click. */
let isModeClicked = false;

function onKey(event) {
  const { key, target } = event;
  if (key === "Tab") isModeClicked = false;
  if (event.ctrlKey || event.altKey || event.metaKey) return;
  if (key === "Escape" && state.clause) return chooseClause(null);
  if (key === "Escape" && state.square) return update({ square: null });
  const movesMode = key.startsWith("Arrow") && target.matches("input") && !isModeClicked;
  const action = STEP_KEYS[key] ?? (target.matches("#stepper button") && LETTER_KEYS[key.toLowerCase()]);
  if (!action || movesMode || state.isPlacing) return;
  event.preventDefault();
  action();
}

function onClick(event) {
  const clause = event.target.closest(".clause");
  if (clause) chooseClause(clause);
  const link = event.target.closest(".cases a");
  if (!link) return;
  // In a notebook's frame, the browser would take the link for one to the notebook.
  event.preventDefault();
  update({ ...readAddress(link.getAttribute("href")), square: null });
}

document.addEventListener("keydown", onKey);
document.addEventListener("click", onClick);
document.addEventListener("focusin", revealFocus);
window.addEventListener("hashchange", followAddress);
// Each step is shown from its start, also when Back leads to it.
history.scrollRestoration = "manual";
new ResizeObserver(leaveRoomForStatus).observe(byId("status"));
for (const [id, action] of Object.entries(BUTTONS)) byId(id).addEventListener("click", action);
byId("jump").addEventListener("change", () => goTo(byId("jump").selectedIndex));
byId("clear").addEventListener("click", () => update({ placed: [], square: null }));
byId("modes").addEventListener("pointerdown", () => (isModeClicked = true));
byId("modes").addEventListener("change", () => update({ isPlacing: byId("place").checked, square: null }));

// A phone has room for only the first part of a heading.
byId("jump").append(...trace.steps.map((step) => new Option(step.case?.name ?? step.heading.split(":")[0])));
layOutBoard(chooseSquare);
layOutGroups();
followAddress();
