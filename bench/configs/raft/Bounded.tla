---- MODULE Bounded ----
EXTENDS Raft, Naturals, TLC
CONSTANT MaxLevel
WithinMaxLevel == TLCGet("level") <= MaxLevel
====
