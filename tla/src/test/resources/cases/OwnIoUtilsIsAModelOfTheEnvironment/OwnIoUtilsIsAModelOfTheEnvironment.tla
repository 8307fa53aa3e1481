---- MODULE OwnIoUtilsIsAModelOfTheEnvironment ----
EXTENDS Naturals, IOUtils
VARIABLE n
Init == n = 0
Next == n < atoi(IOEnv.LIMIT) /\ n' = n + 1
Inv == n <= 2
====
