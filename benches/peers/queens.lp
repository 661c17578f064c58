% One queen a row and a column, and at most one a diagonal. Diagonals are named once,
% in a fact, so that grounding stays quadratic.
line(1..n).
{ queen(R, C) : line(C) } = 1 :- line(R).
:- line(C), not 1 { queen(R, C) } 1.
rising(R, C, R + C) :- line(R), line(C).
falling(R, C, R - C) :- line(R), line(C).
:- D = 2..2*n, 2 { queen(R, C) : rising(R, C, D) }.
:- D = 1-n..n-1, 2 { queen(R, C) : falling(R, C, D) }.
