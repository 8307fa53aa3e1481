----------------------------- MODULE Combinatorics -----------------------------
\* The numbers of orderings and of subsets.
EXTENDS Naturals

factorial[n \in Nat] == IF n > 1 THEN factorial[n - 1] * n ELSE 1

RECURSIVE choose(_, _)
choose(n, k) == IF k = 0 THEN 1 ELSE IF n = 0 THEN 0 ELSE choose(n - 1, k - 1) + choose(n - 1, k)
================================================================================
