------------------------------- MODULE Leases -------------------------------
(* Servers share one store, and one document moves between them. To work on *)
(* the document a server claims its lease. Each claim raises the store's    *)
(* epoch, which becomes that copy's fencing token, and the store refuses a  *)
(* write with an older one.                                                 *)
(*                                                                          *)
(* Three activities interleave on each server: a call, which is answered    *)
(* before its edit is saved; the saving; and a periodic tick. Fencing keeps *)
(* what reached the store. What was only acknowledged can be lost in four   *)
(* races between the call and the tick, and each has a fix in AllFixes.     *)
(*                                                                          *)
(* An edit is a number, and a version of the document is a set of edits.    *)
EXTENDS Naturals

CONSTANTS
    ServerCount, MaxEdits, MaxEpoch, MaxStalls, MaxCrashes,
    Fenced,  \* whether the store checks tokens
    Fixes    \* the fixes in force

AllFixes == {
    "edit-open-only",    \* 1: a copy that is closing takes no edit
    "edit-listed-only",  \* 2: nor does a handle that is off the server's list
    "drop-same-token",   \* 3: the tick drops only the copy whose token it noted
    "let-go-first"}      \* 4: after a stall, serve nothing until the tick has let go

ASSUME Fenced \in BOOLEAN /\ Fixes \subseteq AllFixes

Servers == 1..ServerCount
Nobody == 0

VARIABLES
    lease,    \* in the store: who holds the document, and the epoch
    stored,   \* in the store: the document
    wire,     \* writes on their way to the store; they outlive their sender
    node,     \* each server's health, and what it believes of its role
    handle,   \* each server's handle on the document, with the copy in it
    call,     \* the one call that each server is serving
    tick,     \* how far each server's tick has got
    faults,   \* how many stalls and crashes there have been
    history   \* not part of the protocol: what the rules need to remember

store == <<lease, stored>>
vars == <<store, wire, node, handle, call, tick, faults, history>>

\* A stalled server's heartbeat has run out. It may still take any step, since
\* a process cannot tell when it was paused.
Node(health, owner, wasStalled) == [health |-> health, owner |-> owner, wasStalled |-> wasStalled]
Down == Node("down", FALSE, FALSE)

\* A handle goes none -> empty -> open -> closing -> sealed -> none. It is
\* sealed once its last snapshot is sent. An idle one goes from open to empty.
NoHandle == [phase |-> "none", listed |-> FALSE, token |-> 0, edits |-> {}, dirty |-> FALSE]
EmptyHandle == [NoHandle EXCEPT !.phase = "empty", !.listed = TRUE]

\* A call is covered by AckedEditsStay until its server stalls.
NoCall == [step |-> "idle", covered |-> FALSE]

TickAt(step) == [step |-> step, noted |-> 0]

Init ==
    /\ lease = [holder |-> Nobody, epoch |-> 0]
    /\ stored = {}
    /\ wire = {}
    /\ node = [s \in Servers |-> IF s = 1 THEN Node("live", TRUE, FALSE) ELSE Down]
    /\ handle = [s \in Servers |-> NoHandle]
    /\ call = [s \in Servers |-> NoCall]
    /\ tick = [s \in Servers |-> TickAt("renew")]
    /\ faults = [stalls |-> 0, crashes |-> 0]
    /\ history = [acked |-> 0, owed |-> {}, accepted |-> {}]

Live(s) == node[s].health = "live"

\* The document belongs on the live server with the highest number.
Outranks(s) == \A other \in Servers : Live(other) => other <= s

HasCopy(s) == handle[s].token # 0
Writing(s) == \E w \in wire : w.token = handle[s].token
PassLease(to) == lease' = [holder |-> to, epoch |-> lease.epoch + 1]
SetHandle(s, new) == handle' = [handle EXCEPT ![s] = new]

-----------------------------------------------------------------------------
(* Calls. Each step takes one lock, so the tick can run between any two.    *)

\* The call takes the listed handle, or lists a new one.
Attach(s) ==
    /\ call[s] = NoCall /\ Live(s) /\ node[s].owner
    /\ "let-go-first" \in Fixes => ~node[s].wasStalled
    /\ call' = [call EXCEPT ![s] = [step |-> "attached", covered |-> TRUE]]
    /\ SetHandle(s, IF handle[s].listed THEN handle[s] ELSE EmptyHandle)
    /\ UNCHANGED <<store, wire, node, tick, faults, history>>

\* It uses the open copy, or claims the lease and reads one from the store.
Load(s) ==
    /\ call[s].step = "attached"
    /\ \/ handle[s].phase = "open" /\ UNCHANGED <<lease, handle>>
       \/ /\ handle[s].phase = "empty"
          /\ \A other \in Servers \ {s} : lease.holder = other => ~Live(other)
          /\ PassLease(s)
          /\ SetHandle(s, [handle[s] EXCEPT !.phase = "open", !.token = lease'.epoch,
                                            !.edits = stored])
    /\ call' = [call EXCEPT ![s].step = "loaded"]
    /\ UNCHANGED <<stored, wire, node, tick, faults, history>>

\* It edits the copy, and the client is told that all is well.
Edit(s) ==
    LET e == history.acked + 1 IN
    /\ call[s].step = "loaded" /\ HasCopy(s) /\ e <= MaxEdits
    /\ "edit-open-only" \in Fixes => handle[s].phase = "open"
    /\ "edit-listed-only" \in Fixes => handle[s].listed
    /\ SetHandle(s, [handle[s] EXCEPT !.edits = @ \cup {e}, !.dirty = TRUE])
    /\ history' = [history EXCEPT !.acked = e, !.owed = IF call[s].covered THEN @ \cup {e} ELSE @]
    /\ call' = [call EXCEPT ![s] = NoCall]
    /\ UNCHANGED <<store, wire, node, tick, faults>>

\* It ends with no edit: it only read, or was refused, or gave up.
Leave(s) ==
    /\ call[s] # NoCall
    /\ call' = [call EXCEPT ![s] = NoCall]
    /\ UNCHANGED <<store, wire, node, handle, tick, faults, history>>

-----------------------------------------------------------------------------
(* Saving. A write carries the whole document, and a copy has at most one   *)
(* on the wire.                                                             *)

Send(s, phaseAfter) ==
    /\ ~Writing(s)
    /\ wire' = wire \cup {[token |-> handle[s].token, edits |-> handle[s].edits]}
    /\ SetHandle(s, [handle[s] EXCEPT !.phase = phaseAfter, !.dirty = FALSE])
    /\ UNCHANGED <<store, node, call, tick, faults, history>>

Save(s) == handle[s].phase = "open" /\ handle[s].dirty /\ Send(s, "open")

SaveLast(s) == handle[s].phase = "closing" /\ Send(s, "sealed")

Admits(w) == Fenced => w.token = lease.epoch

StoreAccepts ==
    \E w \in wire :
        /\ Admits(w)
        /\ wire' = wire \ {w}
        /\ stored' = w.edits
        /\ history' = [history EXCEPT !.accepted = @ \cup w.edits]
        /\ UNCHANGED <<lease, node, handle, call, tick, faults>>

\* The refusal tells the copy that sent the write, if it is still there, that it is stale.
StoreRefuses ==
    \E w \in wire :
        /\ ~Admits(w)
        /\ wire' = wire \ {w}
        /\ handle' = [s \in Servers |-> IF handle[s].token = w.token THEN NoHandle ELSE handle[s]]
        /\ UNCHANGED <<store, node, call, tick, faults, history>>

\* The last snapshot is in, so the lease is given back.
Close(s) ==
    /\ handle[s].phase = "sealed" /\ ~Writing(s)
    /\ IF handle[s].token = lease.epoch THEN PassLease(Nobody) ELSE UNCHANGED lease
    /\ SetHandle(s, NoHandle)
    /\ UNCHANGED <<stored, wire, node, call, tick, faults, history>>

\* A saved copy that no call is using gives up its memory. The server keeps the lease.
Evict(s) ==
    /\ handle[s].phase = "open" /\ handle[s].listed
    /\ ~handle[s].dirty /\ ~Writing(s) /\ call[s] = NoCall
    /\ SetHandle(s, EmptyHandle)
    /\ UNCHANGED <<store, wire, node, call, tick, faults, history>>

-----------------------------------------------------------------------------
(* The tick: Renew, LetGo, and then one of three endings, chosen by asking  *)
(* the store about the lease. It sees only a handle that is listed.         *)

Advance(s, from, to) == tick[s].step = from /\ tick' = [tick EXCEPT ![s] = to]

Renew(s) ==
    /\ node[s] # Down
    /\ Advance(s, "renew", TickAt("let go"))
    /\ node' = [node EXCEPT ![s] = Node("live", Outranks(s), ~Live(s))]
    /\ UNCHANGED <<store, wire, handle, call, faults, history>>

\* A server gives up the document if it now belongs elsewhere, or may have
\* been elsewhere during a stall. An empty handle is just taken off the list.
\* The tick also notes the copy's token, to compare it with the store's.
LetGo(s) ==
    LET h == handle[s]
        leaving == h.listed /\ (node[s].wasStalled \/ ~node[s].owner) IN
    /\ Advance(s, "let go", [step |-> "compare", noted |-> IF h.listed THEN h.token ELSE 0])
    /\ SetHandle(s, CASE leaving /\ h.phase = "open"  -> [h EXCEPT !.phase = "closing"]
                      [] leaving /\ h.phase = "empty" -> [h EXCEPT !.listed = FALSE]
                      [] OTHER                        -> h)
    /\ node' = [node EXCEPT ![s].wasStalled = FALSE]
    /\ UNCHANGED <<store, wire, call, faults, history>>

LeaseLooksUnused(s) == tick[s].noted = 0 /\ lease.holder = s /\ ~node[s].owner

CopyLooksStale(s) ==
    /\ tick[s].noted \notin {0, lease.epoch}
    /\ "drop-same-token" \in Fixes => handle[s].token = tick[s].noted

EndTick(s) ==
    /\ Advance(s, "compare", TickAt("renew"))
    /\ UNCHANGED <<stored, wire, node, call, faults, history>>

ReleaseUnused(s) == LeaseLooksUnused(s) /\ EndTick(s) /\ PassLease(Nobody) /\ UNCHANGED handle

DropStale(s) == CopyLooksStale(s) /\ EndTick(s) /\ SetHandle(s, NoHandle) /\ UNCHANGED lease

KeepAll(s) ==
    ~LeaseLooksUnused(s) /\ ~CopyLooksStale(s) /\ EndTick(s) /\ UNCHANGED <<lease, handle>>

-----------------------------------------------------------------------------
(* Servers come and go.                                                     *)

\* The protocol makes no promise for what a failing server has not saved.
Forgive(s) == history' = [history EXCEPT !.owed = @ \ (handle[s].edits \ stored)]

Join(s) ==
    /\ node[s] = Down
    /\ node' = [node EXCEPT ![s] = Node("live", Outranks(s), FALSE)]
    /\ UNCHANGED <<store, wire, handle, call, tick, faults, history>>

Stall(s) ==
    /\ Live(s) /\ faults.stalls < MaxStalls
    /\ faults' = [faults EXCEPT !.stalls = @ + 1]
    /\ node' = [node EXCEPT ![s].health = "stalled"]
    /\ call' = [call EXCEPT ![s].covered = FALSE]
    /\ Forgive(s)
    /\ UNCHANGED <<store, wire, handle, tick>>

Crash(s) ==
    /\ node[s] # Down /\ faults.crashes < MaxCrashes
    /\ faults' = [faults EXCEPT !.crashes = @ + 1]
    /\ node' = [node EXCEPT ![s] = Down]
    /\ call' = [call EXCEPT ![s] = NoCall]
    /\ tick' = [tick EXCEPT ![s] = TickAt("renew")]
    /\ SetHandle(s, NoHandle)
    /\ Forgive(s)
    /\ UNCHANGED <<store, wire>>

Next ==
    \/ StoreAccepts \/ StoreRefuses
    \/ \E s \in Servers :
        \/ Attach(s) \/ Load(s) \/ Edit(s) \/ Leave(s)
        \/ Save(s) \/ SaveLast(s) \/ Close(s) \/ Evict(s)
        \/ Renew(s) \/ LetGo(s)
        \/ ReleaseUnused(s) \/ DropStale(s) \/ KeepAll(s)
        \/ Join(s) \/ Stall(s) \/ Crash(s)

Spec == Init /\ [][Next]_vars

\* The store answers every write, and a server that is up goes on ticking.
Running ==
    /\ WF_vars(StoreAccepts) /\ WF_vars(StoreRefuses)
    /\ \A s \in Servers :
        WF_vars(Renew(s) \/ LetGo(s) \/ ReleaseUnused(s) \/ DropStale(s) \/ KeepAll(s))

\* Nothing makes a server save: it may tick for ever instead.
LazySpec == Spec /\ Running

FairSpec == LazySpec /\ \A s \in Servers : WF_vars(Save(s) \/ SaveLast(s))

FewEpochs == lease.epoch <= MaxEpoch

\* A tighter bound, under which each crash uses up an epoch.
FewEpochsAndCrashes == lease.epoch + faults.crashes <= MaxEpoch

-----------------------------------------------------------------------------
(* The rules.                                                               *)

\* Once the store has accepted an edit, no stale copy overwrites it.
StoredEditsStay == history.accepted \subseteq stored

\* The edits that can still reach the store under the current token.
Savable ==
    LET writes == {w \in wire : w.token = lease.epoch}
        copies == {h \in {handle[s] : s \in Servers} :
                      h.token = lease.epoch /\ h.phase \in {"open", "closing"}}
    IN UNION {version.edits : version \in writes \cup copies}

\* An acknowledged edit is stored or can still be, unless its server failed first.
AckedEditsStay == history.owed \subseteq stored \cup Savable

\* An acknowledged edit is eventually saved, unless its server fails.
AckedEditsGetSaved ==
    \A e \in 1..MaxEdits : e \in history.owed ~> (e \in stored \/ e \notin history.owed)
=============================================================================
