------------------------------ MODULE Training ------------------------------
(* The launcher checks this after a build, to learn which classes a check  *)
(* loads and which methods it runs most. So it has what real specs have:   *)
(* an algorithm, an instance, messages, a symmetry and a view. The view is *)
(* untrue, so a second search follows the first, and ends in a trace.      *)
EXTENDS Integers, Sequences, FiniteSets, Bags, TLC

CONSTANTS Clients, Limit, None
ASSUME Limit \in Nat /\ None \notin Clients

(* --algorithm Clock {
  variables time = 0;
  define { Later(t) == (t + 1) % 3 }
  macro advance(t) { time := Later(t) }
  process (ticker \in {0}) {
    tick: while (TRUE) {
      either { await time < Limit; advance(time) }
      or with (t \in 0..time) { if (t < time) { time := t } else { assert t = time } }
    }
  }
} *)
\* BEGIN TRANSLATION (chksum(pcal) = "e4166fde" /\ chksum(tla) = "caa2bdf2")
VARIABLE time

(* define statement *)
Later(t) == (t + 1) % 3


vars == << time >>

ProcSet == ({0})

Init == (* Global variables *)
        /\ time = 0

ticker(self) == \/ /\ time < Limit
                   /\ time' = Later(time)
                \/ /\ \E t \in 0..time:
                        IF t < time
                           THEN /\ time' = t
                           ELSE /\ Assert(t = time, 
                                          "Failure of assertion at line 18, column 68.")
                                /\ time' = time

Next == (\E self \in {0}: ticker(self))

Spec == Init /\ [][Next]_vars

\* END TRANSLATION

VARIABLES node, queue, log, network, owner, visits
state == <<node, queue, log, network, owner>>

---- MODULE Counter ----
VARIABLE count
Step == count' = count + 1
====
Visits == INSTANCE Counter WITH count <- visits

RECURSIVE Sum(_)
Sum(s) == IF s = <<>> THEN 0 ELSE Head(s) + Sum(Tail(s))
RECURSIVE Fold(_, _, _)
Fold(Op(_, _), base, S) ==
  IF S = {} THEN base ELSE LET x == CHOOSE x \in S : TRUE IN Op(x, Fold(Op, base, S \ {x}))
Largest(S) == CHOOSE n \in S : \A m \in S : m <= n
Range(f) == {f[x] : x \in DOMAIN f}
Quorums == {Q \in SUBSET Clients : 2 * Cardinality(Q) > Cardinality(Clients)}
Entries == [client : Clients, number : 1..Limit]
Send(m) == network' = network (+) SetToBag({m})

Start ==
  /\ Init
  /\ node = [c \in Clients |-> [phase |-> "idle", seen |-> <<>>]]
  /\ queue = <<>>
  /\ log \in SUBSET {}
  /\ network = EmptyBag
  /\ owner = None
  /\ visits = 0

Ask(c) ==
  /\ node[c].phase = "idle"
  /\ node' = [node EXCEPT ![c].phase = "waiting"]
  /\ Send([type |-> "ask", from |-> c])
  /\ UNCHANGED <<queue, log, owner, visits>>

Receive ==
  \E m \in DOMAIN network :
    /\ m.type \in {"ask"} /\ network[m] > 0
    /\ network' = [n \in DOMAIN network \ {m} |-> network[n]]
    /\ queue' = Append(queue, m.from)
    /\ UNCHANGED <<node, log, owner, visits>>

Grant ==
  /\ owner = None /\ Len(queue) > 0 /\ Cardinality(log) < Limit
  /\ LET c == Head(queue)
         next == Largest({e.number : e \in log} \cup {0}) + 1
     IN /\ owner' = c
        /\ node' = (c :> [phase |-> "holding", seen |-> node[c].seen \o <<next>>]) @@ node
        /\ log' = log \cup {[client |-> c, number |-> next]}
  /\ queue' = SubSeq(queue, 2, Len(queue))
  /\ UNCHANGED <<network, visits>>

Release(c) ==
  /\ owner = c
  /\ owner' = None
  /\ node' = [node EXCEPT ![c].phase = CASE @ = "holding" -> "idle" [] OTHER -> @]
  /\ UNCHANGED <<queue, log, network, visits>>

Visit ==
  /\ Cardinality(log) = Limit /\ ~ ENABLED Grant
  /\ Visits!Step
  /\ UNCHANGED state

Step ==
  \/ Next /\ UNCHANGED <<state, visits>>
  \/ /\ Receive \/ Grant \/ Visit \/ \E c \in Clients : Ask(c) \/ Release(c)
     /\ UNCHANGED vars
Service == Start /\ [][Step]_<<vars, state, visits>>

TypeOK ==
  /\ node \in [Clients -> [phase : {"idle", "waiting", "holding"}, seen : Seq(Nat)]]
  /\ \A <<c, d>> \in Clients \X Clients : c # d => Range(node[c].seen) \cap Range(node[d].seen) = {}
  /\ log \subseteq Entries
  /\ UNION {Range(node[c].seen) : c \in Clients} = 1..Fold(LAMBDA e, n : n + 1, 0, log)
  /\ Sum([i \in DOMAIN queue |-> 1]) <= Cardinality({c \in Clients : node[c].phase = "waiting"})
  /\ SelectSeq(queue, LAMBDA c : c = owner) = <<>>
  /\ \E Q \in Quorums : \A c \in Q : node[c].phase # "holding"
LogGrows == [][log \subseteq log']_log
Short == TLCGet("level") <= 30
FewVisits == visits < 2
Symmetry == Permutations(Clients)
View == <<time, state>>
=============================================================================
