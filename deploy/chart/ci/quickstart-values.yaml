# A check that passes in seconds, to try a cluster out: 5,701 distinct states.
bundled:
  spec: quickstart/Lock.tla
workers:
  count: 2
  min: 2
  resources:
    requests: {cpu: 100m}
    limits: {cpu: 1, memory: 512Mi}
  scratch: {size: 1Gi}
checkpoints:
  volume: {size: 1Gi}
