---- MODULE TestedArgumentsAsGuards ----
EXTENDS Naturals
VARIABLES n, out
Not(g) == ~g
When(g, A) == g /\ A
ByIf(g) == IF g THEN g /\ out' = 1 ELSE out' = 0
ByHelper(g) == (Not(g) /\ out' = 2) \/ (g /\ out' = 3)
HandedOn(g) == (~g /\ out' = 4) \/ When(g, out' = 5)
Sometimes(g) == (n = 0 /\ ~g /\ out' = 6) \/ (g /\ out' = 7)
OverKeys(f) == \E k \in DOMAIN f : f[k] /\ out' = 8
Pick(g) == (~g /\ out = 0) \/ (g /\ out = 1)
Init == n \in 0..3 /\ Pick(n = 0 \/ n < 3 \/ 6 \div n >= 3)
Next == /\ \/ ByIf(n = 0 \/ n < 2 \/ 6 \div n >= 3)
           \/ ByHelper(n = 0 \/ 6 \div n >= 3)
           \/ HandedOn(\E d \in {1, 2, 3} : 6 \div (3 + n - d) >= 1)
           \/ Sometimes(n < 2 \/ 6 \div n >= 3)
           \/ OverKeys([k \in 1..2 |-> n < 2 \/ k % n = 0])
        /\ UNCHANGED n
Inv == out <= 8
====
