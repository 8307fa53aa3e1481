------------------------------- MODULE _Possible -------------------------------
LOCAL INSTANCE TLC
LOCAL INSTANCE TLCExt

\* How often each predicate under _POSSIBLE has held, by its name.
_Counts == TLCGetOrDefault("s:_possible", <<>>)

_PrintCounts == PrintT(_Counts)
================================================================================
