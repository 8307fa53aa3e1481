---- MODULE Bounded ----
EXTENDS MC, Naturals, TLC
CONSTANT MaxLevel
WithinMaxLevel == TLCGet("level") <= MaxLevel
====
