# A spec that is given as text, with a module. It breaks the invariant with a trace of 9 states.
spec: |
  ---- MODULE Jugs ----
  EXTENDS Pouring
  CONSTANTS Small, Big
  VARIABLES small, big
  Init == small = 0 /\ big = 0
  FillSmall == small' = Small /\ UNCHANGED big
  EmptyBig == big' = 0 /\ UNCHANGED small
  Pour == LET moved == Fits(small, Big - big)
          IN small' = small - moved /\ big' = big + moved
  Next == FillSmall \/ EmptyBig \/ Pour
  ====
modules:
  Pouring: |
    ---- MODULE Pouring ----
    EXTENDS Naturals
    Fits(amount, room) == IF amount < room THEN amount ELSE room
    ====
config: |
  INIT Init
  NEXT Next
  CONSTANTS Small = 3 Big = 4
model:
  constants: {Big: 5}
  invariants: ["big # 4"]
workers:
  count: 2
  resources:
    requests: {cpu: 100m}
    limits: {cpu: 1, memory: 512Mi}
  scratch: {size: 1Gi}
checkpoints:
  volume: {size: 1Gi}
