# A spec that reads a file and a variable. It breaks both invariants, and `reduce` drops `steps`.
spec: |
  ---- MODULE Walk ----
  EXTENDS Naturals, Json, IOUtils
  VARIABLES place, steps
  Roads == JsonDeserialize(IOEnv.ROADS)
  Init == place = "home" /\ steps = 0
  Next == \E i \in DOMAIN Roads[place] : place' = Roads[place][i] /\ steps' = steps + 1
  NoPark == place # "park"
  NoLake == place # "lake"
  ====
config: |
  INIT Init
  NEXT Next
  INVARIANTS NoPark NoLake
data:
  files:
    maps/town.json: '{"home": ["park"], "park": ["home", "lake"], "lake": ["park"]}'
model:
  env: {ROADS: maps/town.json}
  reduce: true
  keepGoing: true
workers:
  count: 1
  resources:
    requests: {cpu: 100m}
    limits: {cpu: 1, memory: 512Mi}
  scratch: {size: 1Gi}
checkpoints:
  volume: {size: 1Gi}
