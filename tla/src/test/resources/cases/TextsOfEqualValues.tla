---- MODULE TextsOfEqualValues ----
EXTENDS Naturals, Sequences, TLC
VARIABLES held, label
Written == <<[span |-> 1..2], {2..3}, (1..2 :> SUBSET (1..1)), [i \in 1..2 |-> i..2]>>
Init == held = Written /\ label = ToString(Written)
Next == label' = ToString(held) /\ UNCHANGED held
Inv == /\ label = ToString(<<[f \in {"span"} |-> {2, 1}], {{2, 3}}, {1, 2} :> {{}, {1}}, <<{1, 2}, {2}>>>>)
       /\ ToString([1..1 -> 1..2]) = ToString({<<2>>, <<1>>})
====
