------------------------------ MODULE Statistics -------------------------------
\* Only Java can compute this operator. A check that reaches it is refused.
EXTENDS Naturals

ChiSquare(expected, actual, alpha) == CHOOSE result_ : FALSE
================================================================================
