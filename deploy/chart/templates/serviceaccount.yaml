# It has no role and no token. A cloud may give it access to S3, by an annotation.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ .Release.Name }}-fathom
  labels: {{- include "fathom.labels" . | nindent 4 }}
  {{- with .Values.serviceAccount.annotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
automountServiceAccountToken: false
