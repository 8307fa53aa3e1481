# A spec that reads a file and a variable. It breaks both of its invariants.
spec: |
  ---- MODULE Walk ----
  EXTENDS Json, IOUtils
  VARIABLE place
  Roads == JsonDeserialize(IOEnv.ROADS)
  Init == place = "home"
  Next == \E i \in DOMAIN Roads[place] : place' = Roads[place][i]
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
  keepGoing: true
workers:
  count: 1
  resources:
    requests: {cpu: 100m}
    limits: {cpu: 1, memory: 512Mi}
  scratch: {size: 1Gi}
checkpoints:
  volume: {size: 1Gi}
