------------------------- MODULE WellFoundedInduction --------------------------
\* Lets a spec whose proofs cite this library be read. Fathom checks no proof, so a theorem has its
\* name here, and its truth value in place of its statement.
EXTENDS NaturalsInduction

\* A relation R is a set of pairs, with the smaller element first.
OpToRel(Less_(_, _), S) == {<<x, y>> \in S \X S : Less_(x, y)}
PreImage(f(_), S, R) == {<<x, y>> \in S \X S : <<f(x), f(y)>> \in R}
SetLessThan(y, R, S) == {x \in S : <<x, y>> \in R}
IsTransitivelyClosedOn(R, S) ==
  \A y \in S : \A x \in SetLessThan(y, R, S) : SetLessThan(x, R, S) \subseteq SetLessThan(y, R, S)
TransitiveClosureOn(R, S) ==
  LET RECURSIVE Grown_(_)
      Grown_(T) ==
        LET U == {<<x, y>> \in S \X S : \E k \in S : <<x, k>> \in T /\ <<k, y>> \in T}
        IN IF U \subseteq T THEN T ELSE Grown_(T \cup U)
  IN Grown_({ss \in S \X S : ss \in R})
IsWellFoundedOn(R, S) == \A f \in [Nat -> S] : \E i \in Nat : <<f[i + 1], f[i]>> \notin R

LexPairOrdering(R1, R2, S1, S2) ==
  OpToRel(LAMBDA x, y : <<x[1], y[1]>> \in R1 \/ (x[1] = y[1] /\ <<x[2], y[2]>> \in R2), S1 \X S2)
LexProductOrdering(R, S, n) ==
  OpToRel(LAMBDA x, y : \E k \in 1..n : <<x[k], y[k]>> \in R /\ \A i \in 1..(k - 1) : x[i] = y[i],
          [1..n -> S])

WFInductiveDefines(f, S, Def(_, _)) == f = [s \in S |-> Def(f, s)]
OpDefinesFcn(f, S, Def(_, _)) == f = CHOOSE h : WFInductiveDefines(h, S, Def)
WFInductiveUnique(S, Def(_, _)) ==
  \A f : WFInductiveDefines(f, S, Def) => \A g : WFInductiveDefines(g, S, Def) => f = g
WFDefOn(R, S, Def(_, _)) ==
  \A s \in S : \A f, g : Def(f, s) # Def(g, s) => \E x \in SetLessThan(s, R, S) : f[x] # g[x]

THEOREM EmptyIsWellFounded == TRUE
THEOREM IsWellFoundedOnSubrelation == TRUE
THEOREM IsWellFoundedOnSubset == TRUE
THEOREM MinWF == TRUE
THEOREM NatLessThanWellFounded == TRUE
THEOREM PreImageWellFounded == TRUE
THEOREM RTCTC == TRUE
THEOREM SetLessTransitive == TRUE
THEOREM TCRTC == TRUE
THEOREM TCTCTC == TRUE
THEOREM TransitiveClosureChopLast == TRUE
THEOREM TransitiveClosureMinimal == TRUE
THEOREM TransitiveClosureThm == TRUE
THEOREM TransitiveClosureWF == TRUE
THEOREM WFDefOnUnique == TRUE
THEOREM WFInduction == TRUE
THEOREM WFInductiveDef == TRUE
THEOREM WFInductiveDefLemma == TRUE
THEOREM WFInductiveDefType == TRUE
THEOREM WFLexPairOrdering == TRUE
THEOREM WFLexProductOrdering == TRUE
THEOREM WFMin == TRUE
THEOREM WFSetLessThanIrreflexive == TRUE
THEOREM WellFoundedIsAsymmetric == TRUE
THEOREM WellFoundedIsIrreflexive == TRUE
================================================================================
