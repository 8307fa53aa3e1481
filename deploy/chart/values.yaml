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

# What the spec may read. Its relative paths start here.
data:
  # Texts by their paths, which share the spec's 1 MB: --set-file 'data.files.logs/a\.json=a.json'
  files: {}
  # In place of `files`: a PersistentVolumeClaim, and the files and directories in it that may be read.
  claim: ""
  paths: []

# The options of `fathom check` that say what to check.
model:
  # A name and a TLA+ expression. Quote the names N and Y, which YAML takes for booleans.
  constants: {}
  invariants: []
  reach: []
  noDeadlock: false
  reduce: false
  keepGoing: false
  # The variables of IOEnv.
  env: {}
  depthFirst: false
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
  # In a standing cluster, the part of that memory in which small jobs run beside a large one:
  # a size such as 512Mi, or none. Default: 192Mi and a twelfth of Fathom's memory, at most 1Gi.
  sideMemory: ""
  # The disk for a worker's states: the node's own, or with a storageClass a volume for each pod.
  # A job that would outgrow it takes a checkpoint, and waits for more workers.
  scratch:
    size: 10Gi
    storageClass: ""
  # For a standing cluster: KEDA sets the number of workers, in place of `count`.
  autoscaling:
    # The URL of a Prometheus that scrapes the coordinator, such as http://prometheus.monitoring:9090.
    prometheus: ""
    min: 1
    max: 16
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
  # With S3, a standing cluster keeps a copy of each job and its result here, until it is deleted.
  scratch:
    size: 2Gi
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
    # For a server whose certificate is of a private authority: a Secret with that authority's ca.crt.
    caSecret: ""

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

# The coordinator's API. It speaks mutual TLS, so a load balancer must pass connections through.
service:
  type: ClusterIP
  annotations: {}

monitoring:
  # For the Prometheus operator. Add its pods to networkPolicy.clients.
  serviceMonitor:
    enabled: false
    # A Secret with authority.pem, and the prometheus.pem of `fathom credentials --user prometheus`.
    secret: fathom-prometheus
    interval: 15s
    labels: {}
  # A ConfigMap with dashboard.json, and the labels by which Grafana's sidecar finds it.
  dashboard:
    enabled: false
    labels:
      grafana_dashboard: "1"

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
