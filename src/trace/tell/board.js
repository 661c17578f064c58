// Lays out and draws the board of board.rs. All text goes in as text, never as markup.
/* global trace */
/* exported byId, make, contentOf, layOutBoard, drawBoard */
"use strict";

const size = trace.rows.length;
/** Asks for the plain form of a chess piece, and not an emoji. */
const AS_TEXT = "\uFE0E";
/** In pixels: the side of a square that holds a number beside a piece, and the width of a digit. */
const ROOMY_SIDE = 34;
const DIGIT_WIDTH = 6;

const squareButtons = [];

function byId(id) {
  return document.getElementById(id);
}

/** An element with these properties, and these texts and elements in it. */
function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

function squareButton(square, index, choose) {
  const number = make("span", { className: "variable" }, square.variable ?? "");
  const piece = make("span", { className: "piece" });
  const button = make("button", { className: "square", tabIndex: index === 0 ? 0 : -1 }, number, piece);
  const row = Math.floor(index / size);
  button.classList.toggle("dark", (size - row + (index % size)) % 2 === 1);
  button.classList.toggle("given", square.given);
  button.classList.toggle("blocked", square.blocked);
  button.addEventListener("click", () => choose(square));
  button.addEventListener("keydown", (event) => moveFocus(event, index));
  // The board is one stop for the Tab key, at the square that last had the focus.
  button.addEventListener("focus", () => {
    for (const other of squareButtons) other.tabIndex = other === button ? 0 : -1;
  });
  return button;
}

/** `choose` is called with each square that the reader chooses. */
function layOutBoard(choose) {
  const label = (text) => make("span", { className: "label", ariaHidden: "true" }, text);
  const board = byId("board");
  document.body.style.setProperty("--size", Math.max(size, 1));
  squareButtons.push(...trace.squares.map((square, index) => squareButton(square, index, choose)));
  trace.rows.forEach((name, row) => {
    board.append(label(name), ...squareButtons.slice(row * size, (row + 1) * size));
  });
  board.append(label(""), ...trace.columns.map(label));
  fitNumbers();
  window.addEventListener("resize", fitNumbers);
}

function fitNumbers() {
  const side = squareButtons[0]?.offsetWidth;
  const digits = String(Math.max(...trace.squares.map((square) => square.variable))).length;
  byId("board").classList.toggle("roomy", side >= ROOMY_SIDE);
  byId("board").classList.toggle("snug", side >= (digits + 1) * DIGIT_WIDTH);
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
  const queen = view.queens.get(square.variable);
  if (square.given) return { mark: "♛" + AS_TEXT, words: "a given queen" };
  if (square.blocked) return { mark: "", words: "blocked" };
  if (square.attacked) return { mark: "·", words: "attacked by a given queen" };
  if (queen?.kind === "forced") return { mark: "♕" + AS_TEXT, words: "a forced queen" };
  if (queen) return { mark: "♛" + AS_TEXT, words: "a queen" };
  if (view.closedBy.has(square.variable)) return { mark: "×", words: "closed" };
  return { mark: "", words: "empty" };
}

/**
 * `framed` and `alarming` are lists of squares. The lines of the `chosen` square are drawn unless
 * it is ruled out, since then no queen stands there to attack along them.
 */
function drawBoard(view, { chosen, framed, alarming }) {
  const attacker = view.closedBy.has(chosen?.variable) && !view.queens.has(chosen.variable) ? null : chosen;
  trace.squares.forEach((square, index) => {
    const button = squareButtons[index];
    const content = contentOf(square, view);
    const variable = square.variable === null ? "no variable" : `variable ${square.variable}`;
    button.querySelector(".piece").textContent = content.mark;
    button.ariaLabel = `${square.name}, ${variable}, ${content.words}`;
    button.classList.toggle("chosen", square === chosen);
    button.classList.toggle("lit", framed.includes(square));
    button.classList.toggle("false", alarming.includes(square));
    const sharedLine = square.lines.findIndex((line, kind) => line === attacker?.lines[kind]);
    if (sharedLine >= 0 && square !== attacker) button.dataset.line = sharedLine;
    else delete button.dataset.line;
  });
}
