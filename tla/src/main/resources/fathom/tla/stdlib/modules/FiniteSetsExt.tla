----------------------------- MODULE FiniteSetsExt -----------------------------
\* Folds, counts and extremes of finite sets.
EXTENDS Integers, FiniteSets, Folds, Functions

\* The elements are taken in ascending order, and op gets the element first.
FoldSet(op(_, _), base, S) ==
  LET RECURSIVE Over_(_, _)
      Over_(s, acc) ==
        IF s = {} THEN acc ELSE LET y == CHOOSE x \in s : TRUE IN Over_(s \ {y}, op(y, acc))
  IN Over_(S, base)
ReduceSet(op(_, _), S, base) == FoldSet(op, base, S)
SumSet(S) == FoldSet(+, 0, S)
ProductSet(S) == FoldSet(LAMBDA x, y : y * x, 1, S)
MapThenSumSet(f(_), S) == FoldSet(LAMBDA x, acc : f(x) + acc, 0, S)

Quantify(S, P(_)) == Cardinality({x \in S : P(x)})
Max(S) == CHOOSE x \in S : \A y \in S : x >= y
Min(S) == CHOOSE x \in S : \A y \in S : x <= y

\* It is an error unless exactly one element satisfies P.
ChooseUnique(S, P(_)) == LET T == {x \in S : P(x)} IN CHOOSE x \in T : T = {x}

FlattenSet(Sets) == UNION Sets
SymDiff(A, B) == (A \cup B) \ (A \cap B)
kSubset(k, S) == {T \in SUBSET S : k = Cardinality(T)}

\* The sets that result from taking one element out of each of the given sets.
Choices(Sets) == {Range(f) : f \in {P \in [Sets -> UNION Sets] : \A S \in Sets : P[S] \in S}}
================================================================================
