# The lease model's whole Fencing space, on 50 pre-emptible workers with checkpoints in S3.
# The bucket, the Secret, the label and the taint stand for your own.
bundled:
  spec: leases/Leases.tla
  config: leases/Fencing.cfg
model:
  checkpointEvery: 1m
workers:
  count: 50
  min: 10
  resources:
    limits: {cpu: 2, memory: 2Gi}
  scratch: {size: 5Gi}
  nodeSelector:
    pool: spot
  tolerations:
    - {key: spot, operator: Exists, effect: NoSchedule}
coordinator:
  resources:
    requests: {cpu: 1}
    limits: {memory: 2Gi}
checkpoints:
  s3:
    url: s3://checks/fencing
    region: us-east-1
    secret: fathom-s3
activeDeadlineSeconds: 14400
