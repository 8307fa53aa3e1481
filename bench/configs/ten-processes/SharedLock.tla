---- MODULE SharedLock ----
\* A lock that many processes may hold to read, or one to write. A process that finds it taken
\* backs off a few times before it waits. Ten processes have 3,628,800 permutations.
EXTENDS Naturals, TLC
CONSTANTS Processes, MaxRetries, None
VARIABLES pc, retries, readers, writer
vars == <<pc, retries, readers, writer>>

Init ==
  /\ pc = [p \in Processes |-> "idle"]
  /\ retries = [p \in Processes |-> 0]
  /\ readers = {}
  /\ writer = None

Go(p, from, to) == pc[p] = from /\ pc' = [pc EXCEPT ![p] = to]

Ask(p) ==
  /\ Go(p, "idle", "wants to read") \/ Go(p, "idle", "wants to write")
  /\ UNCHANGED <<retries, readers, writer>>

BackOff(p) ==
  /\ writer # None /\ retries[p] < MaxRetries
  /\ Go(p, "wants to read", "idle") \/ Go(p, "wants to write", "idle")
  /\ retries' = [retries EXCEPT ![p] = @ + 1]
  /\ UNCHANGED <<readers, writer>>

Read(p) ==
  /\ writer = None /\ Go(p, "wants to read", "reading")
  /\ readers' = readers \cup {p}
  /\ retries' = [retries EXCEPT ![p] = 0]
  /\ UNCHANGED writer

Write(p) ==
  /\ writer = None /\ readers = {} /\ Go(p, "wants to write", "writing")
  /\ writer' = p
  /\ retries' = [retries EXCEPT ![p] = 0]
  /\ UNCHANGED readers

Release(p) ==
  /\ Go(p, "reading", "idle") \/ Go(p, "writing", "idle")
  /\ readers' = readers \ {p}
  /\ writer' = IF writer = p THEN None ELSE writer
  /\ UNCHANGED retries

Next == \E p \in Processes : Ask(p) \/ BackOff(p) \/ Read(p) \/ Write(p) \/ Release(p)
Spec == Init /\ [][Next]_vars

Exclusive ==
  \A p, q \in Processes : p # q /\ pc[p] = "writing" => pc[q] \notin {"reading", "writing"}
Interchangeable == Permutations(Processes)
====
