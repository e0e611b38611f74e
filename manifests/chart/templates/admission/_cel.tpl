{{/*
Quoting, filling and joining: all that the templates do to CEL. Its pieces come from the catalog,
and their sources are the .cel files under validation/policy.
*/}}

{{/*
Every string from a policy becomes CEL here, and nowhere else. CEL reads Go's string literals, and
in ASCII they are safe in YAML too. With < escaped, no text is taken for a hole, or for the
"<no value>" that Helm deletes.
*/}}
{{- define "stillpod.cel.quote" }}{{ printf "%+q" . | replace "<" "\\x3c" }}{{ end }}

{{- define "stillpod.cel.list" -}}
[{{ range $i, $value := . }}{{ if $i }}, {{ end }}{{ include "stillpod.cel.quote" $value }}{{ end }}]
{{- end }}

{{/* A map, from a dict whose values are CEL already. */}}
{{- define "stillpod.cel.map" -}}
{{- $separator := "" -}}
{ {{- range $key, $value := . }}{{ $separator }}{{ include "stillpod.cel.quote" $key }}: {{ $value }}{{ $separator = ternary ",\n" ", " (contains "\n" $value) }}{{ end -}} }
{{- end }}

{{/* Fills the holes in a piece. It takes the piece, and a dict from each hole's name to CEL. */}}
{{- define "stillpod.cel.fill" -}}
{{- $cel := first . }}
{{- range $hole, $value := last . }}{{ $cel = replace (print "<" $hole ">") $value $cel }}{{ end }}
{{- $cel }}
{{- end }}

{{/* Joins the expressions that are not empty. It takes the operator and their list. */}}
{{- define "stillpod.cel.join" -}}
{{- $parts := compact (last .) }}
{{- range $i, $part := $parts }}
  {{- if $i }}{{ first $ }}{{ end }}
  {{- if and (rest $parts) (regexMatch `\|\|| \?\s` $part) }}({{ $part }}){{ else }}{{ $part }}{{ end }}
{{- end }}
{{- end }}

{{/* The alternatives of a regular expression for some patterns, in which * is any text and \ makes the next character literal. */}}
{{- define "stillpod.cel.alternatives" -}}
{{- range $i, $pattern := . }}
  {{- if $i }}|{{ end }}
  {{- range regexFindAll `(?s)\*|\\.?|[^*\\]+` $pattern -1 }}
    {{- if eq . "*" }}.*{{ else }}{{ trimPrefix `\` . | default `\` | regexQuoteMeta }}{{ end }}
  {{- end }}
{{- end }}
{{- end }}

{{/* Sorts a list from the policy. It takes a dict with list, and adds names, patterns, and the regex of those. */}}
{{- define "stillpod.cel.partition" -}}
{{- if gt (len (join "" .list)) 100000 }}
  {{- fail (printf "the policy is too large: %s has %d entries, which are more than the 100000 characters that the API server takes in an expression; use patterns" .where (len .list)) }}
{{- end }}
{{- $names := dict }}
{{- $patterns := list }}
{{- range .list }}
  {{- if or (contains "*" .) (contains `\` .) }}{{ $patterns = append $patterns . }}{{ else }}{{ $_ := set $names . "true" }}{{ end }}
  {{- if gt (len $patterns) 2000 }}{{ fail (printf "the policy is too large: %s has more than 2000 patterns" $.where) }}{{ end }}
{{- end }}
{{- $_ := set (set . "names" $names) "patterns" $patterns }}
{{- $_ = set . "regex" (and $patterns (printf "(?s)^(?:%s)$" (include "stillpod.cel.alternatives" $patterns)) | default "") }}
{{- end }}

{{/*
Adds a matcher's entries to the dict into; see patterns.cel. It takes root, into, list, where that
is in the policy, and the steps that its patterns have.
*/}}
{{- define "stillpod.cel.matcher" -}}
{{- $_ := include "stillpod.cel.partition" . }}
{{- with .names }}{{ $_ = set $.into "names" (printf "dyn(%s)" (include "stillpod.cel.map" .)) }}{{ end }}
{{- with .regex }}
  {{- $limits := $.root.catalog.limits }}
  {{- $longest := div $.steps (mul $limits.leastKeys (add1 (div $limits.leastKeyLength 10))) | mul 4 }}
  {{- if ge (len .) $longest }}
    {{- fail (printf "the policy could spend the API server's CEL budget: the patterns in %s make a regular expression of %d characters, and it must be shorter than %d; use fewer or shorter patterns, or plain names, which cost nothing" $.where (len .) $longest) }}
  {{- end }}
  {{- $_ = set $.into "regex" (printf "dyn(%s)" (include "stillpod.cel.quote" .)) }}
{{- end }}
{{- end }}
