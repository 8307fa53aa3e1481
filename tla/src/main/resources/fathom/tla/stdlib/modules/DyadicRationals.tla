---------------------------- MODULE DyadicRationals ----------------------------
\* Fractions [num |-> n, den |-> d] whose denominator is a power of two.
LOCAL INSTANCE FiniteSets
LOCAL INSTANCE Integers
LOCAL INSTANCE Sequences
LOCAL INSTANCE FiniteSetsExt
LOCAL INSTANCE TLC

LOCAL Reduce(r) ==
  LET RECURSIVE Euclid_(_, _)
      Euclid_(m, n) == IF n = 0 THEN m ELSE Euclid_(n, m % n)
      gcd == Euclid_(r.num, r.den)
  IN [num |-> r.num \div gcd, den |-> r.den \div gcd]

Zero == [num |-> 0, den |-> 1]
One == [num |-> 1, den |-> 1]
IsDyadicRational(r) == \E n \in 0..r.den : r.den = 2 ^ n

Half(r) == Reduce([num |-> r.num, den |-> 2 * r.den])
Add(p, q) ==
  LET d == IF p.den < q.den THEN q.den ELSE p.den
      Scaled_(r) == r.num * (d \div r.den)
  IN IF p = Zero THEN q ELSE Reduce([num |-> Scaled_(p) + Scaled_(q), den |-> d])

PrettyPrint(r) ==
  IF r \in {Zero, One} THEN (IF r = Zero THEN "0" ELSE "1")
  ELSE ToString(r.num) \o "/" \o ToString(r.den)
================================================================================
