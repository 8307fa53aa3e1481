----------------------------- MODULE VectorClocks ------------------------------
EXTENDS Naturals, Sequences, Functions

\* Each entry's clock is ahead of every earlier one's for some host. A host that a
\* clock lacks is at 0.
IsCausalOrder(log, clock(_)) ==
  \A i \in 1..Len(log) : \A j \in 1..(i - 1) : \E d \in DOMAIN clock(log[i]) :
    clock(log[i])[d] > IF d \in DOMAIN clock(log[j]) THEN clock(log[j])[d] ELSE 0

\* The log in such an order. The body is a placeholder: Fathom runs it natively.
CausalOrder(log, clock(_), node(_), domain(_)) == CHOOSE result_ : FALSE
================================================================================
