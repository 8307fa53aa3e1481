{{- /* What the schema cannot say, or not in words that help. This file renders nothing. */}}
{{- $values := .Values }}
{{- $data := $values.data | default dict }}
{{- if not (regexMatch "^[a-z][a-z0-9-]{0,39}$" .Release.Name) }}
{{- fail "the release's name is part of host names: start it with a letter, and use at most 40 letters, digits and dashes" }}
{{- end }}

{{- if eq $values.mode "standing" }}
{{- if or $values.spec $values.config $values.modules $values.bundled.spec $values.bundled.config (values $values.model | compact) (values $data | compact) }}
{{- fail "a standing cluster would not check spec, config, modules, bundled, data or model: leave them out, and use 'fathom submit'" }}
{{- end }}
{{- else if not (or $values.spec $values.bundled.spec) }}
{{- fail "a spec is needed: --set-file spec=Spec.tla --set-file config=Spec.cfg" }}
{{- else if or (and $values.spec $values.bundled.spec) (and $values.config $values.bundled.config) }}
{{- fail "give a spec or a config either as text or under bundled, not as both" }}
{{- else if and $values.spec (not (include "fathom.root" .)) }}
{{- fail "spec has no line like '---- MODULE Name ----': it takes a file's text, as in --set-file spec=Spec.tla" }}
{{- else if and $values.spec (not (or $values.config $values.bundled.config)) }}
{{- fail "a config is needed: --set-file config=Spec.cfg" }}
{{- else if and $values.modules (not $values.spec) }}
{{- fail "modules needs a spec of your own: --set-file spec=Spec.tla" }}
{{- end }}

{{- range $name, $text := $values.modules }}
{{- if not (regexMatch (printf "----+\\s*MODULE\\s+%s\\b" (regexQuoteMeta $name)) $text) }}
{{- fail (printf "modules.%s has no line like '---- MODULE %s ----': it takes a module's name and its text, as in --set-file modules.Helpers=Helpers.tla" $name $name) }}
{{- else if and (eq $name (include "fathom.root" $)) (ne $text $values.spec) }}
{{- fail (printf "spec and modules.%s are different texts of one module" $name) }}
{{- end }}
{{- end }}

{{- if or (hasKey $values.model.constants "true") (hasKey $values.model.constants "false") }}
{{- fail "model.constants: YAML takes a name such as N or Y for a boolean, so write it in quotes" }}
{{- end }}

{{- range $name, $value := $values.model.env }}
{{- if or (not $name) (contains "=" $name) }}
{{- fail (printf "model.env: '%s' cannot be a variable's name" $name) }}
{{- else if has $name (list "true" "false") }}
{{- fail "model.env: YAML takes a name such as N or Y for a boolean, so write it in quotes" }}
{{- end }}
{{- end }}

{{- if and $data.files $data.claim }}
{{- fail "give data either as files or in a claim, not as both" }}
{{- else if ne (not $data.claim) (not $data.paths) }}
{{- fail "data.claim and data.paths go together: the volume, and what the spec may read in it" }}
{{- end }}
{{- range concat (keys ($data.files | default dict)) ($data.paths | default list) }}
{{- if or (ne . (clean .)) (regexMatch "^(/|\\.\\.?(/|$))" .) }}
{{- fail (printf "data: '%s' must be a plain relative path, such as logs/a.json" .) }}
{{- end }}
{{- end }}

{{- if and $values.model.behaviours (not $values.model.simulate) }}
{{- fail "model.behaviours needs model.simulate" }}
{{- else if and $values.model.simulate (or $values.model.reduce $values.model.keepGoing) }}
{{- fail "model.reduce and model.keepGoing are for a search, and cannot go with model.simulate" }}
{{- else if and $values.model.simulate (gt (int $values.model.maxDepth) 1000000) }}
{{- fail "model.maxDepth can be at most 1000000 in a simulation" }}
{{- else if and (kindIs "string" $values.model.seed) (ne (toString (int64 $values.model.seed)) (toString $values.model.seed)) }}
{{- fail "model.seed must be a whole number of 64 bits" }}
{{- end }}

{{- if gt (int $values.workers.min) (int $values.workers.count) }}
{{- fail "workers.min is more than workers.count, so the check would never start" }}
{{- end }}

{{- with $values.workers.autoscaling }}
{{- if and .prometheus (ne $values.mode "standing") }}
{{- fail "workers.autoscaling is for mode=standing" }}
{{- else if and .prometheus (not (and (hasKey . "min") .max (le (int .min) (int .max)))) }}
{{- fail "workers.autoscaling needs a min, and a max that is no less" }}
{{- end }}
{{- end }}

{{- if and (($values.monitoring).serviceMonitor).enabled $values.networkPolicy.enabled (not $values.networkPolicy.clients) }}
{{- fail "the NetworkPolicy would keep Prometheus out: add its pods to networkPolicy.clients" }}
{{- end }}

{{- range $role := list "coordinator" "workers" }}
{{- $memory := (get $values $role).resources.limits.memory }}
{{- $mib := mulf (regexFind "^[0-9.]+" $memory) (get (dict "M" 1 "G" 1024 "T" 1048576) (regexFind "[MGT]" $memory)) }}
{{- if lt $mib 384.0 }}
{{- fail (printf "%s.resources.limits.memory must be at least 384Mi, not %s" $role $memory) }}
{{- end }}
{{- end }}

{{- if ne ($values.workers.sideMemory | default "none") "none" }}
{{- $side := include "fathom.mib" $values.workers.sideMemory | int }}
{{- if lt $side 256 }}
{{- fail "workers.sideMemory must be at least 256Mi, or none" }}
{{- else if gt (add $side 256) (include "fathom.mib" $values.workers.resources.limits.memory | mulf 0.75 | int) }}
{{- fail "workers.sideMemory must leave a worker 256Mi of its memory, which is 75% of workers.resources.limits.memory" }}
{{- end }}
{{- end }}

{{- with $values.checkpoints }}
{{- if and .s3.url (or .volume.existingClaim .volume.storageClass .volume.shared) }}
{{- fail "checkpoints go to a volume or to S3, not to both" }}
{{- else if and (not .s3.url) (or .s3.region .s3.endpoint .s3.secret .s3.caSecret) }}
{{- fail "checkpoints.s3 needs a url, such as s3://BUCKET/PREFIX" }}
{{- end }}
{{- end }}
