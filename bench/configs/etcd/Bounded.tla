---- MODULE Bounded ----
EXTENDS MCetcdraft, Naturals, TLC
CONSTANT MaxLevel
WithinMaxLevel == TLCGet("level") <= MaxLevel
====
