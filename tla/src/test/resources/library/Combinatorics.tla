---- MODULE Combinatorics ----
\* Definitions written for the tests, which the natives of this module are compared with.
LOCAL INSTANCE Naturals
RECURSIVE choose(_, _)
choose(n, k) == IF k = 0 THEN 1 ELSE IF n = 0 THEN 0 ELSE choose(n - 1, k - 1) + choose(n - 1, k)
====
