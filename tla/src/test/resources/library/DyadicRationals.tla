---- MODULE DyadicRationals ----
\* Definitions written for the tests, which the natives of this module are compared with.
LOCAL INSTANCE Naturals
Reduce(fraction) ==
  LET RECURSIVE Euclid(_, _)
      Euclid(a, b) == IF b = 0 THEN a ELSE Euclid(b, a % b)
      common == Euclid(fraction.num, fraction.den)
  IN [num |-> fraction.num \div common, den |-> fraction.den \div common]
====
