---- MODULE PredicateTablesInInit ----
EXTENDS Naturals
VARIABLES a, b
Pairs[i \in 0..2, j \in 0..2] == a = 0 \/ i < 2 \/ (i + j) % a = 0
Holds(table, key) == table[key]
Init == /\ a \in 0..2
        /\ Pairs[1, 1]
        /\ \E k \in 0..2 : /\ [d \in 0..2 |-> d = 0 \/ d = 1 \/ 6 \div d > 2][k]
                           /\ Holds([d \in {k} |-> a = 0 \/ d \div a < 3], k)
                           /\ b = k
Next == UNCHANGED <<a, b>>
Inv == a + b <= 4
====
