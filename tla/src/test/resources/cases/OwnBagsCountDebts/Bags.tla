---- MODULE Bags ----
LOCAL INSTANCE Integers
\* A count may be negative.
CopiesIn(e, B) == IF e \in DOMAIN B THEN B[e] ELSE 0
A (-) B == [e \in DOMAIN A |-> A[e] - CopiesIn(e, B)]
====
