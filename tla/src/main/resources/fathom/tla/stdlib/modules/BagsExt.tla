-------------------------------- MODULE BagsExt --------------------------------
\* Changes to a bag by one element, and folds over bags.
LOCAL INSTANCE Bags
LOCAL INSTANCE Integers
LOCAL INSTANCE Folds
LOCAL INSTANCE TLC

BagAdd(B, e) == IF e \in DOMAIN B THEN [B EXCEPT ![e] = @ + 1] ELSE (e :> 1) @@ B
BagRemoveAll(B, e) == [x \in DOMAIN B \ {e} |-> B[x]]
BagRemove(B, e) ==
  IF e \notin DOMAIN B THEN B
  ELSE IF B[e] # 1 THEN [B EXCEPT ![e] = @ - 1] ELSE BagRemoveAll(B, e)

\* The elements are taken in ascending order, each as often as it occurs. op gets the element last.
FoldBag(op(_, _), base, B) ==
  LET RECURSIVE Over_(_, _, _)
      Over_(S, n, y) ==
        IF S = {} THEN y
        ELSE LET e == CHOOSE x \in S : TRUE
             IN IF n = B[e] THEN Over_(S \ {e}, 0, y) ELSE Over_(S, n + 1, op(y, e))
  IN Over_(DOMAIN B, 0, base)
SumBag(B) == FoldBag(+, 0, B)
ProductBag(B) == FoldBag(LAMBDA x, y : y * x, 1, B)

\* As in TLC, the copies of each element are first folded by themselves, from base, and the order
\* is that of CHOOSE whatever `choose` is.
MapThenFoldBag(op(_, _), base, f(_), choose(_), B) ==
  LET Copies_(e) ==
        LET y[n \in 1..B[e]] == IF n = 1 THEN op(base, f(e)) ELSE op(y[n - 1], f(e)) IN y[B[e]]
  IN MapThenFoldSet(op, base, Copies_, LAMBDA S : CHOOSE e \in S : TRUE, DOMAIN B)
================================================================================
