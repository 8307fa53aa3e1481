---- MODULE FiniteSetsExt ----
\* Definitions written for the tests, which the natives of this module are compared with.
LOCAL INSTANCE Naturals
FoldSet(combine(_, _), start, set) ==
  LET RECURSIVE Over(_, _)
      Over(rest, sofar) ==
        IF rest = {} THEN sofar
        ELSE LET first == CHOOSE x \in rest : TRUE IN Over(rest \ {first}, combine(first, sofar))
  IN Over(set, start)
Quantify(set, Test(_)) == FoldSet(LAMBDA x, n : IF Test(x) THEN n + 1 ELSE n, 0, set)
kSubset(size, set) == {part \in SUBSET set : size = Quantify(part, LAMBDA x : TRUE)}
====
