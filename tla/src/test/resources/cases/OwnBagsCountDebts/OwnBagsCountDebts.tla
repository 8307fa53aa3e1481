---- MODULE OwnBagsCountDebts ----
EXTENDS Integers, Bags
VARIABLE stock
Init == stock = [e \in {"nail"} |-> 1]
Next == stock' = stock (-) [e \in {"nail"} |-> 1]
Inv == CopiesIn("nail", stock) >= 0
====
