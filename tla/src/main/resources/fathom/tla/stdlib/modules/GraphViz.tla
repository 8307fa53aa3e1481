------------------------------- MODULE GraphViz --------------------------------
\* Only Java can compute this operator. A check that reaches it is refused.
DotDiGraph(G, VL(_), EL(_)) == CHOOSE result_ : FALSE
================================================================================
