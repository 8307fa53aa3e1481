------------------------------- MODULE Relation --------------------------------
\* Properties of a relation on S. R is a function from pairs to Booleans, and each operator whose
\* name ends in Under takes the relation as an operator instead.
EXTENDS Naturals, FiniteSets

IsReflexiveUnder(op(_, _), S) == \A x \in S : op(x, x)
IsIrreflexiveUnder(op(_, _), S) == ~\E x \in S : op(x, x)
IsSymmetricUnder(op(_, _), S) == \A x, y \in S : op(x, y) => op(y, x)
IsAsymmetricUnder(op(_, _), S) == \A x, y \in S : op(x, y) => ~op(y, x)
IsAntiSymmetricUnder(op(_, _), S) == \A x, y \in S : (op(x, y) /\ op(y, x)) => y = x
IsTransitiveUnder(op(_, _), S) == \A x, y \in S : op(x, y) => \A z \in S : op(y, z) => op(x, z)

IsPartiallyOrderedUnder(op(_, _), S) ==
  IsReflexiveUnder(op, S) /\ IsAntiSymmetricUnder(op, S) /\ IsTransitiveUnder(op, S)
IsStrictlyPartiallyOrderedUnder(op(_, _), S) == IsAsymmetricUnder(op, S) /\ IsTransitiveUnder(op, S)
IsTotallyOrderedUnder(op(_, _), S) ==
  IsPartiallyOrderedUnder(op, S) /\ \A x, y \in S : op(x, y) \/ op(y, x)
IsStrictlyTotallyOrderedUnder(op(_, _), S) ==
  IsStrictlyPartiallyOrderedUnder(op, S) /\ \A x, y \in S : x = y \/ op(x, y) \/ op(y, x)

IsReflexive(R, S) == IsReflexiveUnder(LAMBDA x, y : R[x, y], S)
IsIrreflexive(R, S) == IsIrreflexiveUnder(LAMBDA x, y : R[x, y], S)
IsSymmetric(R, S) == IsSymmetricUnder(LAMBDA x, y : R[x, y], S)
IsAsymmetric(R, S) == IsAsymmetricUnder(LAMBDA x, y : R[x, y], S)
IsAntiSymmetric(R, S) == IsAntiSymmetricUnder(LAMBDA x, y : R[x, y], S)
IsTransitive(R, S) == IsTransitiveUnder(LAMBDA x, y : R[x, y], S)
IsPartiallyOrdered(R, S) == IsPartiallyOrderedUnder(LAMBDA x, y : R[x, y], S)
IsStrictlyPartiallyOrdered(R, S) == IsStrictlyPartiallyOrderedUnder(LAMBDA x, y : R[x, y], S)
IsTotallyOrdered(R, S) == IsTotallyOrderedUnder(LAMBDA x, y : R[x, y], S)
IsStrictlyTotallyOrdered(R, S) == IsStrictlyTotallyOrderedUnder(LAMBDA x, y : R[x, y], S)

TransitiveClosure(R, S) ==
  LET RECURSIVE Grown_(_)
      Grown_(N) ==
        LET more_ == {y \in S \ N : \E x \in N : R[x, y]}
        IN IF more_ = {} THEN N ELSE Grown_(N \cup more_)
      reached_ == [x \in S |-> Grown_({y \in S : R[x, y]})]
  IN [x, y \in S |-> y \in reached_[x]]
ReflexiveTransitiveClosure(R, S) == TransitiveClosure([x, y \in S |-> x = y \/ R[x, y]], S)
IsConnected(R, S) == LET p == ReflexiveTransitiveClosure(R, S) IN \A x, y \in S : p[x, y]
================================================================================
