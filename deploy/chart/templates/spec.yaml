{{- $data := (.Values.data).files | default dict }}
{{- if or .Values.spec .Values.config $data }}
{{- $files := dict }}
{{- range $index, $path := keys $data | sortAlpha }}
{{- $_ := set $files (printf "data-%d" $index) (get $data $path) }}
{{- end }}
{{- range $name, $text := .Values.modules }}
{{- $_ := set $files (printf "%s.tla" $name) $text }}
{{- end }}
{{- with .Values.spec }}
{{- $_ := set $files (printf "%s.tla" (include "fathom.root" $)) . }}
{{- end }}
{{- with .Values.config }}
{{- $_ := set $files (printf "%s.cfg" (include "fathom.root" $ | default "Config")) . }}
{{- end }}
{{- if gt (values $files | join "" | len) 1000000 }}
{{- fail "the spec, its config, its modules and data.files can have at most 1 MB in all: for more, use data.claim or a standing cluster" }}
{{- end }}
{{- /* YAML has no way to write a file that is not UTF-8, and only such a one changes in JSON. */}}
{{- $asJson := toJson $files | fromJson }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "fathom.name" (list . "spec") }}
  labels: {{- include "fathom.labels" . | nindent 4 }}
immutable: true
{{- $binary := dict }}
data:
  {{- range $name, $text := $files }}
  {{- if eq $text (get $asJson $name) }}
  {{ quote $name }}: {{ include "fathom.text" $text }}
  {{- else }}
  {{- $_ := set $binary $name (b64enc $text) }}
  {{- end }}
  {{- end }}
{{- with $binary }}
binaryData: {{- toYaml . | nindent 2 }}
{{- end }}
{{- end }}
