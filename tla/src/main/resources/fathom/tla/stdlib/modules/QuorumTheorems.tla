---------------------------- MODULE QuorumTheorems -----------------------------
\* Lets a spec whose proofs cite this library be read. Fathom checks no proof, so a theorem has its
\* name here, and its truth value in place of its statement.
EXTENDS Quorum, Integers, FiniteSets

THEOREM MajoritiesQuorumSystem == TRUE
THEOREM QuorumSuperset == TRUE
THEOREM QuorumsIntersect == TRUE
================================================================================
