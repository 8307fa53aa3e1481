---- MODULE PartialFunctionUsedWhole ----
EXTENDS Naturals
VARIABLE n
Size(f) == IF DOMAIN f = {} THEN 0 ELSE 1
Init == n = 1
Next == n' = Size([d \in 0..3 |-> n \div d])
Inv == TRUE
====
