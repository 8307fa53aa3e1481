-------------------------------- MODULE Bitwise --------------------------------
\* Operators on the binary digits of natural numbers.
LOCAL INSTANCE Integers

LOCAL Digitwise_(IsSet_(_, _), a, n) ==
  LET RECURSIVE Over_(_, _)
      Over_(x, y) ==
        IF x = 0 /\ y = 0 THEN 0
        ELSE 2 * Over_(x \div 2, y \div 2) + IF IsSet_(x % 2 = 1, y % 2 = 1) THEN 1 ELSE 0
  IN Over_(a, n)

a & n == Digitwise_(LAMBDA x, y : x /\ y, a, n)
a | n == Digitwise_(LAMBDA x, y : x \/ y, a, n)
a ^^ n == Digitwise_(LAMBDA x, y : x # y, a, n)

\* It flips the digits up to the highest one that is set.
Not(a) == Digitwise_(LAMBDA x, y : ~x, a, 0)
shiftR(a, n) == a \div 2 ^ n
================================================================================
