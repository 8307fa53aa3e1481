-------------------------------- MODULE Quorum ---------------------------------
\* The families of subsets of S that can serve as quorums: there is a quorum, any two overlap, and
\* adding a member to one gives another.
QuorumSystem(S) ==
  {QS \in SUBSET SUBSET S :
     QS # {} /\ \A Q1 \in QS : (\A Q2 \in QS : Q1 \cap Q2 # {}) /\ \A new_ \in S : Q1 \cup {new_} \in QS}
================================================================================
