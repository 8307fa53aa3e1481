---- MODULE Bounded ----
EXTENDS kafka_replication_kip_966, Naturals, TLC
CONSTANT MaxLevel
WithinMaxLevel == TLCGet("level") <= MaxLevel
====
