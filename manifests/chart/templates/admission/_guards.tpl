{{/* Joins the pieces of several guards. Each template takes root and guards. */}}

{{/* Whether any may fire, with no loop; or, given exact, whether any does. Guards that share a hint are tested under it. */}}
{{- define "stillpod.guards.any" -}}
{{- $hints := list }}
{{- range .guards }}{{ $hints = append $hints .hint }}{{ end }}
{{- $groups := list }}
{{- range $hint := uniq $hints }}
  {{- $names := list }}
  {{- $tests := list }}
  {{- range $.guards }}
    {{- if eq .hint $hint }}
      {{- $fires := and $.exact (include "stillpod.cel.fill" (list $.root.catalog.pieces.guardFires (dict "KEYS" .keys))) | default "" }}
      {{- $names = append $names .name }}
      {{- $tests = append $tests (include "stillpod.cel.join" (list " &&\n" (list .changed $fires))) }}
    {{- end }}
  {{- end }}
  {{- $closer := ternary "" (join " ||\n" $tests) (has "" $tests) }}
  {{- $groups = append $groups (printf "// %s\n%s" (join ", " $names) (include "stillpod.cel.join" (list " &&\n" (list $hint $closer)))) }}
{{- end }}
{{- join " ||\n" $groups | default "false" | nindent 2 }}
{{- end }}

{{/* A map from each guard to the keys that it fires on. Given the dict runs, it has a further test for each. */}}
{{- define "stillpod.guards.found" -}}
{{- $entries := list }}
{{- range .guards }}
  {{- $mayFire := include "stillpod.cel.join" (list " &&\n" (list (get ($.runs | default dict) .name) .hint .changed)) }}
  {{- $keys := include "stillpod.cel.fill" (list $.root.catalog.pieces.guardKeys (dict "MAY_FIRE" $mayFire "KEYS" .keys)) }}
  {{- $entries = append $entries (printf "?%s:%s" (include "stillpod.cel.quote" .name) (nindent 2 $keys)) }}
{{- end }}
{{- printf "{%s}" (join ",\n" $entries) | nindent 2 }}
{{- end }}

{{/* The holes by which a hint knows what is frozen, as JSON. It takes a dict with labels and annotations. */}}
{{- define "stillpod.guards.freezes" -}}
{{- toJson (dict "FREEZES_LABELS" (toJson (not (empty .labels))) "FREEZES_ANNOTATIONS" (toJson (not (empty .annotations)))) }}
{{- end }}
