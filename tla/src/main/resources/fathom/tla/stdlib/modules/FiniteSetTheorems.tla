--------------------------- MODULE FiniteSetTheorems ---------------------------
\* Lets a spec whose proofs cite this library be read. Fathom checks no proof, so a theorem has its
\* name here, and its truth value in place of its statement.
EXTENDS FiniteSets, Integers, Functions, WellFoundedInduction

FiniteSubsetsOf(S) == {T \in SUBSET S : IsFiniteSet(T)}
StrictSubsetOrdering(S) == {<<T, U>> \in (SUBSET S) \X (SUBSET S) : T # U /\ T \subseteq U}

THEOREM FS_AddElement == TRUE
THEOREM FS_Bijection == TRUE
THEOREM FS_BoundedSetOfNaturals == TRUE
THEOREM FS_CardinalityType == TRUE
THEOREM FS_CountingElements == TRUE
THEOREM FS_Difference == TRUE
THEOREM FS_EmptySet == TRUE
THEOREM FS_FiniteSubsetsOfFinite == TRUE
THEOREM FS_Image == TRUE
THEOREM FS_Induction == TRUE
THEOREM FS_Injection == TRUE
THEOREM FS_Intersection == TRUE
THEOREM FS_Interval == TRUE
THEOREM FS_MajoritiesIntersect == TRUE
THEOREM FS_NatBijection == TRUE
THEOREM FS_NatSurjection == TRUE
THEOREM FS_PigeonHole == TRUE
THEOREM FS_Product == TRUE
THEOREM FS_RemoveElement == TRUE
THEOREM FS_SUBSET == TRUE
THEOREM FS_SameCardinalityBij == TRUE
THEOREM FS_Singleton == TRUE
THEOREM FS_StrictSubsetOrderingWellFounded == TRUE
THEOREM FS_Subset == TRUE
THEOREM FS_SurjCardinalityBound == TRUE
THEOREM FS_SurjSameCardinalityImpliesInj == TRUE
THEOREM FS_Surjection == TRUE
THEOREM FS_UNION == TRUE
THEOREM FS_Union == TRUE
THEOREM FS_WFInduction == TRUE
================================================================================
