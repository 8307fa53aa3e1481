{{- define "fathom.check" -}}
{{- $model := .Values.model }}
{{- $root := include "fathom.root" . }}
{{- $words := list "batch" (ternary (printf "/spec/%s.tla" $root) (printf "/opt/fathom/specs/%s" .Values.bundled.spec) (ne $root "")) }}
{{- if .Values.config }}
{{- $words = append $words (printf "--config=/spec/%s.cfg" ($root | default "Config")) }}
{{- else if .Values.bundled.config }}
{{- $words = append $words (printf "--config=/opt/fathom/specs/%s" .Values.bundled.config) }}
{{- end }}
{{- range $name, $value := $model.constants }}
{{- if kindIs "bool" $value }}
{{- $value = ternary "TRUE" "FALSE" $value }}
{{- else if not (kindIs "string" $value) }}
{{- $value = int64 $value }}
{{- end }}
{{- $words = append $words (printf "--const=%s=%v" $name $value) }}
{{- end }}
{{- range $model.invariants }}
{{- $words = append $words (print "--invariant=" .) }}
{{- end }}
{{- range $model.reach }}
{{- $words = append $words (print "--reach=" .) }}
{{- end }}
{{- range $name, $value := $model.env }}
{{- $words = append $words (printf "--env=%s=%s" $name $value) }}
{{- end }}
{{- range concat (keys ((.Values.data).files | default dict) | sortAlpha) ((.Values.data).paths | default list) }}
{{- $words = append $words (print "--data=" .) }}
{{- end }}
{{- range $field := list "noDeadlock" "reduce" "keepGoing" "depthFirst" "noMemo" "simulate" }}
{{- if get $model $field }}
{{- $words = append $words (print "--" (kebabcase $field)) }}
{{- end }}
{{- end }}
{{- range $field := list "maxDepth" "maxTime" "checkpointEvery" "seed" "behaviours" }}
{{- if hasKey $model $field }}
{{- $value := get $model $field }}
{{- $words = append $words (printf "--%s=%v" (kebabcase $field) (ternary $value (int64 $value) (kindIs "string" $value))) }}
{{- end }}
{{- end }}
{{- range $words }}
- {{ include "fathom.literal" . }}
{{- end }}
- --min-workers={{ int .Values.workers.min }}
- --total-threads={{ mul .Values.workers.count (include "fathom.threads" . | int | max 1) }}
- --give-up-after={{ .Values.giveUpAfter }}
- --idempotency-key=$(JOB_UID)
- --termination-log=/dev/termination-log
{{- end }}

{{- define "fathom.coordinator" -}}
args:
  {{- if eq .Values.mode "batch" }}
  {{- include "fathom.check" . | trim | nindent 2 }}
  {{- else }}
  - coordinator
  {{- end }}
  - --dir={{ if or (eq .Values.mode "batch") .Values.checkpoints.s3.url }}/scratch{{ else }}/store{{ end }}/coordinator
  - {{ include "fathom.literal" (print "--checkpoints=" (include "fathom.store" .)) }}
  - --credentials=/credentials
  - --listen=0.0.0.0:7400
  - --advertise=$(POD_IP)
  - --control-port=7401
ports:
  - {name: api, containerPort: 7400}
  - {name: control, containerPort: 7401}
{{- /* The only probe, and it kills nothing. The kubelet has no certificate to ask more with. */}}
readinessProbe:
  tcpSocket: {port: api}
  periodSeconds: 5
  timeoutSeconds: 5
{{- end }}

{{- $pod := include "fathom.pod" (dict "root" . "role" "coordinator" "own" .Values.coordinator "container" (include "fathom.coordinator" .)) }}
{{- $isBatch := eq .Values.mode "batch" }}
apiVersion: {{ ternary "batch/v1" "apps/v1" $isBatch }}
kind: {{ ternary "Job" "Deployment" $isBatch }}
metadata:
  name: {{ include "fathom.name" (list . "coordinator") }}
  labels:
    {{- include "fathom.labels" . | nindent 4 }}
    app.kubernetes.io/component: coordinator
spec:
  {{- if $isBatch }}
  {{- include "fathom.job" . | nindent 2 }}
  backoffLimit: {{ int .Values.coordinator.backoffLimit }}
  podFailurePolicy:
    rules:
      - action: Ignore
        onPodConditions:
          - type: DisruptionTarget
      # A bad command line, and each final verdict. Signals, crashes and 255 are tried again.
      - action: FailJob
        onExitCodes:
          containerName: fathom
          operator: In
          values: [2, 10, 11, 12, 13, 14, 20, 75, 76, 77, 150, 151, 254]
  {{- else }}
  replicas: 1
  strategy:
    type: Recreate
  selector:
    matchLabels: {{- include "fathom.selector" (list . "coordinator") | nindent 6 }}
  {{- end }}
  template: {{- $pod | nindent 4 }}
