---- MODULE IOUtils ----
IOEnv == [LIMIT |-> "two"]
atoi(word) == IF word = "two" THEN 2 ELSE 0
====
