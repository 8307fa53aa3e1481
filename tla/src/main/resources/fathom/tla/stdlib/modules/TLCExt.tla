------------------------------- MODULE TLCExt -------------------------------
(* The signatures of TLC's module of this name. A body that is an
   unbounded CHOOSE is a placeholder: Fathom implements the operator natively
   or refuses it by name. Identifiers decide how strings of the same spelling
   are ordered, so the names of parameters are TLC's. *)
LOCAL INSTANCE TLC
LOCAL INSTANCE Integers

AssertEq(a, b) == a = b \/ ~PrintT(<<a, b>>)
AssertError(err, exp) == CHOOSE e : FALSE
TLCGetOrDefault(key, defaultVal) == CHOOSE n : FALSE
TLCGetAndSet(key, Op(_, _), val, defaultVal) == CHOOSE n : FALSE
Trace == CHOOSE n : FALSE
CounterExample == CHOOSE n : FALSE
ToTrace(CE) == CHOOSE n : FALSE
TLCModelValue(str) == CHOOSE v : FALSE
TLCDefer(expression) == CHOOSE n : FALSE
TLCNoOp(val) == val
PickSuccessor(exp) == CHOOSE bool : FALSE
TLCCache(expression, closure) == expression
TLCFP(var) == CHOOSE i : FALSE
TLCEvalDefinition(definitionName) == CHOOSE n : FALSE
=============================================================================
