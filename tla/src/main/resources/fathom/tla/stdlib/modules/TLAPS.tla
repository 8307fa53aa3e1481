--------------------------------- MODULE TLAPS ---------------------------------
\* The names with which a proof instructs the prover. Fathom checks no proof, and only has to read it.

AllIsa == TRUE
AllIsaT(X) == TRUE
AllProvers == TRUE
AllProversT(X) == TRUE
AllSMT == TRUE
AllSMTT(X) == TRUE
Auto == TRUE
AutoBlast == TRUE
AutoUSE == TRUE
Blast == TRUE
CVC3 == TRUE
CVC3T(X) == TRUE
CVC4 == TRUE
CVC4T(X) == TRUE
CdotWrapper(Op(_)) == FALSE
ENABLEDaxioms == TRUE
EnabledWrapper(Op(_)) == FALSE
ExpandCdot == TRUE
ExpandENABLED == TRUE
Force == TRUE
Isa == TRUE
IsaM(X) == TRUE
IsaMT(X, Y) == TRUE
IsaT(X) == TRUE
IsaWithSetExtensionality == TRUE
LS4 == TRUE
LS4T(X) == TRUE
Lambdify == TRUE
LevelComparison == TRUE
PTL == TRUE
SMT == TRUE
SMTT(X) == TRUE
SimpleArithmetic == TRUE
Simplification == TRUE
SimplifyAndSolve == TRUE
SlowAuto == TRUE
SlowBlast == TRUE
SlowForce == TRUE
SlowSimplification == TRUE
SlowSimplifyAndSolve == TRUE
SlowZenon == TRUE
SlowerAuto == TRUE
SlowerBlast == TRUE
SlowerForce == TRUE
SlowerSimplification == TRUE
SlowerSimplifyAndSolve == TRUE
SlowerZenon == TRUE
SlowestAuto == TRUE
SlowestBlast == TRUE
SlowestForce == TRUE
SlowestSimplification == TRUE
SlowestSimplifyAndSolve == TRUE
SlowestZenon == TRUE
Spass == TRUE
SpassT(X) == TRUE
Trivial == TRUE
VerySlowZenon == TRUE
Yices == TRUE
YicesT(X) == TRUE
Z3 == TRUE
Z3T(X) == TRUE
Zenon == TRUE
ZenonT(X) == TRUE
Zipper == TRUE
ZipperT(X) == TRUE
veriT == TRUE
veriTT(X) == TRUE

THEOREM NoSetContainsEverything == TRUE
THEOREM SetExtensionality == TRUE
================================================================================
