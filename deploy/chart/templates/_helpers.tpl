{{/*
`helm upgrade --reuse-values` leaves out the defaults that an earlier chart did not have. So the
templates read each newer section in parentheses, as in (.Values.data).files, which allows for nil.
*/}}

{{/*
A string as a YAML scalar that reads back the same. Helm would delete the words "<no value>"
from whatever it renders.
*/}}
{{- define "fathom.text" -}}
{{ quote . | replace "<no value>" "\\x3cno value>" }}
{{- end }}

{{/* The same, for an argument or a variable, in which the kubelet would expand $(NAME). */}}
{{- define "fathom.literal" -}}
{{ include "fathom.text" (replace "$" "$$" .) }}
{{- end }}

{{/*
The name of a part, from (list ROOT PART). A Job cannot be changed, so each revision of a batch has
its own, and `helm upgrade` replaces the check.
*/}}
{{- define "fathom.name" -}}
{{- $root := first . -}}
{{ $root.Release.Name }}-{{ last . }}{{ if eq $root.Values.mode "batch" }}-{{ $root.Release.Revision }}{{ end }}
{{- end }}

{{- define "fathom.release" -}}
app.kubernetes.io/name: fathom
app.kubernetes.io/instance: {{ quote .Release.Name }}
{{- end }}

{{- define "fathom.labels" -}}
{{ include "fathom.release" . }}
app.kubernetes.io/version: {{ quote .Chart.AppVersion }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end }}

{{/* Selects the pods of (list ROOT ROLE). */}}
{{- define "fathom.selector" -}}
{{ include "fathom.release" (first .) }}
app.kubernetes.io/component: {{ last . }}
{{- if eq (first .).Values.mode "batch" }}
fathom/revision: {{ quote (first .).Release.Revision }}
{{- end }}
{{- end }}

{{- define "fathom.store" -}}
{{ .Values.checkpoints.s3.url | default "/store/checkpoints" }}
{{- end }}

{{/* The name in the first line of the spec's module, which its file must have too. */}}
{{- define "fathom.root" -}}
{{ regexFind "----+\\s*MODULE\\s+\\w+" .Values.spec | regexFind "\\w+$" }}
{{- end }}

{{/* A worker's CPU limit or else its request, rounded up; 0 if it has neither. */}}
{{- define "fathom.threads" -}}
{{- $resources := .Values.workers.resources -}}
{{- $cpu := $resources.limits.cpu | default ($resources.requests).cpu | default 0 | toString -}}
{{ divf (trimSuffix "m" $cpu) (ternary 1000 1 (hasSuffix "m" $cpu)) | ceil | int }}
{{- end }}

{{/* A quantity such as 1.5Gi or 500M, in whole MiB. */}}
{{- define "fathom.mib" -}}
{{- $bytes := dict "M" 1e6 "G" 1e9 "T" 1e12 "Mi" 1048576 "Gi" 1073741824 "Ti" 1099511627776 -}}
{{ divf (mulf (regexFind "^[0-9.]+" .) (get $bytes (regexFind "[MGT]i?" .))) 1048576 | floor | int64 }}
{{- end }}

{{/*
The MiB that a worker's states may take of the node's disk. The kubelet evicts a pod that outgrows
its emptyDir or its limit. What is left is for logs, and for what Fathom does not count.
*/}}
{{- define "fathom.maxDisk" -}}
{{- $workers := .Values.workers -}}
{{- $limit := get $workers.resources.limits "ephemeral-storage" | default $workers.scratch.size -}}
{{- $mib := min (include "fathom.mib" $workers.scratch.size) (include "fathom.mib" $limit) -}}
{{ sub $mib (max 32 (div $mib 10)) | max 1 }}
{{- end }}

{{/* What both Jobs of a batch have. */}}
{{- define "fathom.job" -}}
podReplacementPolicy: Failed
{{- with .Values.activeDeadlineSeconds }}
activeDeadlineSeconds: {{ int64 . }}
{{- end }}
{{- if hasKey .Values "ttlSecondsAfterFinished" }}
ttlSecondsAfterFinished: {{ int64 .Values.ttlSecondsAfterFinished }}
{{- end }}
{{- end }}
