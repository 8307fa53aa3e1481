---- MODULE Bitwise ----
\* Definitions written for the tests, which the natives of this module are compared with.
LOCAL INSTANCE Integers
LOCAL Digitwise(IsSet(_, _), a, b) ==
  LET RECURSIVE Over(_, _)
      Over(x, y) ==
        IF x = 0 /\ y = 0 THEN 0
        ELSE 2 * Over(x \div 2, y \div 2) + IF IsSet(x % 2 = 1, y % 2 = 1) THEN 1 ELSE 0
  IN Over(a, b)
a & b == Digitwise(LAMBDA p, q : p /\ q, a, b)
a | b == Digitwise(LAMBDA p, q : p \/ q, a, b)
a ^^ b == Digitwise(LAMBDA p, q : p # q, a, b)
Not(a) == Digitwise(LAMBDA p, q : ~p, a, 0)
shiftR(a, places) == a \div 2 ^ places
====
