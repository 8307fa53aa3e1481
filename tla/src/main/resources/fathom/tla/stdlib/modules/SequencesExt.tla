----------------------------- MODULE SequencesExt ------------------------------
\* Conversions, edits, searches and folds of sequences.
EXTENDS Sequences, Naturals, FiniteSets, FiniteSetsExt, Folds, Functions, Bags, TLC

---- \* Folds

FoldLeftDomain(op(_, _), base, s) ==
  LET f[i \in 0..Len(s)] == IF i = 0 THEN base ELSE op(f[i - 1], i) IN f[Len(s)]
FoldRightDomain(op(_, _), s, base) ==
  FoldLeftDomain(LAMBDA a, i : op(Len(s) + 1 - i, a), base, s)
FoldLeft(op(_, _), base, s) == FoldLeftDomain(LAMBDA a, i : op(a, s[i]), base, s)
FoldRight(op(_, _), s, base) == FoldRightDomain(LAMBDA i, a : op(s[i], a), s, base)

\* It goes from the left, but op gets the item first.
FoldSeq(op(_, _), base, s) == FoldFunction(op, base, s)

---- \* Sets and sequences

ToSet(s) == {s[i] : i \in DOMAIN s}
ToBag(s) == [e \in ToSet(s) |-> Cardinality({i \in DOMAIN s : e = s[i]})]

\* The elements in ascending order.
SetToSeq(S) ==
  LET RECURSIVE Over_(_)
      Over_(T) == IF T = {} THEN <<>> ELSE LET e == CHOOSE x \in T : TRUE IN <<e>> \o Over_(T \ {e})
  IN Over_(S)
SetToSortSeq(S, op(_, _)) == SortSeq(SetToSeq(S), op)
SetToSeqs(S) == {s \in [1..Cardinality(S) -> S] : {s[i] : i \in DOMAIN s} = S}
SetToAllKPermutations(S) == UNION {SetToSeqs(T) : T \in SUBSET S}

\* The sequences over S of exactly n items, and of at most n.
TupleOf(S, n) == [1..n -> S]
SeqOf(S, n) == UNION {[1..l -> S] : l \in 0..n}
BoundedSeq(S, n) == SeqOf(S, n)

---- \* Searches. An index of 0 says that no item passes the test.

Contains(s, e) == e \in {s[i] : i \in DOMAIN s}
IsSorted(s, op(_, _)) == \A i \in 1..Len(s) : \A j \in (i + 1)..Len(s) : op(s[i], s[j])

\* The index counts from the start of s, whatever the span.
SelectInSubSeq(s, from, to, Test(_)) ==
  LET RECURSIVE From_(_)
      From_(i) == IF i > to THEN 0 ELSE IF Test(s[i]) THEN i ELSE From_(i + 1)
  IN From_(from)
SelectLastInSubSeq(s, from, to, Test(_)) ==
  LET RECURSIVE From_(_)
      From_(i) == IF i < from THEN 0 ELSE IF Test(s[i]) THEN i ELSE From_(i - 1)
  IN From_(to)
SelectInSeq(s, Test(_)) == SelectInSubSeq(s, 1, Len(s), Test)
SelectLastInSeq(s, Test(_)) == SelectLastInSubSeq(s, 1, Len(s), Test)

---- \* Edits

Cons(e, s) == <<e>> \o s
Snoc(e, s) == Append(s, e)
Front(s) == SubSeq(s, 1, Len(s) - 1)
Last(s) == s[Len(s)]
Reverse(s) == LET n == Len(s) IN [i \in 1..n |-> s[n + 1 - i]]

InsertAt(s, i, e) == Append(SubSeq(s, 1, i - 1), e) \o SubSeq(s, i, Len(s))
ReplaceAt(s, i, e) == [s EXCEPT ![i] = e]
ReplaceAll(s, old, new) == [i \in 1..Len(s) |-> IF s[i] # old THEN s[i] ELSE new]

RemoveAt(s, i) == SubSeq(s, 1, i - 1) \o SubSeq(s, i + 1, Len(s))
Remove(s, e) == SelectSeq(s, LAMBDA x : x # e)
RemoveFirstMatch(s, Test(_)) == LET i == SelectInSeq(s, Test) IN IF i = 0 THEN s ELSE RemoveAt(s, i)
RemoveFirst(s, e) == RemoveFirstMatch(s, LAMBDA x : x = e)

FlattenSeq(seqs) == IF seqs = <<>> THEN <<>> ELSE FoldLeft(\o, Head(seqs), Tail(seqs))

\* Pairs, as many as the shorter sequence has items.
Zip(s, t) == [i \in 1..(IF Len(t) < Len(s) THEN Len(t) ELSE Len(s)) |-> <<s[i], t[i]>>]

\* The items of two sequences of one length in turn, each wrapped in a sequence of its own.
Interleave(s, t) ==
  CASE Len(s) = Len(t) ->
    IF Len(s) = 0 THEN << <<>>, <<>> >>
    ELSE FlattenSeq([i \in 1..Len(s) |-> << <<s[i]>>, <<t[i]>> >>])

\* The index that a comes to when it wraps around in 1..n.
SeqMod(a, n) == ((a - 1) % n) + 1

---- \* Prefixes, suffixes and other parts

LOCAL After_(s, n) == SubSeq(s, n + 1, Len(s))

IsPrefix(p, s) == \E n \in 0..Len(s) : p = SubSeq(s, 1, n)
IsStrictPrefix(p, s) == IsPrefix(p, s) /\ Len(p) < Len(s)
IsSuffix(p, s) == Len(p) <= Len(s) /\ p = After_(s, Len(s) - Len(p))
IsStrictSuffix(p, s) == IsSuffix(p, s) /\ Len(p) < Len(s)

Prefixes(s) == {SubSeq(s, 1, n) : n \in 0..Len(s)}
Suffixes(s) == {After_(s, n) : n \in 0..Len(s)}
LongestCommonPrefix(S) ==
  LET s == CHOOSE t \in S : TRUE
  IN SubSeq(s, 1, Cardinality({n \in 1..Len(s) : \A t \in S : IsPrefix(SubSeq(s, 1, n), t)}))
CommonPrefixes(S) == IF S = {} THEN {} ELSE Prefixes(LongestCommonPrefix(S))

\* The parts without gaps, and all that is left when any items are struck out.
SubSeqs(s) == UNION {Prefixes(After_(s, n)) : n \in 0..Len(s)}
AllSubSeqs(s) == FoldLeft(LAMBDA S, e : S \cup {Append(t, e) : t \in S}, {<<>>}, s)

\* It is an error if p does not occur in s.
IndexFirstSubSeq(p, s) ==
  LET I == {i \in 1..(Len(s) + 1 - Len(p)) : p = SubSeq(s, i, i + Len(p) - 1)}
  IN CHOOSE i \in I : \A j \in I : i <= j

ReplaceSubSeqAt(i, new, old, s) == SubSeq(s, 1, i - 1) \o new \o After_(s, i + Len(old) - 1)
RECURSIVE ReplaceFirstSubSeq(_, _, _), ReplaceAllSubSeqs(_, _, _)
ReplaceFirstSubSeq(new, old, s) ==
  CASE IsPrefix(old, s) -> new \o After_(s, Len(old))
    [] Len(s) = 0 -> s
    [] OTHER -> SubSeq(s, 1, 1) \o ReplaceFirstSubSeq(new, old, Tail(s))
ReplaceAllSubSeqs(new, old, s) ==
  CASE s = old -> new
    [] Len(s) = 0 -> s
    [] Len(old) = 0 -> FlattenSeq([i \in 1..Len(s) |-> new \o SubSeq(s, i, i)])
    [] IsPrefix(old, s) -> new \o ReplaceAllSubSeqs(new, old, After_(s, Len(old)))
    [] OTHER -> SubSeq(s, 1, 1) \o ReplaceAllSubSeqs(new, old, Tail(s))
================================================================================
