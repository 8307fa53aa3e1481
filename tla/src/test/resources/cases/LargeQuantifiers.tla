---- MODULE LargeQuantifiers ----
EXTENDS Naturals, FiniteSets
VARIABLE n
Init == n = 0
Next == \/ \E i \in 1..70000 : i % 35000 = n /\ n' = 1
        \/ \E i \in 1..300, j \in 1..300 : i + j = 3 /\ n' = 2
        \/ n' = 3 /\ \A i \in 1..70000 : i + n' > 3
Inv == /\ \A i \in 1..70000, j \in 0..1 : i + j + n > 0
====
