---- MODULE SequencesExt ----
\* Definitions written for the tests, which the natives of this module are compared with.
LOCAL INSTANCE Naturals
LOCAL INSTANCE Sequences
LOCAL INSTANCE FiniteSets
LOCAL INSTANCE FiniteSetsExt
LOCAL From(s, at) == SubSeq(s, at, Len(s))
SetToSeq(set) == FoldSet(LAMBDA x, s : Append(s, x), <<>>, set)
SetToSeqs(set) == {s \in [1..Cardinality(set) -> set] : {s[i] : i \in DOMAIN s} = set}
FoldLeftDomain(combine(_, _), start, s) == FoldSet(LAMBDA i, a : combine(a, i), start, DOMAIN s)
FoldRightDomain(combine(_, _), s, start) ==
  FoldSet(LAMBDA i, a : combine(Len(s) + 1 - i, a), start, DOMAIN s)
FoldLeft(combine(_, _), start, s) == FoldLeftDomain(LAMBDA a, i : combine(a, s[i]), start, s)
FoldRight(combine(_, _), s, start) == FoldRightDomain(LAMBDA i, a : combine(s[i], a), s, start)
FoldSeq(combine(_, _), start, s) == FoldLeft(LAMBDA a, x : combine(x, a), start, s)
FlattenSeq(parts) == IF parts = <<>> THEN <<>> ELSE FoldLeft(\o, Head(parts), Tail(parts))
Contains(s, wanted) == wanted \in {s[i] : i \in DOMAIN s}
SelectInSubSeq(s, from, to, Test(_)) ==
  FoldSet(LAMBDA i, found : IF found = 0 /\ Test(s[i]) THEN i ELSE found, 0, from..to)
SelectLastInSubSeq(s, from, to, Test(_)) ==
  FoldSet(LAMBDA i, found : IF Test(s[i]) THEN i ELSE found, 0, from..to)
SelectInSeq(s, Test(_)) == SelectInSubSeq(s, 1, Len(s), Test)
SelectLastInSeq(s, Test(_)) == SelectLastInSubSeq(s, 1, Len(s), Test)
IsPrefix(front, s) == \E n \in 0..Len(s) : front = SubSeq(s, 1, n)
LongestCommonPrefix(set) ==
  LET one == CHOOSE s \in set : TRUE
      Shared(n) == \A s \in set : IsPrefix(SubSeq(one, 1, n), s)
  IN SubSeq(one, 1, Quantify(1..Len(one), Shared))
RECURSIVE ReplaceFirstSubSeq(_, _, _), ReplaceAllSubSeqs(_, _, _)
ReplaceFirstSubSeq(new, old, s) ==
  CASE IsPrefix(old, s) -> new \o From(s, Len(old) + 1)
    [] Len(s) = 0 -> s
    [] OTHER -> SubSeq(s, 1, 1) \o ReplaceFirstSubSeq(new, old, Tail(s))
ReplaceAllSubSeqs(new, old, s) ==
  CASE s = old -> new
    [] Len(s) = 0 -> s
    [] Len(old) = 0 -> FlattenSeq([i \in 1..Len(s) |-> new \o SubSeq(s, i, i)])
    [] IsPrefix(old, s) -> new \o ReplaceAllSubSeqs(new, old, From(s, Len(old) + 1))
    [] OTHER -> SubSeq(s, 1, 1) \o ReplaceAllSubSeqs(new, old, Tail(s))
====
