---- MODULE Common ----
EXTENDS Integers, Sequences, FiniteSets, Bags, TLC
CONSTANTS Ids, Ann, Bob, Nil

Short(S) == {s : s \in UNION {[1..n -> S] : n \in 0..2}}
Cut(s) == IF Len(s) > 2 THEN SubSeq(s, Len(s) - 1, Len(s)) ELSE s
Image(f) == {f[k] : k \in DOMAIN f}
First(a, b) == a
Twice(F(_), a) == F(F(a))
a ++ b == (a + b) % 3

Fold(F(_, _), base, S) ==
  LET RECURSIVE From(_, _)
      From(sum, rest) == IF rest = {} THEN sum
                         ELSE LET e == CHOOSE e \in rest : TRUE IN From(F(e, sum), rest \ {e})
  IN From(base, S)

Assign(v, e) == v' = e
Become(v, e) == v = e
Keep(v) == UNCHANGED v
When(guard, A) == guard /\ A
Either(A, B) == A \/ B
Some(S, A(_)) == \E e \in S : A(e)
Can(A) == ENABLED A
====
