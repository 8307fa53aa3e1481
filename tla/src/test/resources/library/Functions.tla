---- MODULE Functions ----
\* Definitions written for the tests, which the natives of this module are compared with.
LOCAL INSTANCE FiniteSets
LOCAL INSTANCE FiniteSetsExt
LOCAL Image(f) == {f[key] : key \in DOMAIN f}
FoldFunctionOnSet(combine(_, _), start, f, keys) ==
  FoldSet(LAMBDA key, sofar : combine(f[key], sofar), start, keys)
FoldFunction(combine(_, _), start, f) ==
  FoldSet(LAMBDA key, sofar : combine(f[key], sofar), start, DOMAIN f)
IsInjective(f) == Cardinality(Image(f)) = Cardinality(DOMAIN f)
AntiFunction(f) == [value \in Image(f) |-> CHOOSE key \in DOMAIN f : value = f[key]]
====
