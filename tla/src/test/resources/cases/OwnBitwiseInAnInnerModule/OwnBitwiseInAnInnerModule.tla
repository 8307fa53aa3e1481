---- MODULE OwnBitwiseInAnInnerModule ----
EXTENDS Naturals
VARIABLE n
---- MODULE Bitwise ----
\* Digits are decimal.
shiftR(number, places) == number \div 10 ^ places
====
Decimal == INSTANCE Bitwise
Init == n = 500
Next == n' = Decimal!shiftR(n, 1)
Inv == n # 5
====
