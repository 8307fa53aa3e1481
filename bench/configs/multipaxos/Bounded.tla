---- MODULE Bounded ----
EXTENDS MultiPaxos_MC, Naturals, TLC
CONSTANT MaxLevel
WithinMaxLevel == TLCGet("level") <= MaxLevel
====
