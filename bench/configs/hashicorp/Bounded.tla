---- MODULE Bounded ----
EXTENDS MChashiraft, Naturals, TLC
CONSTANT MaxLevel
WithinMaxLevel == TLCGet("level") <= MaxLevel
====
