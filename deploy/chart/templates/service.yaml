apiVersion: v1
kind: Service
metadata:
  name: {{ .Release.Name }}-coordinator
  labels: {{- include "fathom.labels" . | nindent 4 }}
  {{- with (.Values.service).annotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  type: {{ (.Values.service).type | default "ClusterIP" }}
  # Workers try until they get in, so they need not wait for a probe.
  publishNotReadyAddresses: true
  selector: {{- include "fathom.selector" (list . "coordinator") | nindent 4 }}
  ports:
    - {name: api, port: 7400, targetPort: api}
