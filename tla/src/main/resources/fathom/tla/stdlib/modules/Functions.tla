------------------------------- MODULE Functions -------------------------------
\* Parts of functions, their inverses, and folds over their values.
EXTENDS Integers, Folds

Range(f) == {f[a] : a \in DOMAIN f}
Pointwise(f, g, op(_, _)) == [a \in DOMAIN f |-> op(f[a], g[a])]

Restrict(f, S) == [a \in S |-> f[a]]
RestrictDomain(f, Test(_)) == [a \in {b \in DOMAIN f : Test(b)} |-> f[a]]
RestrictValues(f, Test(_)) == [a \in {b \in DOMAIN f : Test(f[b])} |-> f[a]]
IsRestriction(f, g) == DOMAIN f \subseteq DOMAIN g /\ \A a \in DOMAIN f : f[a] = g[a]

\* What f does not reach is mapped to the first element of S.
Inverse(f, S, T) ==
  LET M == Range(f)
  IN [b \in T |-> CHOOSE a \in S : b \notin M \/ f[a] = b]
AntiFunction(f) == [b \in {f[a] : a \in DOMAIN f} |-> CHOOSE a \in DOMAIN f : b = f[a]]

IsInjective(f) == \A a \in DOMAIN f : \A b \in DOMAIN f \ {a} : f[a] # f[b]
Injection(S, T) == {f \in [S -> T] : IsInjective(f)}
Surjection(S, T) == {f \in [S -> T] : T \subseteq Range(f)}
Bijection(S, T) == {f \in [S -> T] : IsInjective(f) /\ T \subseteq Range(f)}
ExistsInjection(S, T) == \E f \in [S -> T] : IsInjective(f)
ExistsSurjection(S, T) == \E f \in [S -> T] : T \subseteq Range(f)
ExistsBijection(S, T) == \E f \in [S -> T] : IsInjective(f) /\ T \subseteq Range(f)

\* The keys are taken in ascending order, and op gets the value first.
FoldFunctionOnSet(op(_, _), base, f, S) ==
  LET RECURSIVE Over_(_, _)
      Over_(T, b) ==
        IF T = {} THEN b ELSE LET a == CHOOSE x \in T : TRUE IN Over_(T \ {a}, op(f[a], b))
  IN Over_(S, base)
FoldFunction(op(_, _), base, f) == FoldFunctionOnSet(op, base, f, DOMAIN f)
SumFunctionOnSet(f, S) == FoldFunctionOnSet(+, 0, f, S)
SumFunction(f) == FoldFunction(+, 0, f)
================================================================================
