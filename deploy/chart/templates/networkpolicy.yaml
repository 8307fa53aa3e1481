{{- if .Values.networkPolicy.enabled }}
{{- $s3 := .Values.checkpoints.s3 }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: {{ .Release.Name }}-fathom
  labels: {{- include "fathom.labels" . | nindent 4 }}
spec:
  podSelector:
    matchLabels: {{- include "fathom.release" . | nindent 6 }}
  policyTypes: [Ingress, Egress]
  ingress:
    - from:
        - podSelector:
            matchLabels: {{- include "fathom.release" . | nindent 14 }}
      ports: [{port: 7400}, {port: 7401}, {port: 7402}, {port: 7403}]
    {{- with .Values.networkPolicy.clients }}
    - from: {{- toYaml . | nindent 8 }}
      ports: [{port: 7400}]
    {{- end }}
  egress:
    - to:
        - podSelector:
            matchLabels: {{- include "fathom.release" . | nindent 14 }}
      ports: [{port: 7400}, {port: 7401}, {port: 7402}, {port: 7403}]
    - ports: [{port: 53, protocol: UDP}, {port: 53, protocol: TCP}]
    {{- if $s3.url }}
    {{- $url := urlParse ($s3.endpoint | default "https://s3") }}
    # A policy cannot name a host, so S3's port is open to every address.
    - ports: [{port: {{ regexFind ":[0-9]+$" $url.host | trimPrefix ":" | default (ternary 80 443 (eq $url.scheme "http")) }}}]
    {{- end }}
    {{- with .Values.networkPolicy.egress }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
{{- end }}
