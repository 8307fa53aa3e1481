{{- define "fathom.worker" -}}
args:
  - worker
  - --cluster=https://{{ .Release.Name }}-coordinator:7400
  - --dir=/scratch/worker
  - --credentials=/credentials
  - --listen=$(POD_IP)
  - --control-port=7401
  - --exchange-port=7402
  {{- /* With no limit on its CPU, the JVM would count the whole node's cores. */}}
  {{- if and (not .Values.workers.resources.limits.cpu) (include "fathom.threads" . | int) }}
  - --threads={{ include "fathom.threads" . }}
  {{- end }}
  {{- /* A volume of its own shows how full it is. */}}
  {{- if not .Values.workers.scratch.storageClass }}
  - --max-disk={{ include "fathom.maxDisk" . }}m
  {{- end }}
  {{- if .Values.workers.allowJava }}
  - --allow-java
  {{- end }}
  {{- if eq .Values.mode "batch" }}
  - --give-up-after={{ .Values.giveUpAfter }}
  - --side-memory=0
  {{- else }}
  - --side-port=7403
  {{- with .Values.workers.sideMemory }}
  - --side-memory={{ if eq . "none" }}0{{ else }}{{ include "fathom.mib" . }}m{{ end }}
  {{- end }}
  {{- end }}
ports:
  - {name: control, containerPort: 7401}
  - {name: exchange, containerPort: 7402}
  {{- if eq .Values.mode "standing" }}
  - {name: side, containerPort: 7403}
  {{- end }}
{{- end }}

{{- $pod := include "fathom.pod" (dict "root" . "role" "worker" "own" .Values.workers "container" (include "fathom.worker" .)) }}
{{- $isBatch := eq .Values.mode "batch" }}
{{- $count := int .Values.workers.count }}
apiVersion: {{ ternary "batch/v1" "apps/v1" $isBatch }}
kind: {{ ternary "Job" "Deployment" $isBatch }}
metadata:
  name: {{ include "fathom.name" (list . "workers") }}
  labels:
    {{- include "fathom.labels" . | nindent 4 }}
    app.kubernetes.io/component: worker
spec:
  {{- if $isBatch }}
  {{- include "fathom.job" . | nindent 2 }}
  {{- if and .Values.workers.scratch.storageClass (not (hasKey .Values "ttlSecondsAfterFinished")) }}
  # A pod's volume is paid for until the pod is removed.
  ttlSecondsAfterFinished: 300
  {{- end }}
  completionMode: Indexed
  completions: {{ $count }}
  parallelism: {{ $count }}
  # A worker ends with 0 only when the check has. Those that are late or pending are then removed.
  successPolicy:
    rules:
      - succeededCount: 1
  # By index, so that one worker's evictions do not delay the replacement of all the others.
  backoffLimitPerIndex: {{ int .Values.workers.backoffLimit }}
  maxFailedIndexes: {{ div $count 2 }}
  podFailurePolicy:
    rules:
      - action: Ignore
        onPodConditions:
          - type: DisruptionTarget
      # A bad command line, and a worker that has given its coordinator up.
      - action: FailIndex
        onExitCodes:
          containerName: fathom
          operator: In
          values: [2, 20]
  {{- else }}
  {{- if not (.Values.workers.autoscaling).prometheus }}
  replicas: {{ $count }}
  {{- end }}
  selector:
    matchLabels: {{- include "fathom.selector" (list . "worker") | nindent 6 }}
  {{- end }}
  template: {{- $pod | nindent 4 }}
