------------------------------- MODULE Epochs -------------------------------
(* Fathom's own barriers, checkpoints and epochs, on a graph of five states. *)
(*                                                                           *)
(* No action is called "crash" or "stall". A process that takes no more      *)
(* steps has crashed, and one that takes its next step late has stalled. A   *)
(* coordinator may suspect anything at any time, and start a new epoch on    *)
(* any workers. A second may take the job over while the first is alive.     *)
(* Messages arrive in any order, or never.                                   *)
(*                                                                           *)
(* A level is one slice here, so every checkpoint lies between two levels.   *)
EXTENDS Naturals, Sequences, FiniteSets

CONSTANTS
    Workers,   \* numbers
    Leaders,   \* the coordinators
    MaxEpoch,
    Fenced     \* whether epochs are checked, and the log is written by create-if-absent

Successors == <<{2, 3}, {4}, {1, 4}, {2, 5}, {}>>
TrueLevels == <<{1}, {2, 3}, {4}, {5}>>

VARIABLES
    log,      \* the store: claims of epochs, and checkpoints
    leader,
    worker,
    orders,   \* on their way to workers
    reports,  \* on their way to coordinators
    parcels   \* states on their way to their owners

vars == <<log, leader, worker, orders, reports, parcels>>

Owner(s, team) == CHOOSE w \in team : Cardinality({v \in team : v < w}) = s % Cardinality(team)
Share(states, w, team) == {s \in states : Owner(s, team) = w}
Accepts(epoch, own) == Fenced => epoch = own

Beginning == [counts |-> <<1>>, visited |-> {1}, frontier |-> {1}]
LastCut == IF log = <<>> THEN Beginning ELSE log[Len(log)].cut
Claimed == Cardinality({log[i].epoch : i \in DOMAIN log})

Init ==
    /\ log = <<>>
    /\ leader = [c \in Leaders |->
           [step |-> "new", epoch |-> 0, known |-> 0, team |-> {}, counts |-> <<>>, answers |-> {}]]
    /\ worker = [w \in Workers |->
           [epoch |-> 0, team |-> {}, visited |-> {}, frontier |-> {}, inbox |-> {}]]
    /\ orders = {} /\ reports = {} /\ parcels = {}

-----------------------------------------------------------------------------
(* A coordinator *)

\* It can only write the entry after the last one that it knows.
MayAppend(c) == Fenced => leader[c].known = Len(log)

\* Opens a barrier. The record `l` is the coordinator's next state, but for its step.
Ask(c, l, step, Body(_)) ==
    /\ leader' = [leader EXCEPT ![c] = [l EXCEPT !.step = step, !.answers = {}]]
    /\ orders' = orders \cup
           {[from |-> c, to |-> w, epoch |-> l.epoch, step |-> step, body |-> Body(w)] : w \in l.team}

Answered(c, step) ==
    /\ leader[c].step = step
    /\ {r.from : r \in leader[c].answers} = leader[c].team

\* A new coordinator reads the log first. Any goes back to the last checkpoint.
Claim(c, team) ==
    /\ Claimed < MaxEpoch
    /\ leader[c].step = "new" \/ MayAppend(c)
    /\ log' = Append(log, [epoch |-> Claimed + 1, cut |-> LastCut])
    /\ Ask(c, [leader[c] EXCEPT !.epoch = Claimed + 1, !.known = Len(log) + 1,
                                !.team = team, !.counts = LastCut.counts],
           "load", LAMBDA w : [team |-> team, cut |-> LastCut])
    /\ UNCHANGED <<worker, reports, parcels>>

Hear(c, r) ==
    /\ r.to = c
    /\ reports' = reports \ {r}
    /\ leader' = IF Accepts(r.epoch, leader[c].epoch) /\ r.step = leader[c].step
                 THEN [leader EXCEPT ![c].answers = @ \cup {r}]
                 ELSE leader
    /\ UNCHANGED <<log, worker, orders, parcels>>

StartExpanding(c) ==
    /\ Answered(c, "load")
    /\ Ask(c, leader[c], "expand", LAMBDA w : 0)
    /\ UNCHANGED <<log, worker, reports, parcels>>

\* Each worker is told how many states were sent to it.
StartSettling(c) ==
    /\ Answered(c, "expand")
    /\ LET sent == UNION {r.body : r \in leader[c].answers}
       IN Ask(c, leader[c], "settle", LAMBDA w : Cardinality({p \in sent : p.to = w}))
    /\ UNCHANGED <<log, worker, reports, parcels>>

\* The reports of a settling stand for the files that the workers would save.
EndLevel(c) ==
    /\ Answered(c, "settle")
    /\ LET fresh == UNION {r.body.frontier : r \in leader[c].answers}
           counts == Append(leader[c].counts, Cardinality(fresh))
           cut == [counts |-> counts, frontier |-> fresh,
                   visited |-> UNION {r.body.visited : r \in leader[c].answers}]
           deeper == [leader[c] EXCEPT !.counts = counts]
       IN IF fresh = {}
          THEN /\ leader' = [leader EXCEPT ![c].step = "done", ![c].answers = {}]
               /\ UNCHANGED <<log, orders>>
          ELSE \/ /\ Ask(c, deeper, "expand", LAMBDA w : 0)
                  /\ UNCHANGED log
               \/ /\ MayAppend(c)
                  /\ log' = Append(log, [epoch |-> leader[c].epoch, cut |-> cut])
                  /\ Ask(c, [deeper EXCEPT !.known = Len(log) + 1], "expand", LAMBDA w : 0)
    /\ UNCHANGED <<worker, reports, parcels>>

-----------------------------------------------------------------------------
(* A worker *)

Answer(o, body) ==
    /\ orders' = orders \ {o}
    /\ reports' = reports \cup
           {[from |-> o.to, to |-> o.from, epoch |-> o.epoch, step |-> o.step, body |-> body]}
    /\ UNCHANGED <<log, leader>>

Load(w, o) ==
    /\ o.step = "load"
    /\ Fenced => o.epoch >= worker[w].epoch
    /\ worker' = [worker EXCEPT ![w] =
           [epoch |-> o.epoch, team |-> o.body.team, inbox |-> {},
            visited |-> Share(o.body.cut.visited, w, o.body.team),
            frontier |-> Share(o.body.cut.frontier, w, o.body.team)]]
    /\ Answer(o, 0)
    /\ UNCHANGED parcels

Expand(w, o) ==
    /\ o.step = "expand" /\ Accepts(o.epoch, worker[w].epoch)
    /\ LET sent == {[from |-> w, to |-> Owner(s, worker[w].team), epoch |-> o.epoch, state |-> s] :
                        s \in UNION {Successors[f] : f \in worker[w].frontier}}
       IN parcels' = parcels \cup sent /\ Answer(o, sent)
    /\ UNCHANGED worker

Receive(w, p) ==
    /\ p.to = w /\ Accepts(p.epoch, worker[w].epoch)
    /\ parcels' = parcels \ {p}
    /\ worker' = [worker EXCEPT ![w].inbox = @ \cup {p}]
    /\ UNCHANGED <<log, leader, orders, reports>>

Settle(w, o) ==
    /\ o.step = "settle" /\ Accepts(o.epoch, worker[w].epoch)
    /\ Cardinality(worker[w].inbox) = o.body
    /\ LET fresh == {p.state : p \in worker[w].inbox} \ worker[w].visited
           visited == worker[w].visited \cup fresh
       IN /\ worker' = [worker EXCEPT ![w].visited = visited, ![w].frontier = fresh, ![w].inbox = {}]
          /\ Answer(o, [visited |-> visited, frontier |-> fresh])
    /\ UNCHANGED parcels

-----------------------------------------------------------------------------
Next ==
    \/ \E c \in Leaders :
        \/ \E team \in SUBSET Workers \ {{}} : Claim(c, team)
        \/ \E r \in reports : Hear(c, r)
        \/ StartExpanding(c) \/ StartSettling(c) \/ EndLevel(c)
    \/ \E o \in orders : Load(o.to, o) \/ Expand(o.to, o) \/ Settle(o.to, o)
    \/ \E p \in parcels : Receive(p.to, p)

Spec == Init /\ [][Next]_vars

TrueCounts(depth) == [d \in 1..depth |-> Cardinality(TrueLevels[d])]

\* Every checkpoint is one cut of the true search.
CutsAreTrue ==
    \A i \in DOMAIN log :
        LET cut == log[i].cut
            depth == Len(cut.counts)
        IN /\ depth <= Len(TrueLevels)
           /\ cut.counts = TrueCounts(depth)
           /\ cut.frontier = TrueLevels[depth]
           /\ cut.visited = UNION {TrueLevels[d] : d \in 1..depth}

\* Whichever coordinator ends the search has the exact counts.
CountsAreExact ==
    \A c \in Leaders : leader[c].step = "done" => leader[c].counts = TrueCounts(Len(TrueLevels))

\* Once an epoch is claimed, no older one writes.
OlderEpochsStaySilent == \A i \in 2..Len(log) : log[i - 1].epoch <= log[i].epoch
=============================================================================
