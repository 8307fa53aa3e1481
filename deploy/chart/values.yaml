# batch: one check, after which every pod ends. standing: a cluster that takes submitted jobs.
mode: batch

# The texts of the spec and its config, and of each module that it uses, by the module's name:
#   --set-file spec=Spec.tla --set-file config=Spec.cfg --set-file modules.Helpers=Helpers.tla
spec: ""
config: ""
modules: {}
# In place of `spec` or `config`: one of the image's own, such as leases/Leases.tla.
bundled:
  spec: ""
  config: ""

# The options of `fathom check` that say what to check.
model:
  # A name and a TLA+ expression. Quote the names N and Y, which YAML takes for booleans.
  constants: {}
  invariants: []
  reach: []
  noDeadlock: false
  reduce: false
  noMemo: false
  # maxDepth: 20
  # maxTime: 24h
  # checkpointEvery: 5m
  # seed: 0
  # Runs random behaviours in place of a search, until maxTime or this many.
  simulate: false
  # behaviours: 1000000

image:
  repository: fathom
  # Default: the chart's appVersion.
  tag: ""
  pullPolicy: IfNotPresent
  pullSecrets: []

credentials:
  # A Secret with the coordinator.pem and the worker.pem that `fathom credentials` writes.
  secret: fathom-credentials

workers:
  count: 4
  # The check starts when this many have joined. The others join as they come.
  min: 1
  # Whether they run the Java overrides of submitted jobs. Every client can then run any code on them.
  allowJava: false
  # Threads and memory follow the limits.
  resources:
    limits:
      cpu: 2
      memory: 4Gi
  # The disk for a worker's states: the node's own, or with a storageClass a volume for each pod.
  scratch:
    size: 10Gi
    storageClass: ""
  # For each worker. An eviction does not count.
  backoffLimit: 6
  nodeSelector: {}
  tolerations: []
  affinity: {}
  priorityClassName: ""

coordinator:
  resources:
    requests:
      cpu: 500m
    limits:
      memory: 1Gi
  backoffLimit: 6
  nodeSelector: {}
  tolerations: []
  affinity: {}
  priorityClassName: ""

# Where checkpoints and the result go: S3 if it has a url, and otherwise a volume.
checkpoints:
  volume:
    size: 20Gi
    storageClass: ""
    # A claim of your own, which `helm uninstall` leaves alone.
    existingClaim: ""
    # Whether it is ReadWriteMany. Otherwise workers reach it through the coordinator.
    shared: false
  s3:
    # s3://BUCKET/PREFIX
    url: ""
    region: ""
    # For a server other than AWS, such as http://s3.storage:9000.
    endpoint: ""
    # A Secret with AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY. Or give the service account a role.
    secret: ""

# Workers end after this long with no coordinator, and the coordinator with too few workers or a
# store, disk or network that does not work.
# The Job controller itself may wait 10 minutes before it replaces a pod.
giveUpAfter: 20m
# How long an evicted pod has to leave a checkpoint.
terminationGracePeriodSeconds: 120
# Ends both Jobs after this long, whatever they are doing.
# activeDeadlineSeconds: 86400
# Removes the Jobs and their pods, with their logs, this long after they have ended.
# ttlSecondsAfterFinished: 3600

networkPolicy:
  enabled: true
  # Peers, as in a NetworkPolicy, that may reach the API. `kubectl port-forward` needs none.
  clients: []
  # More egress rules, beyond the release's own pods, DNS and the port of S3.
  egress: []

serviceAccount:
  annotations: {}
podAnnotations: {}
podLabels: {}
# More variables for every container, such as FATHOM_JAVA_OPTS.
env: {}
