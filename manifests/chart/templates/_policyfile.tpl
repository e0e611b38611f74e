{{/* The value policy as JSON, whether it was given inline or, with --set-file, as the text of a policy file. */}}
{{- define "stillpod.policySource" -}}
{{- if kindIs "string" .Values.policy }}
  {{- $documents := list }}
  {{- range regexSplit `(?m)^---(\s|$)` (trimPrefix "\ufeff" .Values.policy) -1 }}
    {{- $document := fromYaml . }}
    {{- with $document.Error }}{{ fail (print "policy: the file is not valid YAML, or is not in UTF-8: " .) }}{{ end }}
    {{- if $document }}{{ $documents = append $documents $document }}{{ end }}
  {{- end }}
  {{- if ne (len $documents) 1 }}{{ fail (printf "policy: the file has %d documents, and a policy file holds one" (len $documents)) }}{{ end }}
  {{- include "stillpod.validate" (list (.Files.Get "files/policy.schema.json" | fromJson) (first $documents) "policy") }}
  {{- toJson (first $documents) }}
{{- else }}{{ toJson (.Values.policy | default dict) }}
{{- end }}
{{- end }}

{{/*
Helm checks an inline value against the schema, but not the text of a file. This does, for the
keywords that policy.schema.yaml uses. It takes a schema, a value and its path.
*/}}
{{- define "stillpod.validate" -}}
{{- $schema := index . 0 }}
{{- $value := index . 1 }}
{{- $path := index . 2 }}
{{- $type := get (dict "map" "object" "slice" "array" "string" "string" "bool" "boolean" "invalid" "null") (kindOf $value) | default "number" }}
{{- $types := ternary (list $schema.type) $schema.type (kindIs "string" $schema.type) }}
{{- $choices := ternary (list $schema.const) $schema.enum (hasKey $schema "const") }}
{{- $size := 0 }}
{{- if has $type (list "object" "array" "string") }}{{ $size = len $value }}{{ end }}
{{- if $schema.if }}
  {{- include "stillpod.validate" (list (ternary $schema.then $schema.else (eq $type $schema.if.type)) $value $path) }}
{{- else if and $types (not (has $type $types)) }}
  {{- fail (printf "%s: must be of type %s, not %s" $path (first $types) $type) }}
{{- else if and $choices (not (has $value $choices)) }}
  {{- fail (printf "%s: unknown value %s; choose from %s" $path (toJson $value) (without $choices false | join ", ")) }}
{{- else if and (ne $type "null") (lt $size (int (coalesce $schema.minItems $schema.minLength $schema.minProperties 0))) }}
  {{- fail (printf "%s: must not be empty" $path) }}
{{- else if and $schema.maxProperties (gt $size (int $schema.maxProperties)) }}
  {{- fail (printf "%s: may have at most %d keys" $path (int $schema.maxProperties)) }}
{{- else if and $schema.pattern (not (regexMatch $schema.pattern $value)) }}
  {{- fail (printf "%s: %s does not match %s" $path (toJson $value) $schema.pattern) }}
{{- else if eq $type "array" }}
  {{- range $i, $item := $value }}{{ include "stillpod.validate" (list $schema.items $item (printf "%s[%d]" $path $i)) }}{{ end }}
{{- else if eq $type "object" }}
  {{- range $schema.required }}{{ if not (hasKey $value .) }}{{ fail (printf "%s: needs %s" $path .) }}{{ end }}{{ end }}
  {{- range $key, $member := $value }}
    {{- with $schema.propertyNames }}{{ include "stillpod.validate" (list . $key $path) }}{{ end }}
    {{- with get ($schema.properties | default dict) $key | default $schema.additionalProperties }}
      {{- include "stillpod.validate" (list . $member (print $path "." $key)) }}
    {{- else }}
      {{- fail (printf "%s: unknown key %q; choose from %s" $path $key (keys $schema.properties | sortAlpha | join ", ")) }}
    {{- end }}
  {{- end }}
{{- end }}
{{- end }}
