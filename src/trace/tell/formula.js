// Unit propagation on the formula of formula.rs, with a reason for all that it concludes.
/* exported trace, squareOf, allClauses, groupOf, viewOfModel, viewOfQueens, propagated, clausesBetween */
"use strict";

const trace = JSON.parse(document.getElementById("trace").textContent);
const squareOf = new Map(trace.squares.filter((it) => it.variable !== null).map((it) => [it.variable, it]));
const allClauses = trace.groups.flatMap((group) => group.clauses);
const groupOf = new Map(trace.groups.flatMap((group) => group.clauses.map((clause) => [clause, group])));
/** The clauses that ask for a queen in a row. */
const rowClauses = allClauses.filter((clause) => groupOf.get(clause).asks);

/** The literals that could still make `clause` true, or null if one has. */
function literalsLeft(clause, isTrue) {
  return clause.some(isTrue) ? null : clause.filter((literal) => !isTrue(-literal));
}

const consequences = new Map();

/**
 * The literals that one queen makes true through the at-most-one clauses of her lines, each with
 * the clause that forces it. Queens are followed one by one, since two that attack each other
 * would give the auxiliary variables no one value.
 */
function consequencesOf(queen) {
  if (consequences.has(queen)) return consequences.get(queen);
  const isHers = (group) => !group.asks && group.clauses.some((clause) => clause.includes(-queen));
  const clauses = trace.groups.filter(isHers).flatMap((group) => group.clauses);
  const reasons = new Map([[queen, null]]);
  // A map's iterator also visits what is added meanwhile, so the shortest reasons are found first.
  for (const literal of reasons.keys()) {
    for (const clause of clauses.filter((it) => it.includes(-literal))) {
      const left = literalsLeft(clause, (it) => reasons.has(it));
      if (left?.length === 1) reasons.set(left[0], clause);
    }
  }
  consequences.set(queen, reasons);
  return reasons;
}

/** The clauses that lead from `queen` to there being none on `square`, in order. */
function clausesBetween(queen, square) {
  const reasons = consequencesOf(queen);
  const leadingTo = (literal) => {
    const clause = reasons.get(literal);
    if (!clause) return [];
    return [...clause.filter((it) => it !== literal).flatMap((it) => leadingTo(-it)), clause];
  };
  return [...new Set(leadingTo(-square))];
}

/** What the board shows. Its maps are by a square's variable. */
function emptyView() {
  return {
    /** In order. Each has its `variable`, its `kind`, the squares that it `closes`, and perhaps the clause it is `forcedBy`. */
    queens: new Map(),
    /** For each square that is ruled out, the first queen to do so. */
    closedBy: new Map(),
    /** Pairs of queens that attack each other. */
    attacks: [],
    falseClauses: [],
  };
}

function squaresLeft(clause, view) {
  return literalsLeft(clause, (it) => (it > 0 ? view.queens.has(it) : view.closedBy.has(-it)));
}

function addQueen(view, variable, kind) {
  const leavesOnlyHer = (clause) => clause.includes(variable) && squaresLeft(clause, view)?.length === 1;
  const queen = { variable, kind, closes: [], forcedBy: kind === "forced" && rowClauses.find(leavesOnlyHer) };
  const attacked = [...consequencesOf(variable).keys()].map((it) => -it).filter((it) => squareOf.has(it));
  for (const square of attacked.sort((a, b) => a - b)) {
    if (view.queens.has(square)) {
      view.attacks.push([square, variable]);
      view.falseClauses.push(clausesBetween(square, variable).at(-1));
    } else if (!view.closedBy.has(square)) {
      view.closedBy.set(square, queen);
      queen.closes.push(square);
    }
  }
  view.queens.set(variable, queen);
}

/** A solver's model has its queens all at once, and nothing is ruled out on the way. */
function viewOfModel(model) {
  return { ...emptyView(), queens: new Map(model.map((variable) => [variable, { variable, kind: "model" }])) };
}

/** Just these queens, each given as its variable and its kind. */
function viewOfQueens(queens) {
  const view = emptyView();
  for (const [variable, kind] of queens) addQueen(view, variable, kind);
  return view;
}

/** The reader's queens and all that they force, up to the first false clause. */
function propagated(placed) {
  const view = viewOfQueens(placed.map((variable) => [variable, "placed"]));
  // Queens that attack each other may also starve a row, but that would only be noise.
  while (view.falseClauses.length === 0) {
    const withSquares = (count) => rowClauses.filter((clause) => squaresLeft(clause, view)?.length === count);
    view.falseClauses = withSquares(0);
    const [unit] = withSquares(1);
    if (view.falseClauses.length > 0 || !unit) break;
    addQueen(view, squaresLeft(unit, view)[0], "forced");
  }
  return view;
}
