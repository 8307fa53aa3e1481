----------------------------- MODULE FoldsTheorems -----------------------------
\* Lets a spec whose proofs cite this library be read. Fathom checks no proof, so a theorem has its
\* name here, and its truth value in place of its statement.
EXTENDS Folds, FiniteSets

THEOREM MapThenFoldSetAC == TRUE
THEOREM MapThenFoldSetACAddElement == TRUE
THEOREM MapThenFoldSetBijection == TRUE
THEOREM MapThenFoldSetDef == TRUE
THEOREM MapThenFoldSetDisjointUnion == TRUE
THEOREM MapThenFoldSetEmpty == TRUE
THEOREM MapThenFoldSetEqual == TRUE
THEOREM MapThenFoldSetNonempty == TRUE
THEOREM MapThenFoldSetType == TRUE
================================================================================
