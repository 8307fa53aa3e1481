# Checkpoints on a file system that every pod mounts, and a volume for each worker's states.
bundled:
  spec: zab-sync/ZabSync.tla
  config: zab-sync/AfterFix.cfg
model:
  maxTime: 12h
workers:
  count: 8
  scratch: {size: 200Gi, storageClass: fast}
checkpoints:
  volume: {size: 1Ti, storageClass: network, shared: true}
