---- MODULE Bounded ----
EXTENDS consumer_group_protocol_kip_848_v2, Naturals, TLC
CONSTANT MaxLevel
WithinMaxLevel == TLCGet("level") <= MaxLevel
====
