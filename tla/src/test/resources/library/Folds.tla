---- MODULE Folds ----
\* Definitions written for the tests, which the natives of this module are compared with.
MapThenFoldSet(combine(_, _), start, image(_), pick(_), set) ==
  LET RECURSIVE Over(_)
      Over(rest) == IF rest # {} THEN combine(image(pick(rest)), Over(rest \ {pick(rest)})) ELSE start
  IN Over(set)
====
