---- MODULE PartialFunctionsOfOtherShapes ----
EXTENDS Naturals, Sequences, TLC
VARIABLE n
Share == [d \in 0..3 |-> (6 + n) \div d]
Fixed == [d \in 0..3 |-> 6 \div d]
Checked == [d \in 0..3 |-> IF d = 0 THEN Assert(FALSE, "no divisor") ELSE d + n]
Grid == [i \in 0..3 |-> [j \in 0..3 |-> (6 + n) \div (i * j)]]
Same(f) == f
At(f, k) == f[k]
Through(f, k) == LET g == f IN At(g, k) + g[k]
Corner(f, k) == f[k][k]
Call(F(_), f) == F(f)
RECURSIVE Sum(_, _)
Sum(f, k) == IF k = 0 THEN 0 ELSE f[k] + Sum(f, k - 1)
RECURSIVE Walk(_, _)
Walk(f, k) == (f[k] > 0 /\ n' = k) \/ (k > 1 /\ Walk(f, k - 1))
Down[d \in 0..3] == IF d = 1 THEN n ELSE Down[d - 1]
Init == n = 1
Next == Walk(Share, 3)
Inv == /\ At(Fixed, n) * n = 6
       /\ At(Checked, n) = 2 * n
       /\ Through(Share, 1) = 12 + 2 * n
       /\ Same(Share)[1] = 6 + n
       /\ [Share EXCEPT ![2] = @ + 1][1] = 6 + n
       /\ LET f == [Share EXCEPT ![2] = 0] IN f[1] + f[2] = 6 + n
       /\ [row |-> Share].row[1] = <<Share, 0>>[1][1]
       /\ Grid[1][1] = Corner(Grid, 1)
       /\ Call(LAMBDA f : f[1], Share) = 6 + n
       /\ Sum(Share, 2) > 6
       /\ [Down EXCEPT ![3] = 0][2] = n
       /\ At([d \in 0..1 |-> ENABLED (n' = 1 /\ 1 \div d = n')], 1)
====
