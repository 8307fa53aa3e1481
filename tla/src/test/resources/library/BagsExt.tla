---- MODULE BagsExt ----
\* Definitions written for the tests, which the natives of this module are compared with.
LOCAL INSTANCE Naturals
LOCAL INSTANCE FiniteSetsExt
FoldBag(combine(_, _), start, bag) ==
  FoldSet(LAMBDA x, sofar : FoldSet(LAMBDA copy, inner : combine(inner, x), sofar, 1..bag[x]),
          start, DOMAIN bag)
====
