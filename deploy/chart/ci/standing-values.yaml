# A cluster that stays, and takes jobs from the pods of the namespace `ci` as well.
mode: standing
workers:
  count: 2
  resources:
    requests: {cpu: 100m}
    limits: {cpu: 1, memory: 1Gi}
  scratch: {size: 1Gi}
checkpoints:
  volume: {size: 1Gi}
networkPolicy:
  clients:
    - namespaceSelector:
        matchLabels: {kubernetes.io/metadata.name: ci}
