// Shows the trace that page.rs puts into the page. All text goes in as text, never as markup.
"use strict";

const trace = JSON.parse(byId("trace").textContent);
const size = trace.rows.length;
const squareOf = new Map(trace.squares.map((square) => [square.variable, square]));
const roleOf = new Map(trace.auxiliaries);
/** The groups that ask for a queen in a row, and all the others. */
const rows = trace.groups.filter((group) => group.asks);
const limits = trace.groups.filter((group) => !group.asks);
const lastStep = trace.steps.length - 1;

/** Asks for the plain form of a chess piece, and not an emoji. */
const AS_TEXT = "\uFE0E";
/** No more of a square's blocking clauses are listed. */
const LISTED_BLOCKING = 100;

const state = {
  isPlacing: false,
  step: 0,
  /** The variables of the queens that the reader has placed. */
  placed: new Set(),
  /** The index of the chosen square. */
  square: null,
  /** The chosen clause. */
  clause: null,
};

function byId(id) {
  return document.getElementById(id);
}

/** An element with these properties, and these texts and elements in it. */
function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

function namesOf(variables) {
  return variables.map((variable) => `${squareOf.get(variable).name} (${variable})`).join(", ");
}

// Unit propagation. An assignment is the set of the literals that are true.

/** The literals that could still make `clause` true, or null if one has. */
function literalsLeft(clause, assignment) {
  if (clause.some((literal) => assignment.has(literal))) return null;
  return clause.filter((literal) => !assignment.has(-literal));
}

function clausesWith(count, groups, assignment) {
  const clauses = groups.flatMap((group) => group.clauses);
  return clauses.filter((clause) => literalsLeft(clause, assignment)?.length === count);
}

/** Follows the at-most-one clauses as far as they go. */
function closeSquares(assignment) {
  const clauses = limits.flatMap((group) => group.clauses);
  for (let known = -1; known < assignment.size; ) {
    known = assignment.size;
    for (const clause of clauses) {
      const left = literalsLeft(clause, assignment);
      if (left?.length === 1) assignment.add(left[0]);
    }
  }
}

/** What follows from some queens. Forcing stops at the first false clause. */
function propagate(queens) {
  const assignment = new Set(queens);
  const forced = [];
  for (;;) {
    closeSquares(assignment);
    // Queens that attack each other may also starve a row, but that would only be noise.
    const attacks = clausesWith(0, limits, assignment);
    const falseClauses = attacks.length > 0 ? attacks : clausesWith(0, rows, assignment);
    const [unit] = clausesWith(1, rows, assignment);
    if (falseClauses.length > 0 || !unit) return { assignment, forced, falseClauses };
    const [queen] = literalsLeft(unit, assignment);
    assignment.add(queen);
    forced.push(queen);
  }
}

/** What the board shows now, in the same form. */
function currentView() {
  if (state.isPlacing) return propagate(state.placed);
  const step = trace.steps[state.step];
  const assignment = new Set(step.known);
  const isFalse = step.clause && literalsLeft(step.clause, assignment)?.length === 0;
  return { assignment, forced: [], falseClauses: isFalse ? [step.clause] : [] };
}

/** The clauses that the rounds so far have added. */
function blockingClauses() {
  const steps = state.isPlacing ? [] : trace.steps.slice(0, state.step + 1);
  return steps.filter((step) => step.blocking).map((step) => step.blocking);
}

// The board.

const squareButtons = trace.squares.map((square, index) => {
  const number = make("span", { className: "variable" }, square.variable ?? "");
  const piece = make("span", { className: "piece" });
  const button = make("button", { className: "square", tabIndex: index === 0 ? 0 : -1 }, number, piece);
  const row = Math.floor(index / size);
  button.classList.toggle("dark", (size - row + (index % size)) % 2 === 1);
  button.classList.toggle("given", square.given);
  button.classList.toggle("blocked", square.blocked);
  button.addEventListener("click", () => chooseSquare(index));
  button.addEventListener("keydown", (event) => moveFocus(event, index));
  // The board is one stop for the Tab key, at the square that last had the focus.
  button.addEventListener("focus", () => {
    for (const other of squareButtons) other.tabIndex = other === button ? 0 : -1;
  });
  return button;
});

function layOutBoard() {
  const label = (text) => make("span", { className: "label", ariaHidden: "true" }, text);
  const board = byId("board");
  board.style.setProperty("--size", Math.max(size, 1));
  trace.rows.forEach((name, row) => {
    board.append(label(name), ...squareButtons.slice(row * size, (row + 1) * size));
  });
  board.append(label(""), ...trace.columns.map(label));
}

function moveFocus(event, index) {
  const move = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] }[event.key];
  if (!move) return;
  event.preventDefault();
  event.stopPropagation();
  const onBoard = (line) => Math.min(Math.max(line, 0), size - 1);
  const row = onBoard(Math.floor(index / size) + move[0]);
  const column = onBoard((index % size) + move[1]);
  squareButtons[row * size + column].focus();
}

/** What stands on a square: its mark, and the same in words. */
function contentOf(square, view) {
  if (square.given) return { mark: "♛" + AS_TEXT, words: "a given queen" };
  if (square.blocked) return { mark: "", words: "blocked" };
  if (square.variable === null) return { mark: "·", words: "attacked by a given queen" };
  if (view.forced.includes(square.variable)) return { mark: "♕" + AS_TEXT, words: "a forced queen" };
  if (view.assignment.has(square.variable)) return { mark: "♛" + AS_TEXT, words: "a queen" };
  if (view.assignment.has(-square.variable)) return { mark: "×", words: "closed" };
  return { mark: "", words: "empty" };
}

function drawBoard(view) {
  const chosen = trace.squares[state.square];
  const ownClauses = state.isPlacing ? view.falseClauses : [trace.steps[state.step].clause ?? []];
  const lit = state.clause ? [state.clause] : ownClauses;
  const isIn = (clauses, square) => clauses.flat().some((literal) => Math.abs(literal) === square.variable);
  const falseAndLit = lit.filter((clause) => view.falseClauses.includes(clause));
  trace.squares.forEach((square, index) => {
    const button = squareButtons[index];
    const content = contentOf(square, view);
    const variable = square.variable === null ? "no variable" : `variable ${square.variable}`;
    button.querySelector(".piece").textContent = content.mark;
    button.ariaLabel = `${square.name}, ${variable}, ${content.words}`;
    button.classList.toggle("chosen", square === chosen);
    button.classList.toggle("lit", isIn(lit, square));
    button.classList.toggle("false", isIn(falseAndLit, square));
    const sharedLine = square.lines.findIndex((line, kind) => line === chosen?.lines[kind]);
    if (sharedLine >= 0 && square !== chosen) button.dataset.line = sharedLine;
    else delete button.dataset.line;
  });
}

// The panels.

/** The clause that each clause button stands for. */
const clauseOf = new WeakMap();

function clauseButton(clause) {
  const button = make("button", { className: "clause" });
  clauseOf.set(button, clause);
  button.addEventListener("click", () => chooseClause(clause, button));
  return button;
}

/** Brings the clause buttons up to date without replacing them, which would lose the focus. */
function labelClauses(view) {
  for (const button of document.querySelectorAll(".clause")) {
    const clause = clauseOf.get(button);
    const isFalse = view.falseClauses.includes(clause);
    button.textContent = `(${clause.join(" ")})${isFalse ? " is false" : ""}`;
    button.classList.toggle("false", isFalse);
    button.ariaPressed = String(clause === state.clause);
  }
}

/** For each group that has clauses which pass `isWanted`: its heading, and those clauses. */
function listByGroup(groups, isWanted) {
  return groups.flatMap(({ heading, clauses }) => {
    const buttons = clauses.filter(isWanted).map(clauseButton);
    return buttons.length > 0 ? [make("h3", {}, heading), ...buttons] : [];
  });
}

function stepStory() {
  const step = trace.steps[state.step];
  const sentences = step.sentences.map(([name, text]) => {
    if (!name) return make("p", {}, text);
    return make("p", { className: "named" }, make("b", {}, name), make("span", {}, text));
  });
  const clause = step.blocking ?? step.clause;
  return [make("h2", {}, step.heading), ...sentences, ...(clause ? [clauseButton(clause)] : [])];
}

function placingStory({ assignment, forced, falseClauses }) {
  const variables = trace.squares.map((square) => square.variable).filter((variable) => variable !== null);
  const closed = variables.filter((variable) => assignment.has(-variable));
  const sentences = ["Choose a square to put a queen on it, and again to take her off."];
  if (state.placed.size > 0) sentences.push(`You made true: ${namesOf([...state.placed])}.`);
  if (closed.length > 0) sentences.push(`Propagation makes false: ${closed.join(" ")}.`);
  if (forced.length > 0) sentences.push(`A row with one square left forces: ${namesOf(forced)}.`);
  if (falseClauses.length > 0) {
    sentences.push("These clauses have no literal left, so no solution has these queens.");
  } else if (variables.every((variable) => assignment.has(variable) || assignment.has(-variable))) {
    sentences.push("Every clause holds. This is a solution.");
  } else {
    sentences.push("No clause is false so far.");
  }
  return [
    make("h2", {}, "Your queens"),
    ...sentences.map((sentence) => make("p", {}, sentence)),
    ...listByGroup(trace.groups, (clause) => falseClauses.includes(clause)),
  ];
}

function squareStory(view) {
  const square = trace.squares[state.square];
  if (!square) {
    return [make("h2", {}, "Explore"), make("p", {}, "Choose a square to see its clauses, or a clause to see its squares.")];
  }
  const lines = make("p", {}, `A queen here attacks ${square.lines.join(", ")}.`);
  if (square.variable === null) {
    const reason = `It needs no variable, since it is ${contentOf(square, view).words}.`;
    return [make("h2", {}, `Square ${square.name}`), make("p", {}, reason), lines];
  }
  const hasIt = (clause) => clause.some((literal) => Math.abs(literal) === square.variable);
  const blocking = blockingClauses().filter(hasIt);
  const latest = blocking.length > LISTED_BLOCKING ? `: the latest ${LISTED_BLOCKING}` : "";
  const groups = [...trace.groups, { heading: `blocking clauses${latest}`, clauses: blocking.slice(-LISTED_BLOCKING) }];
  return [make("h2", {}, `Square ${square.name} is variable ${square.variable}`), lines, ...listByGroup(groups, hasIt)];
}

function inWords(clause) {
  const literalInWords = (literal) => {
    const variable = Math.abs(literal);
    const square = squareOf.get(variable);
    if (square) return `${literal > 0 ? "a" : "no"} queen on ${square.name}`;
    return `${variable} is ${literal > 0} (${roleOf.get(variable)})`;
  };
  return clause.length > 0 ? clause.map(literalInWords).join(", or ") : "nothing can satisfy it";
}

/** Says what the chosen clause means, just after the button that chose it. */
const meaning = make("p", { id: "meaning", role: "status" });

/** A group's clauses are made when it is opened, since a large board has thousands. */
function layOutGroups() {
  for (const { heading, clauses } of trace.groups) {
    const count = `${clauses.length} ${clauses.length === 1 ? "clause" : "clauses"}`;
    const details = make("details", {}, make("summary", {}, `${heading} (${count})`));
    const fill = () => {
      details.append(...clauses.map(clauseButton));
      labelClauses(currentView());
    };
    details.addEventListener("toggle", fill, { once: true });
    byId("groups").append(details);
  }
}

// What the reader does.

function redraw() {
  const view = currentView();
  const focusWasInPanel = document.activeElement.closest("#story, #choice");
  meaning.remove();
  byId("stepper").hidden = state.isPlacing;
  byId("placing").hidden = !state.isPlacing;
  byId("position").textContent = `step ${state.step + 1} of ${trace.steps.length}`;
  for (const id of ["first", "back"]) byId(id).ariaDisabled = String(state.step === 0);
  for (const id of ["next", "last"]) byId(id).ariaDisabled = String(state.step === lastStep);
  byId("story").replaceChildren(...(state.isPlacing ? placingStory(view) : stepStory()));
  byId("choice").replaceChildren(...squareStory(view));
  drawBoard(view);
  labelClauses(view);
  // The button that had the focus is gone.
  if (focusWasInPanel) byId(state.isPlacing ? "clear" : "next").focus({ preventScroll: true });
}

function update(changes) {
  Object.assign(state, { clause: null }, changes);
  redraw();
}

function goTo(step) {
  if (!state.isPlacing) update({ step: Math.min(Math.max(step, 0), lastStep) });
}

function chooseSquare(index) {
  const { variable } = trace.squares[index];
  if (state.isPlacing && variable !== null && !state.placed.delete(variable)) {
    state.placed.add(variable);
  }
  update({ square: state.square === index && !state.isPlacing ? null : index });
}

function chooseClause(clause, button) {
  state.clause = state.clause === clause ? null : clause;
  meaning.remove();
  if (state.clause) {
    meaning.textContent = `This says: ${inWords(clause)}.`;
    let last = button;
    while (last.nextElementSibling?.matches(".clause")) last = last.nextElementSibling;
    last.after(meaning);
  }
  const view = currentView();
  drawBoard(view);
  labelClauses(view);
}

const KEYS = {
  arrowright: () => goTo(state.step + 1),
  arrowleft: () => goTo(state.step - 1),
  n: () => goTo(state.step + 1),
  b: () => goTo(state.step - 1),
  escape: () => update({ square: null }),
};

document.addEventListener("keydown", (event) => {
  // Arrows move between radio buttons, and keys with a modifier are the browser's.
  const isTaken = event.key.startsWith("Arrow") && event.target.matches("input");
  if (isTaken || event.ctrlKey || event.altKey || event.metaKey) return;
  KEYS[event.key.toLowerCase()]?.();
});
byId("first").addEventListener("click", () => goTo(0));
byId("back").addEventListener("click", () => goTo(state.step - 1));
byId("next").addEventListener("click", () => goTo(state.step + 1));
byId("last").addEventListener("click", () => goTo(lastStep));
byId("clear").addEventListener("click", () => update({ placed: new Set(), square: null }));
byId("modes").addEventListener("change", () => update({ isPlacing: byId("place").checked, square: null }));

layOutBoard();
layOutGroups();
// A browser may bring back the radio buttons of an earlier visit.
update({ isPlacing: byId("place").checked });
