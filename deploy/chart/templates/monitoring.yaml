{{- $monitor := (.Values.monitoring).serviceMonitor }}
{{- if ($monitor).enabled }}
{{- $secret := $monitor.secret | default "fathom-prometheus" | quote }}
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: {{ .Release.Name }}-fathom
  labels: {{- merge (include "fathom.labels" . | fromYaml) ($monitor.labels | default dict) | toYaml | nindent 4 }}
spec:
  selector:
    matchLabels: {{- include "fathom.release" . | nindent 6 }}
  endpoints:
    - port: api
      path: /v1/metrics
      scheme: https
      interval: {{ $monitor.interval | default "15s" }}
      tlsConfig:
        # The certificate names a role, not a host.
        serverName: fathom-coordinator
        ca:
          secret: {name: {{ $secret }}, key: authority.pem}
        cert:
          secret: {name: {{ $secret }}, key: prometheus.pem}
        keySecret: {name: {{ $secret }}, key: prometheus.pem}
{{- end }}
{{- $dashboard := (.Values.monitoring).dashboard }}
{{- if ($dashboard).enabled }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}-dashboard
  labels: {{- merge (include "fathom.labels" . | fromYaml) ($dashboard.labels | default (dict "grafana_dashboard" "1")) | toYaml | nindent 4 }}
data:
  fathom.json: {{ .Files.Get "dashboard.json" | quote }}
{{- end }}
