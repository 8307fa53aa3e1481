{{- $volume := .Values.checkpoints.volume }}
{{- if not (or .Values.checkpoints.s3.url $volume.existingClaim) }}
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: {{ .Release.Name }}-store
  labels: {{- include "fathom.labels" . | nindent 4 }}
spec:
  accessModes: [{{ if $volume.shared }}ReadWriteMany{{ else }}ReadWriteOnce{{ end }}]
  {{- with $volume.storageClass }}
  storageClassName: {{ quote . }}
  {{- end }}
  resources:
    requests:
      storage: {{ $volume.size }}
{{- end }}
