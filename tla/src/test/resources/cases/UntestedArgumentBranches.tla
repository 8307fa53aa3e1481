---- MODULE UntestedArgumentBranches ----
EXTENDS Naturals
VARIABLE n
When(g, A) == g /\ A
Init == n = 0
Next == When(n = 0 \/ 6 \div n >= 3, n' = 1)
Inv == TRUE
====
