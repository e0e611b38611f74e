{{/* The pieces of CEL that both modes are built from. */}}

{{/*
Every string from a policy becomes CEL here, and nowhere else. CEL reads Go's string literals, and
in ASCII they are safe in YAML too. Helm deletes the text "<no value>", hence the last step.
*/}}
{{- define "stillpod.cel.quote" }}{{ printf "%+q" . | replace "<" "\\x3c" }}{{ end }}

{{- define "stillpod.cel.list" -}}
[{{ range $i, $value := . }}{{ if $i }}, {{ end }}{{ include "stillpod.cel.quote" $value }}{{ end }}]
{{- end }}

{{/* A regular expression for a list of patterns, in which * is any text and \ makes the next character literal. */}}
{{- define "stillpod.cel.regex" -}}
{{- $alternatives := list }}
{{- range . }}
  {{- $regex := "" }}
  {{- range regexFindAll `(?s)\*|\\.?|[^*\\]+` . -1 }}
    {{- if eq . "*" }}{{ $regex = print $regex ".*" }}
    {{- else }}{{ $regex = print $regex (trimPrefix `\` . | default `\` | regexQuoteMeta) }}
    {{- end }}
  {{- end }}
  {{- $alternatives = append $alternatives $regex }}
{{- end }}
{{- include "stillpod.cel.quote" (printf "(?s)^(?:%s)$" (join "|" $alternatives)) }}
{{- end }}

{{/* Whether a value matches one of some patterns. It takes value and patterns. */}}
{{- define "stillpod.cel.matches" -}}
{{- if regexMatch `[*\\]` (join "" .patterns) }}{{ .value }}.matches({{ include "stillpod.cel.regex" .patterns }})
{{- else }}{{ .value }} in {{ include "stillpod.cel.list" .patterns }}
{{- end }}
{{- end }}

{{- define "stillpod.cel.inGroups" -}}
{{- if regexMatch `[*\\]` (join "" .patterns) }}{{ .value }}.exists(group, group.matches({{ include "stillpod.cel.regex" .patterns }}))
{{- else }}sets.intersects({{ .value }}, {{ include "stillpod.cel.list" .patterns }})
{{- end }}
{{- end }}

{{- define "stillpod.cel.controlPlane" -}}
{{- $names := .users }}
{{- range .serviceAccounts }}{{ $names = append $names (print "system:serviceaccount:" (replace "/" ":" .)) }}{{ end -}}
request.userInfo.username in {{ include "stillpod.cel.list" $names | replace ", " ",\n  " }}
{{- end }}

{{/* Whether an update is anyone's but Kubernetes' own. This is all that a routine one costs. */}}
{{- define "stillpod.cel.notKubernetes" -}}
// not the pod's own node, reporting
!(request.?subResource.orValue('') == 'status' && has(oldObject.spec.nodeName) &&
  request.userInfo.username == 'system:node:' + oldObject.spec.nodeName && 'system:nodes' in request.userInfo.?groups.orValue([])) &&
// not the control plane
!({{ .controlPlane }})
{{- end }}

{{/* One exemption: what it lifts if it is for this caller and namespace, or else {}. */}}
{{- define "stillpod.cel.exemption" -}}
{{- $named := list }}
{{- $bound := list }}
{{- $all := list }}
{{- with .namespaces }}{{ $all = append $all (include "stillpod.cel.matches" (dict "value" "request.namespace" "patterns" .)) }}{{ end }}
{{- with .subjects }}
  {{- with .users }}{{ $named = append $named (include "stillpod.cel.matches" (dict "value" "user.username" "patterns" .)) }}{{ end }}
  {{- with .serviceAccounts }}{{ $named = append $named (include "stillpod.cel.matches" (dict "value" "account" "patterns" .)) }}{{ end }}
  {{- with .groups }}{{ $named = append $named (include "stillpod.cel.inGroups" (dict "value" "groups" "patterns" .)) }}{{ end }}
  {{- if .self }}{{ $bound = append $bound "caller.self" }}{{ end }}
  {{- if .ownNode }}{{ $bound = append $bound "caller.ownNode" }}{{ end }}
  {{- range list $bound $named }}
    {{- if . }}{{ $all = append $all (printf (ternary "%s" "(%s)" (eq (len .) 1)) (join " || " .)) }}{{ end }}
  {{- end }}
  {{- if .ownNamespace }}{{ $all = append $all "caller.ownNamespace" }}{{ end }}
{{- end }}
{{- join " && " $all }} ? {
{{- with .guards }}'guards': {{ include "stillpod.cel.list" . }}, {{ end -}}
'match': [{{ with .match }}{{ include "stillpod.cel.regex" . }}{{ else }}''{{ end }}]} : {}
{{- end }}

{{/* The list of what is lifted for this caller, among some guards. It is empty text if nothing can be. It takes root and guards. */}}
{{- define "stillpod.cel.exemptions" -}}
{{- $relevant := list }}
{{- range $exemption := .root.exemptions }}
  {{- $lifts := not .guards }}
  {{- range $.guards }}{{ $lifts = or $lifts (has .name $exemption.guards) }}{{ end }}
  {{- if $lifts }}{{ $relevant = append $relevant .cel }}{{ end }}
{{- end }}
{{- with $relevant -}}
[request.userInfo].map(user, [user.?groups.orValue([])].map(groups,
[user.username.matches('^system:serviceaccount:[^:/]*:[^:/]*$') ? user.username.substring(22).replace(':', '/') : ''].map(account,
[{'self': user.?extra[?'authentication.kubernetes.io/pod-uid'].orValue([]) == [dyn(oldObject.metadata).uid],
  'ownNode': has(oldObject.spec.nodeName) && user.?extra[?'authentication.kubernetes.io/node-name'].orValue([]) == [oldObject.spec.nodeName],
  'ownNamespace': account.startsWith(request.namespace + '/')}].map(caller, [
  {{ join ",\n  " . }}
].filter(exemption, has(exemption.match)))[0])[0])[0])[0]
{{- end }}
{{- end }}

{{/*
A guard's keys, less those that are lifted. A guard that is lifted whole is not run, so that no
padding can get an exempt caller refused. It takes guard, and exemptions: the name of that list, if there is one.
*/}}
{{- define "stillpod.cel.unlifted" -}}
{{- if .exemptions -}}
[{{ .exemptions }}.map(e, !has(e.guards) || '{{ .guard.name }}' in e.guards, e.match[0])].map(lifted, '' in lifted ? [] : (
{{- .guard.keys | nindent 2 }}
).filter(key, !lifted.exists(pattern, key.matches(pattern))))[0]
{{- else }}{{ .guard.keys }}
{{- end }}
{{- end }}

{{/*
Whether any of some guards may fire, with no loop that a caller can pad; or, given exact, whether
any does. Guards that share a sign are tested under it. It takes guards, exact and exemptions.
*/}}
{{- define "stillpod.cel.any" -}}
{{- $signs := list }}
{{- range .guards }}{{ $signs = append $signs .sign }}{{ end }}
{{- $groups := list }}
{{- range $sign := uniq $signs }}
  {{- $names := list }}
  {{- $tests := list }}
  {{- range $.guards }}
    {{- if eq .sign $sign }}
      {{- $parts := list .changed }}
      {{- if $.exact }}
        {{- $parts = append $parts (printf "size(%s) > 0" (include "stillpod.cel.unlifted" (dict "guard" . "exemptions" $.exemptions))) }}
      {{- end }}
      {{- $names = append $names .name }}
      {{- $tests = append $tests (include "stillpod.cel.all" $parts) }}
    {{- end }}
  {{- end }}
  {{- $closer := ternary "" (join " ||\n" $tests) (has "" $tests) }}
  {{- $groups = append $groups (printf "// %s\n%s" (join ", " $names) (include "stillpod.cel.all" (list $sign $closer))) }}
{{- end -}}
({{ join " ||\n" $groups | nindent 2 }})
{{- end }}

{{/* Joins the expressions that are not empty with &&. */}}
{{- define "stillpod.cel.all" -}}
{{- $parts := list }}
{{- range compact . }}{{ $parts = append $parts (ternary (printf "(%s)" (nindent 2 .)) . (and (contains "||" .) (gt (len (compact $)) 1))) }}{{ end }}
{{- join " &&\n" $parts }}
{{- end }}

{{/*
A guard with the frozen keys filled in, as JSON. It takes guard; frozen, with the two lists; and
labels and annotations, the CEL for each. What is filled in is not searched again.
*/}}
{{- define "stillpod.cel.fillIn" -}}
{{- $filled := omit .guard "examples" }}
{{- range $part := list "sign" "changed" "keys" }}
  {{- $cel := get $.guard $part | replace "FREEZES_LABELS" (toJson (not (empty $.frozen.labels))) | replace "FREEZES_ANNOTATIONS" (toJson (not (empty $.frozen.annotations))) }}
  {{- $pieces := list }}
  {{- range splitList "FROZEN_LABELS" $cel }}{{ $pieces = append $pieces (replace "FROZEN_ANNOTATIONS" $.annotations .) }}{{ end }}
  {{- $_ := set $filled $part (join $.labels $pieces) }}
{{- end }}
{{- toJson $filled }}
{{- end }}
