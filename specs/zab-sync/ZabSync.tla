------------------------------ MODULE ZabSync ------------------------------
(* How a follower joins a new leader in Zab, ZooKeeper's broadcast          *)
(* protocol. The leader sends its history with NEWLEADER. The follower must *)
(* then persist that history, record the new epoch, and acknowledge. It can *)
(* crash between any two of those, so their order matters: elections trust  *)
(* the epoch first, and a server with a new epoch and an old log wins.      *)
(* ZooKeeper's pull request 2152 changed the order.                         *)
(*                                                                          *)
(* Only this hand-over is modelled in detail. An election is one step that  *)
(* also deposes the last leader, and messages are left out.                 *)
EXTENDS Naturals, Sequences, FiniteSets

CONSTANTS
    Servers, Nobody, MaxEpoch, MaxEntries, MaxCrashes,
    Order  \* what a follower does on NEWLEADER: one of the two below

EpochFirst == <<"epoch", "ack", "persist">>
HistoryFirst == <<"persist", "epoch", "ack">>

VARIABLES
    disk,       \* what survives a crash: each server's epoch and log
    sync,       \* what does not: the NEWLEADER that each server is working through
    reign,      \* the latest election: its epoch, its leader, and who has acknowledged
    committed,  \* the entries that clients were told are safe
    crashes     \* how many there have been

vars == <<disk, sync, reign, committed, crashes>>

Idle == [todo |-> <<>>, epoch |-> 0, log |-> <<>>]

Init ==
    /\ disk = [s \in Servers |-> [epoch |-> 0, log |-> <<>>]]
    /\ sync = [s \in Servers |-> Idle]
    /\ reign = [epoch |-> 0, leader |-> Nobody, acked |-> {}]
    /\ committed = <<>>
    /\ crashes = 0

IsQuorum(group) == 2 * Cardinality(group) > Cardinality(Servers)
Extends(long, short) == Len(short) <= Len(long) /\ SubSeq(long, 1, Len(short)) = short

\* An entry is the epoch that proposed it. With its position, that makes a zxid.
LastEntry(s) == IF disk[s].log = <<>> THEN 0 ELSE disk[s].log[Len(disk[s].log)]

\* Votes compare the epoch, and only then the last zxid.
AtLeastAsRecent(a, b) ==
    IF disk[a].epoch # disk[b].epoch THEN disk[a].epoch > disk[b].epoch
    ELSE IF LastEntry(a) # LastEntry(b) THEN LastEntry(a) > LastEntry(b)
    ELSE Len(disk[a].log) >= Len(disk[b].log)

Elect(s) ==
    /\ reign.epoch < MaxEpoch /\ sync[s] = Idle
    /\ IsQuorum({voter \in Servers : sync[voter] = Idle /\ AtLeastAsRecent(s, voter)})
    /\ reign' = [epoch |-> reign.epoch + 1, leader |-> s, acked |-> {s}]
    /\ disk' = [disk EXCEPT ![s].epoch = reign'.epoch]
    /\ UNCHANGED <<sync, committed, crashes>>

-----------------------------------------------------------------------------
(* Synchronization.                                                         *)

ReceiveNewLeader(s) ==
    /\ reign.leader # Nobody /\ s \notin reign.acked /\ sync[s] = Idle
    /\ sync' = [sync EXCEPT ![s] = [todo |-> Order, epoch |-> reign.epoch,
                                    log |-> disk[reign.leader].log]]
    /\ UNCHANGED <<disk, reign, committed, crashes>>

Does(s, step) ==
    /\ sync[s] # Idle /\ Head(sync[s].todo) = step
    /\ sync' = [sync EXCEPT ![s] = IF Len(@.todo) = 1 THEN Idle ELSE [@ EXCEPT !.todo = Tail(@)]]
    /\ UNCHANGED <<committed, crashes>>

PersistHistory(s) ==
    Does(s, "persist") /\ disk' = [disk EXCEPT ![s].log = sync[s].log] /\ UNCHANGED reign

UpdateEpoch(s) ==
    Does(s, "epoch") /\ disk' = [disk EXCEPT ![s].epoch = sync[s].epoch] /\ UNCHANGED reign

\* An acknowledgement to a leader that has since been replaced goes nowhere.
Acknowledge(s) ==
    /\ Does(s, "ack")
    /\ reign' = IF sync[s].epoch = reign.epoch THEN [reign EXCEPT !.acked = @ \cup {s}] ELSE reign
    /\ UNCHANGED disk

-----------------------------------------------------------------------------
(* Broadcast, which starts once a quorum has acknowledged.                  *)

Leads(s) == reign.leader = s /\ IsQuorum(reign.acked)

Propose(s) ==
    /\ Leads(s) /\ Len(disk[s].log) < MaxEntries
    /\ disk' = [disk EXCEPT ![s].log = Append(@, reign.epoch)]
    /\ UNCHANGED <<sync, reign, committed, crashes>>

Replicate(s) ==
    /\ reign.leader # Nobody /\ s \in reign.acked /\ sync[s] = Idle
    /\ LET source == disk[reign.leader].log
           next == Len(disk[s].log) + 1
       IN next <= Len(source) /\ disk' = [disk EXCEPT ![s].log = Append(@, source[next])]
    /\ UNCHANGED <<sync, reign, committed, crashes>>

Commit(s) ==
    LET next == Len(committed) + 1 IN
    /\ Leads(s) /\ next <= Len(disk[s].log)
    /\ IsQuorum({f \in reign.acked : Extends(disk[f].log, SubSeq(disk[s].log, 1, next))})
    /\ committed' = Append(committed, disk[s].log[next])
    /\ UNCHANGED <<disk, sync, reign, crashes>>

\* The server restarts at once, with only its disk.
Crash(s) ==
    /\ crashes < MaxCrashes
    /\ crashes' = crashes + 1
    /\ sync' = [sync EXCEPT ![s] = Idle]
    /\ reign' = [reign EXCEPT !.acked = @ \ {s}, !.leader = IF @ = s THEN Nobody ELSE @]
    /\ UNCHANGED <<disk, committed>>

Next ==
    \E s \in Servers :
        \/ Elect(s) \/ Crash(s)
        \/ ReceiveNewLeader(s) \/ PersistHistory(s) \/ UpdateEpoch(s) \/ Acknowledge(s)
        \/ Propose(s) \/ Replicate(s) \/ Commit(s)

Spec == Init /\ [][Next]_vars

\* Followers take the leader's log, so an entry that it lacks is lost for good.
LeaderHasCommitted == reign.leader # Nobody => Extends(disk[reign.leader].log, committed)
=============================================================================
