--------------------------- MODULE NaturalsInduction ---------------------------
\* Lets a spec whose proofs cite this library be read. Fathom checks no proof, so a theorem has its
\* name here, and its truth value in place of its statement.
EXTENDS Integers

NatInductiveDefConclusion(f, c, Def(_, _)) ==
  f = [n \in Nat |-> IF n # 0 THEN Def(f[n - 1], n) ELSE c]
NatInductiveDefHypothesis(f, c, Def(_, _)) == f = CHOOSE h : NatInductiveDefConclusion(h, c, Def)
FiniteNatInductiveDefConclusion(f, c, Def(_, _), m, n) ==
  f = [k \in m..n |-> IF k # m THEN Def(f[k - 1], k) ELSE c]
FiniteNatInductiveDefHypothesis(f, c, Def(_, _), m, n) ==
  f = CHOOSE h : FiniteNatInductiveDefConclusion(h, c, Def, m, n)

THEOREM DownwardNatInduction == TRUE
THEOREM FiniteNatInductiveDef == TRUE
THEOREM FiniteNatInductiveDefType == TRUE
THEOREM FiniteNatInductiveUnique == TRUE
THEOREM GeneralNatInduction == TRUE
THEOREM NatInduction == TRUE
THEOREM NatInductiveDef == TRUE
THEOREM NatInductiveDefType == TRUE
THEOREM NatInductiveUnique == TRUE
THEOREM RecursiveFcnOfNat == TRUE
THEOREM RecursiveFcnOfNatType == TRUE
THEOREM RecursiveFcnOfNatUnique == TRUE
THEOREM SmallestNatural == TRUE
================================================================================
