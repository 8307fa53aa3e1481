------------------------------ MODULE Training ------------------------------
(* The launcher checks this after a build, to learn which classes a check  *)
(* loads. So it uses much of the language, and ends in a trace.            *)
EXTENDS Integers, Sequences, FiniteSets, TLC

CONSTANTS Clients, Limit, None
ASSUME Limit \in Nat /\ None \notin Clients

VARIABLES phase, queue, log, owner
vars == <<phase, queue, log, owner>>

RECURSIVE Sum(_)
Sum(s) == IF s = <<>> THEN 0 ELSE Head(s) + Sum(Tail(s))
Largest(S) == CHOOSE n \in S : \A m \in S : m <= n
Entries == [client : Clients, number : 1..Limit]

Init ==
  /\ phase = [c \in Clients |-> "idle"]
  /\ queue = <<>>
  /\ log \in SUBSET {}
  /\ owner = None

Ask(c) ==
  /\ phase[c] = "idle"
  /\ phase' = [phase EXCEPT ![c] = "waiting"]
  /\ queue' = Append(queue, c)
  /\ UNCHANGED <<log, owner>>

Grant ==
  /\ owner = None /\ Len(queue) > 0
  /\ LET c == Head(queue)
         next == Largest({e.number : e \in log} \cup {0}) + 1
     IN /\ owner' = c
        /\ phase' = (c :> "holding") @@ phase
        /\ log' = log \cup {[client |-> c, number |-> next]}
  /\ queue' = Tail(queue)

Release(c) ==
  /\ owner = c
  /\ owner' = None
  /\ phase' = [phase EXCEPT ![c] = CASE @ = "holding" -> "idle" [] OTHER -> @]
  /\ UNCHANGED <<queue, log>>

Next == Grant \/ \E c \in Clients : Ask(c) \/ Release(c)
Spec == Init /\ [][Next]_vars

TypeOK ==
  /\ phase \in [Clients -> {"idle", "waiting", "holding"}]
  /\ queue \in Seq(Clients)
  /\ log \subseteq Entries
  /\ Sum([i \in DOMAIN queue |-> 1]) = Cardinality({c \in Clients : phase[c] = "waiting"})
LogGrows == [][log \subseteq log']_vars
Short == Len(queue) <= Limit
NeverFull == Cardinality(log) < Limit
=============================================================================
