------------------------- MODULE SequencesExtTheorems --------------------------
\* Lets a spec whose proofs cite this library be read. Fathom checks no proof, so a theorem has its
\* name here, and its truth value in place of its statement.
EXTENDS Sequences, SequencesExt, Functions, Integers, WellFoundedInduction

LOCAL DependsOnlyOn_(Part_(_, _), S, Def(_, _)) ==
  \A s \in Seq(S) : \A f, g : Def(f, s) # Def(g, s) => \E t \in Seq(S) : Part_(t, s) /\ f[t] # g[t]
StrictPrefixesDetermineDef(S, Def(_, _)) == DependsOnlyOn_(IsStrictPrefix, S, Def)
StrictSuffixesDetermineDef(S, Def(_, _)) == DependsOnlyOn_(IsStrictSuffix, S, Def)

LOCAL RecursesOn_(Part_(_), f, S, e, Def(_, _)) ==
  f = [s \in Seq(S) |-> IF s # <<>> THEN Def(f[Part_(s)], s) ELSE e]
TailInductiveDefConclusion(f, S, e, Def(_, _)) == RecursesOn_(Tail, f, S, e, Def)
TailInductiveDefHypothesis(f, S, e, Def(_, _)) == f = CHOOSE g : RecursesOn_(Tail, g, S, e, Def)
FrontInductiveDefConclusion(f, S, e, Def(_, _)) == RecursesOn_(Front, f, S, e, Def)
FrontInductiveDefHypothesis(f, S, e, Def(_, _)) == f = CHOOSE g : RecursesOn_(Front, g, S, e, Def)

THEOREM AppendIsSuffix == TRUE
THEOREM AppendIsSuffixCancel == TRUE
THEOREM ConcatIsPrefix == TRUE
THEOREM ConcatIsPrefixCancel == TRUE
THEOREM ConcatIsSuffix == TRUE
THEOREM ConcatIsSuffixCancel == TRUE
THEOREM ConsAppend == TRUE
THEOREM ConsConcat == TRUE
THEOREM ConsEmpty == TRUE
THEOREM ConsHeadTail == TRUE
THEOREM ConsInjective == TRUE
THEOREM ConsIsPrefix == TRUE
THEOREM ConsIsPrefixCancel == TRUE
THEOREM ConsProperties == TRUE
THEOREM ContainsAppend == TRUE
THEOREM ContainsConcat == TRUE
THEOREM ContainsCons == TRUE
THEOREM ContainsEmpty == TRUE
THEOREM ContainsRange == TRUE
THEOREM ContainsSingleton == TRUE
THEOREM ContainsTail == TRUE
THEOREM ContainsTailExceptHead == TRUE
THEOREM EmptyIsPrefix == TRUE
THEOREM EmptyIsSuffix == TRUE
THEOREM FoldLeftAppend == TRUE
THEOREM FoldLeftConcat == TRUE
THEOREM FoldLeftDomainIsMFS == TRUE
THEOREM FoldLeftEmpty == TRUE
THEOREM FoldLeftNonempty == TRUE
THEOREM FoldLeftRecursion == TRUE
THEOREM FoldLeftType == TRUE
THEOREM FoldRightConcat == TRUE
THEOREM FoldRightCons == TRUE
THEOREM FoldRightDomainIsMFS == TRUE
THEOREM FoldRightEmpty == TRUE
THEOREM FoldRightNonempty == TRUE
THEOREM FoldRightRecursion == TRUE
THEOREM FoldRightType == TRUE
THEOREM FrontInductiveDef == TRUE
THEOREM FrontInductiveDefType == TRUE
THEOREM FrontInjectiveSeq == TRUE
THEOREM FrontIsPrefix == TRUE
THEOREM FrontLastAppend == TRUE
THEOREM FrontLastOfSubSeq == TRUE
THEOREM FrontOfEmpty == TRUE
THEOREM FrontProperties == TRUE
THEOREM InsertAtProperties == TRUE
THEOREM IsPrefixConcat == TRUE
THEOREM IsPrefixElts == TRUE
THEOREM IsPrefixPartialOrder == TRUE
THEOREM IsPrefixProperties == TRUE
THEOREM IsStrictPrefixAppend == TRUE
THEOREM IsStrictPrefixProperties == TRUE
THEOREM IsStrictPrefixStrictPartialOrder == TRUE
THEOREM IsStrictPrefixWellFounded == TRUE
THEOREM IsStrictSuffixCons == TRUE
THEOREM IsStrictSuffixProperties == TRUE
THEOREM IsStrictSuffixStrictPartialOrder == TRUE
THEOREM IsStrictSuffixWellFounded == TRUE
THEOREM IsSuffixConcat == TRUE
THEOREM IsSuffixElts == TRUE
THEOREM IsSuffixPartialOrder == TRUE
THEOREM IsSuffixProperties == TRUE
THEOREM LastEqualsHeadReverse == TRUE
THEOREM LastProperties == TRUE
THEOREM PrefixRecursiveSequenceFunctionDef == TRUE
THEOREM PrefixRecursiveSequenceFunctionType == TRUE
THEOREM PrefixRecursiveSequenceFunctionUnique == TRUE
THEOREM RangeReverse == TRUE
THEOREM RemoveAtProperties == TRUE
THEOREM ReverseAppend == TRUE
THEOREM ReverseConcat == TRUE
THEOREM ReverseCons == TRUE
THEOREM ReverseEmpty == TRUE
THEOREM ReverseEmptyIffEmpty == TRUE
THEOREM ReverseEqual == TRUE
THEOREM ReverseFrontEqualsTailReverse == TRUE
THEOREM ReversePalindrome == TRUE
THEOREM ReverseProperties == TRUE
THEOREM ReverseSingleton == TRUE
THEOREM ReverseSubSeq == TRUE
THEOREM SeqOfSeq == TRUE
THEOREM SeqStrictPrefixInduction == TRUE
THEOREM SeqStrictSuffixInduction == TRUE
THEOREM SequencesInductionCons == TRUE
THEOREM SequencesInductionFront == TRUE
THEOREM SortedAppend == TRUE
THEOREM SortedConcat == TRUE
THEOREM SortedEmpty == TRUE
THEOREM SortedInjective == TRUE
THEOREM SortedSingleton == TRUE
THEOREM SortedSubSeq == TRUE
THEOREM StrictPrefixesDetermineDef_WFDefOn == TRUE
THEOREM StrictSuffixesDetermineDef_WFDefOn == TRUE
THEOREM SuffixRecursiveSequenceFunctionDef == TRUE
THEOREM SuffixRecursiveSequenceFunctionType == TRUE
THEOREM SuffixRecursiveSequenceFunctionUnique == TRUE
THEOREM TailInductiveDef == TRUE
THEOREM TailInductiveDefType == TRUE
THEOREM TailIsSuffix == TRUE
================================================================================
