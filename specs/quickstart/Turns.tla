-------------------------------- MODULE Turns -------------------------------
(* Clients wait for a lock, and whoever has it gives it back. That is safe, *)
(* but whether each of them gets a turn depends on how fair the lock is.    *)
CONSTANT Clients

VARIABLE pc

Init == pc = [c \in Clients |-> "idle"]

Ask(c) ==
    /\ pc[c] = "idle"
    /\ pc' = [pc EXCEPT ![c] = "waiting"]

Acquire(c) ==
    /\ pc[c] = "waiting"
    /\ \A other \in Clients : pc[other] # "holding"
    /\ pc' = [pc EXCEPT ![c] = "holding"]

Release(c) ==
    /\ pc[c] = "holding"
    /\ pc' = [pc EXCEPT ![c] = "idle"]

Next == \E c \in Clients : Ask(c) \/ Acquire(c) \/ Release(c)

Base == Init /\ [][Next]_pc /\ \A c \in Clients : WF_pc(Release(c))

\* A client gets the lock if it stays free.
WeakSpec == Base /\ \A c \in Clients : WF_pc(Acquire(c))

\* A client gets the lock if it is free again and again.
Spec == Base /\ \A c \in Clients : SF_pc(Acquire(c))

EveryoneIsServed == \A c \in Clients : pc[c] = "waiting" ~> pc[c] = "holding"
=============================================================================
