# A team's cluster: checkpoints on its own S3 server, a dashboard, and workers that follow the work.
# It needs the Prometheus operator and KEDA. The names of servers, Secrets and networks stand for your own.
mode: standing
workers:
  autoscaling:
    prometheus: http://prometheus-operated.monitoring:9090
    min: 2
    max: 32
  resources:
    limits: {cpu: 8, memory: 16Gi}
  scratch: {size: 200Gi}
checkpoints:
  s3:
    url: s3://checks/team
    endpoint: https://s3.storage:9000
    secret: fathom-s3
    caSecret: storage-authority
service:
  type: LoadBalancer
monitoring:
  serviceMonitor: {enabled: true}
  dashboard: {enabled: true}
networkPolicy:
  clients:
    - ipBlock: {cidr: 192.0.2.0/24}
    - namespaceSelector:
        matchLabels: {kubernetes.io/metadata.name: monitoring}
