--------------------------------- MODULE Folds ---------------------------------
\* The most general fold over a finite set.

\* Combines the images under f, from the element that is chosen last to the one chosen first.
MapThenFoldSet(op(_, _), base, f(_), choose(_), S) ==
  LET RECURSIVE Over_(_)
      Over_(s) == IF s # {} THEN op(f(choose(s)), Over_(s \ {choose(s)})) ELSE base
  IN Over_(S)
================================================================================
