// Puts into words a step of steps.rs, the reader's own queens, and a chosen square.
/* global trace, squareOf, allClauses, groupOf, clausesBetween, make, contentOf */
/* exported clauseOf, clauseButton, spell, glosses, stepStory, placingStory, outcomeOf, reasonFor, squareStory, inWords */
"use strict";

const roleOf = new Map(trace.auxiliaries);
/** No more of a square's blocking clauses are listed, and no more clauses of a reason are spelled. */
const LISTED_BLOCKING = 100;
const SPELLED_CLAUSES = 3;
const QUEEN_NAMES = { placed: "your queen", supposed: "the supposed queen", forced: "the forced queen" };

/** Each term of ours, and what explains its first use in a panel. */
const GLOSSARY = [
  [/varisat/, () => "varisat is the SAT solver: the program that searches for values which make every clause hold."],
  [/\b(\d+),(\d+)\b/, ([name, row, column]) => `${name} is the square in row ${row} and column ${column}, counted from 0.`],
  [/\bsum:(\d+)/, ([name, sum]) => `${name} is the / diagonal on which row + column is ${sum}.`],
  [/\bdiff:(-?\d+)/, ([name, difference]) => `${name} is the \\ diagonal on which row − column is ${difference}.`],
];
const PROPAGATION =
  "Propagation draws the conclusions that need no guess: when a clause has only one literal left that " +
  "can be true, that one must be. So a queen rules out squares, and a row with one square left forces a queen.";

const paragraph = (...parts) => make("p", {}, ...parts);
const aside = (text) => make("p", { className: "aside" }, text);
const nameOf = (variable) => squareOf.get(variable).name;
const spell = (clause) => `(${clause.join(" ")})`;
const describe = (queen) => `${QUEEN_NAMES[queen.kind]} on ${nameOf(queen.variable)}`;

/** A line for each term that the texts use. */
function glosses(texts) {
  const text = texts.join(" ");
  return GLOSSARY.filter(([term]) => term.test(text)).map(([term, explain]) => aside(explain(term.exec(text))));
}

const glossesOf = (elements) => glosses(elements.map((element) => element.textContent));

/** The clause that each clause button stands for. */
const clauseOf = new WeakMap();

function clauseButton(clause) {
  const button = make("button", { className: "clause" });
  clauseOf.set(button, clause);
  return button;
}

/** For each group that has clauses which pass `isWanted`: its heading, and those clauses. */
function listByGroup(groups, isWanted) {
  return groups.flatMap(({ heading, clauses }) => {
    const buttons = clauses.filter(isWanted).map(clauseButton);
    return buttons.length > 0 ? [make("h3", {}, heading), ...buttons] : [];
  });
}

function stepStory(index) {
  const step = trace.steps[index];
  const sentences = step.sentences.map(([name, text]) => {
    return name ? make("p", { className: "named" }, make("b", {}, name), make("span", {}, text)) : paragraph(text);
  });
  const clause = step.blocking ?? allClauses[step.case?.clause];
  const cases = trace.steps.slice(0, index + 1).filter((it) => it.case);
  const argument = cases.length > 0 ? [make("h3", {}, "The argument so far"), outline(cases, step), aside(PROPAGATION)] : [];
  const told = [...sentences, ...(clause ? [clauseButton(clause)] : []), ...argument];
  return [make("h2", {}, step.heading), ...told, ...glossesOf(told)];
}

/** The `cases` as nested lists, each inside the case whose supposition it rests on. */
function outline(cases, current) {
  const lists = [make("ul", { className: "cases" })];
  for (const step of cases) {
    const item = make("li", {}, make("a", { href: `#${step.address}` }, step.case.name), `: ${step.case.outline}`);
    if (step === current) item.ariaCurrent = "step";
    const { depth } = step.case;
    if (depth === lists.length) {
      lists.push(make("ul", { className: "cases" }));
      lists[depth - 1].lastChild.append(lists[depth]);
    }
    lists.length = depth + 1;
    lists[depth].append(item);
  }
  return lists[0];
}

/** What the reader's queens come to, in a sentence. */
function outcomeOf(view) {
  const [attack] = view.attacks;
  if (attack) return `The queens on ${attack.map(nameOf).join(" and ")} attack each other, so a clause is false.`;
  if (view.falseClauses.length > 0) {
    const { line } = groupOf.get(view.falseClauses[0]);
    return line ? `Dead end: ${line} has no square left.` : "Dead end: the given queens break a rule.";
  }
  const isDecided = (variable) => view.queens.has(variable) || view.closedBy.has(variable);
  return [...squareOf.keys()].every(isDecided) ? "Every clause holds. This is a solution." : "No clause is false so far.";
}

/** One link of the chain: why a queen stands there, and what she rules out. */
function link(queen) {
  const place = `${nameOf(queen.variable)} (variable ${queen.variable})`;
  const { forcedBy } = queen;
  const cause = forcedBy
    ? `Only ${queen.variable} is left in the clause ${spell(forcedBy)} of ${groupOf.get(forcedBy).line}, which forces a queen on ${place}.`
    : `You put a queen on ${place}.`;
  const closed = queen.closes.map((variable) => `${nameOf(variable)} (${variable})`);
  return make("li", {}, closed.length > 0 ? `${cause} She rules out ${closed.join(", ")}.` : cause);
}

/** The clauses that lead from one queen to another, through any auxiliary variables. */
function attackStory([first, second]) {
  const clauses = clausesBetween(first, second);
  const heading = `From the queen on ${nameOf(first)} to the one on ${nameOf(second)}, along ${groupOf.get(clauses[0]).line}:`;
  return [make("h3", {}, heading), ...clauses.map(clauseButton)];
}

function placingStory(view) {
  const conflicts =
    view.attacks.length > 0
      ? view.attacks.flatMap(attackStory)
      : listByGroup(trace.groups, (clause) => view.falseClauses.includes(clause));
  const told = [make("ol", {}, ...[...view.queens.values()].map(link)), paragraph(outcomeOf(view)), ...conflicts];
  const help =
    "Choose an empty square to put a queen on it, and again to take her off. Choose a crossed square " +
    "or a forced queen to ask why, and again to put your own queen there.";
  return [make("h2", {}, "Your queens"), ...told, aside(help), aside(PROPAGATION), ...glossesOf(told)];
}

/** Why a square is as it is, and the squares that cause that. Null if nothing does. */
function reasonFor(square, view) {
  const { name, variable } = square;
  const queen = view.queens.get(variable);
  const closer = view.closedBy.get(variable);
  if (queen?.forcedBy) {
    const text = `The queen on ${name} is forced: only her square is left in ${groupOf.get(queen.forcedBy).line}: ${spell(queen.forcedBy)}.`;
    return { text, causes: queen.forcedBy.map((it) => squareOf.get(it)) };
  }
  if (closer && !queen) {
    const clauses = clausesBetween(closer.variable, variable).map(spell);
    const spelled = clauses.length > SPELLED_CLAUSES ? [clauses[0], "…", clauses.at(-1)] : clauses;
    const text = `${name} is ruled out by ${describe(closer)}: ${spelled.join(" ")}.`;
    return { text, causes: [squareOf.get(closer.variable), square] };
  }
  if (variable !== null || square.given || square.blocked) return null;
  if (!square.attacked) {
    const text = `Nothing attacks ${name}, but it has no variable, since ${trace.clash}.`;
    return { text, causes: trace.squares.filter((it) => it.hopeless) };
  }
  const given = trace.squares.find((other) => other.given && other.lines.some((line, kind) => line === square.lines[kind]));
  return { text: `${name} is attacked by the given queen on ${given.name}.`, causes: [given, square] };
}

/** All about a square. `blocking` has the clauses that the rounds so far have added. */
function squareStory(square, view, blocking) {
  if (!square) {
    return [make("h2", {}, "Explore"), paragraph("Choose a square to see its clauses, or a clause to see its squares.")];
  }
  const { name, variable } = square;
  const reason = reasonFor(square, view);
  const told = [...(reason ? [paragraph(reason.text)] : []), paragraph(`A queen on ${name} attacks ${square.lines.join(", ")}.`)];
  if (variable === null) {
    const cause = trace.clash ? "the given queens already break a rule" : `it is ${contentOf(square, view).words}`;
    const why = paragraph(`It needs no variable, since ${cause}.`);
    return [make("h2", {}, `Square ${name}`), why, ...told, ...glossesOf(told)];
  }
  const closer = view.closedBy.get(variable);
  const chain = closer && !view.queens.has(variable) ? clausesBetween(closer.variable, variable) : [];
  const viaHeading = make("h3", {}, "That goes through auxiliary variables, in this order:");
  const steps = chain.length > 1 ? [viaHeading, ...chain.map(clauseButton)] : [];
  const hasIt = (clause) => clause.some((literal) => Math.abs(literal) === variable);
  const own = blocking.filter(hasIt);
  const latest = own.length > LISTED_BLOCKING ? `: the latest ${LISTED_BLOCKING}` : "";
  const groups = [...trace.groups, { heading: `blocking clauses${latest}`, clauses: own.slice(-LISTED_BLOCKING) }];
  return [make("h2", {}, `Square ${name} is variable ${variable}`), ...told, ...glossesOf(told), ...steps, ...listByGroup(groups, hasIt)];
}

function inWords(clause) {
  const literalInWords = (literal) => {
    const variable = Math.abs(literal);
    if (squareOf.has(variable)) return `${literal > 0 ? "a" : "no"} queen on ${nameOf(variable)}`;
    return `${variable} is ${literal > 0} (${roleOf.get(variable)})`;
  };
  return clause.length > 0 ? clause.map(literalInWords).join(", or ") : "nothing can satisfy it";
}
