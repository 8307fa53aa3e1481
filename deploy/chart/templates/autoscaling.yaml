{{- with .Values.workers.autoscaling }}
{{- if .prometheus }}
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: {{ $.Release.Name }}-workers
  labels: {{- include "fathom.labels" $ | nindent 4 }}
spec:
  scaleTargetRef:
    name: {{ include "fathom.name" (list $ "workers") }}
  minReplicaCount: {{ int .min }}
  maxReplicaCount: {{ int .max }}
  triggers:
    - type: prometheus
      metadata:
        serverAddress: {{ quote .prometheus }}
        query: max(fathom_workers_wanted{namespace="{{ $.Release.Namespace }}", job="{{ $.Release.Name }}-coordinator"})
        # One pod for each worker that is wanted.
        threshold: "1"
        # While the coordinator is being replaced, the workers stay.
        ignoreNullValues: "false"
{{- end }}
{{- end }}
