{{- if and (eq .Values.mode "batch") (not .Values.checkpoints.s3.url) }}
# It never runs by itself. It is the pattern of a pod in which to read the result from the volume:
#   kubectl create job reader --from=cronjob/{{ .Release.Name }}-reader
apiVersion: batch/v1
kind: CronJob
metadata:
  name: {{ .Release.Name }}-reader
  labels: {{- include "fathom.labels" . | nindent 4 }}
spec:
  suspend: true
  schedule: "@yearly"
  jobTemplate:
    spec:
      backoffLimit: 0
      ttlSecondsAfterFinished: 0
      template:
        {{- include "fathom.pod" (dict "root" . "role" "reader" "own" .Values.coordinator "container" "command: [sleep, '600']") | nindent 8 }}
{{- end }}
