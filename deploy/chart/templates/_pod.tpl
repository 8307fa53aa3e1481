{{/*
The template of every pod, from a dict of:
  root       the chart's context
  role       coordinator, worker or reader
  own        the role's values: resources and placement
  container  more fields of its one container, as YAML
*/}}
{{- define "fathom.pod" -}}
{{- $root := .root }}
{{- $values := $root.Values }}
{{- $s3 := $values.checkpoints.s3 }}
{{- $volume := $values.checkpoints.volume }}
{{- $isWorker := eq .role "worker" }}
{{- $isReader := eq .role "reader" }}
{{- $hasStore := and (not $s3.url) (or (not $isWorker) $volume.shared) }}
{{- $data := ternary ($values.data | default dict) (dict) (eq .role "coordinator") }}
{{- $hasSpec := and (eq .role "coordinator") (or $values.spec $values.config $data.files) }}
{{- $scratch := $values.workers.scratch }}
{{- $resources := deepCopy .own.resources }}
{{- if and $isWorker (not $scratch.storageClass) }}
{{- $resources = merge $resources (dict "requests" (dict "ephemeral-storage" $scratch.size)) }}
{{- end -}}
metadata:
  labels:
    {{- merge (include "fathom.selector" (list $root .role) | fromYaml) $values.podLabels | toYaml | nindent 4 }}
  {{- with $values.podAnnotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  restartPolicy: {{ ternary "Never" "Always" (eq $values.mode "batch") }}
  terminationGracePeriodSeconds: {{ int64 $values.terminationGracePeriodSeconds }}
  serviceAccountName: {{ $root.Release.Name }}-fathom
  automountServiceAccountToken: false
  enableServiceLinks: false
  {{- /* As process 1, a JVM that is still starting would not get SIGTERM. */}}
  shareProcessNamespace: true
  securityContext:
    runAsNonRoot: true
    runAsUser: 10001
    runAsGroup: 10001
    fsGroup: 10001
    fsGroupChangePolicy: OnRootMismatch
    seccompProfile:
      type: RuntimeDefault
  {{- with $values.image.pullSecrets }}
  imagePullSecrets:
    {{- range . }}
    - name: {{ quote . }}
    {{- end }}
  {{- end }}
  {{- range $field := list "nodeSelector" "tolerations" "affinity" "priorityClassName" }}
  {{- with get $.own $field }}
  {{ $field }}: {{- toYaml . | nindent 4 }}
  {{- end }}
  {{- end }}
  containers:
    - name: fathom
      image: {{ printf "%s:%s" $values.image.repository ($values.image.tag | default $root.Chart.AppVersion) | quote }}
      imagePullPolicy: {{ $values.image.pullPolicy }}
      {{- .container | nindent 6 }}
      env:
        - name: TMPDIR
          value: /scratch
        - name: XDG_CACHE_HOME
          value: /scratch
        - name: POD_IP
          valueFrom:
            fieldRef:
              fieldPath: status.podIP
        {{- if eq $values.mode "batch" }}
        - name: JOB_UID
          valueFrom:
            fieldRef:
              fieldPath: metadata.labels['batch.kubernetes.io/controller-uid']
        {{- end }}
        {{- range $name, $value := merge (dict) $values.env (dict "AWS_REGION" $s3.region "AWS_ENDPOINT_URL_S3" $s3.endpoint "AWS_CA_BUNDLE" (ternary "" "/s3/ca.crt" (not $s3.caSecret))) }}
        {{- if $value }}
        - name: {{ quote $name }}
          value: {{ include "fathom.literal" $value }}
        {{- end }}
        {{- end }}
      {{- with $s3.secret }}
      envFrom:
        - secretRef:
            name: {{ quote . }}
      {{- end }}
      resources: {{- toYaml $resources | nindent 8 }}
      terminationMessagePolicy: FallbackToLogsOnError
      securityContext:
        allowPrivilegeEscalation: false
        readOnlyRootFilesystem: true
        capabilities:
          drop: [ALL]
      workingDir: {{ if or $data.files $data.claim }}/data{{ else }}/scratch{{ end }}
      volumeMounts:
        - name: scratch
          mountPath: /scratch
        {{- if not $isReader }}
        - name: credentials
          mountPath: /credentials
          readOnly: true
        {{- end }}
        {{- if $hasStore }}
        - name: store
          mountPath: /store
          readOnly: {{ $isReader }}
        {{- end }}
        {{- if $hasSpec }}
        - name: spec
          mountPath: /spec
          readOnly: true
        {{- end }}
        {{- /* A whole ConfigMap is links into a directory that each pod names anew, and a job knows its files by path. */}}
        {{- range $index, $path := keys ($data.files | default dict) | sortAlpha }}
        - name: spec
          subPath: data-{{ $index }}
          mountPath: {{ include "fathom.text" (print "/data/" $path) }}
          readOnly: true
        {{- end }}
        {{- if $data.claim }}
        - name: data
          mountPath: /data
          readOnly: true
        {{- end }}
        {{- if $s3.caSecret }}
        - name: s3-authority
          mountPath: /s3
          readOnly: true
        {{- end }}
  volumes:
    - name: scratch
      {{- if and $isWorker $scratch.storageClass }}
      ephemeral:
        volumeClaimTemplate:
          spec:
            accessModes: [ReadWriteOnce]
            storageClassName: {{ quote $scratch.storageClass }}
            resources:
              requests:
                storage: {{ $scratch.size }}
      {{- else }}
      emptyDir:
        sizeLimit: {{ (.own.scratch).size | default "2Gi" }}
      {{- end }}
    {{- if not $isReader }}
    - name: credentials
      secret:
        secretName: {{ quote $values.credentials.secret }}
        defaultMode: 0440
        items:
          - key: {{ .role }}.pem
            path: {{ .role }}.pem
    {{- end }}
    {{- if $hasStore }}
    - name: store
      persistentVolumeClaim:
        claimName: {{ $volume.existingClaim | default (printf "%s-store" $root.Release.Name) | quote }}
    {{- end }}
    {{- if $hasSpec }}
    - name: spec
      configMap:
        name: {{ include "fathom.name" (list $root "spec") }}
    {{- end }}
    {{- with $data.claim }}
    - name: data
      persistentVolumeClaim:
        claimName: {{ quote . }}
        readOnly: true
    {{- end }}
    {{- with $s3.caSecret }}
    - name: s3-authority
      secret:
        secretName: {{ quote . }}
        items:
          - key: ca.crt
            path: ca.crt
    {{- end }}
{{- end }}
