{{/* Compiles exemptions by the catalog's table of keys, and adds up what they can cost. */}}

{{/* Adds exemptions to the root, each with its guards and its CEL, and usedKeys, the totals of each key. */}}
{{- define "stillpod.exemptions.prepare" -}}
{{- $_ := set (set . "usedKeys" dict) "steps" (dict "the number of exemptions" 0) }}
{{- $exemptions := list }}
{{- range .policy.exemptions }}
  {{- if not (has . (values $.catalog.exemptions)) }}
    {{- $exemptions = append $exemptions (dict "guards" .guards "cel" (include "stillpod.exemptions.one" (dict "root" $ "exemption" .))) }}
  {{- end }}
{{- end }}
{{- $_ = set . "exemptions" $exemptions }}

{{- range $key, $used := .usedKeys }}
  {{- $row := get $.catalog.exemptionKeys $key }}
  {{- $names := and $used.names (max $row.leastSteps (mul $used.names $row.stepsPerName)) }}
  {{- $patterns := and $used.passes (max $row.leastSteps (mul $used.passes $row.stepsPerPass)) }}
  {{- $_ = set $.steps $key (add $row.scopeSteps $names $patterns) }}
{{- end }}
{{- $total := 0 }}
{{- $dearest := "the number of exemptions" }}
{{- range $part, $steps := .steps }}
  {{- $total = add $total $steps }}
  {{- if gt $steps (get $.steps $dearest) }}{{ $dearest = $part }}{{ end }}
{{- end }}
{{- if gt $total (int .catalog.limits.policySteps) }}
  {{- fail (printf "the policy could spend the API server's CEL budget: its exemptions can take %d steps for one update, and have %d; %d are for %s, so cut that down, by merging exemptions or using fewer and shorter patterns" $total (int .catalog.limits.policySteps) (get .steps $dearest) $dearest) }}
{{- end }}
{{- end }}

{{/* One exemption. It takes root and exemption. */}}
{{- define "stillpod.exemptions.one" -}}
{{- $catalog := .root.catalog }}
{{- $where := printf "the exemption %q" .exemption.reason }}
{{- $values := omit .exemption "subjects" }}
{{- range $key, $value := .exemption.subjects }}{{ $_ := set $values (print "subjects." $key) $value }}{{ end }}
{{- $clauses := dict }}
{{- range $key, $value := $values }}
  {{- $row := get $catalog.exemptionKeys $key }}
  {{- if not $row }}
    {{- fail (printf "%s has the key %s, which has no row in validation/policy/cel/keys; without it the exemption would be wider than it says" $where $key) }}
  {{- else if $row.clause }}
    {{- $test := $row.holds | default "" }}
    {{- if not $test }}{{ $test = include "stillpod.exemptions.listTest" (dict "root" $.root "key" $key "row" $row "list" $value "where" (print $key " of " $where)) }}{{ end }}
    {{- $_ := set $clauses $row.clause (append (get $clauses $row.clause | default list) $test) }}
  {{- end }}
{{- end }}
{{- $conditions := list }}
{{- range $clauses }}{{ $conditions = append $conditions (join " || " .) }}{{ end }}

{{- $guards := .exemption.guards | default list | uniq }}
{{- $lifts := dict "guards" (printf "dyn(%s)" (include "stillpod.cel.list" $guards)) }}
{{- $steps := $catalog.limits.stepsPerExemption }}
{{- with .exemption.match }}
  {{- $matchSteps := 0 }}
  {{- range $catalog.guards }}
    {{- if or (not $guards) (has .name $guards) }}
      {{- $matchSteps = max $matchSteps .matchSteps }}
      {{- $steps = add $steps $catalog.limits.stepsPerMatchedGuard }}
    {{- end }}
  {{- end }}
  {{- $_ := include "stillpod.cel.matcher" (dict "root" $.root "into" $lifts "list" . "steps" $matchSteps "where" (print "match of " $where)) }}
{{- end }}
{{- $_ := set .root.steps "the number of exemptions" (add $steps (get .root.steps "the number of exemptions")) }}
{{- include "stillpod.cel.fill" (list $catalog.pieces.exemption (dict "CONDITIONS" (include "stillpod.cel.join" (list " && " $conditions)) "LIFTS" (include "stillpod.cel.map" $lifts))) }}
{{- end }}

{{/* The test for a key whose value is a list. It takes root, key, row, list and where. */}}
{{- define "stillpod.exemptions.listTest" -}}
{{- $_ := include "stillpod.cel.partition" . }}
{{- $tests := list }}
{{- $passes := 0 }}
{{- with .names }}{{ $tests = list (include "stillpod.cel.fill" (list $.row.listed (dict "NAMES" (keys . | sortAlpha | include "stillpod.cel.list")))) }}{{ end }}
{{- $regex := .regex }}
{{- if .row.hasText }}
  {{- $others := list }}
  {{- range .patterns }}
    {{- if contains "\n" . }}{{/* No line has one. */}}
    {{- else if regexMatch `^\**[^*\\]+\**$` . }}
      {{- $text := print "\n" . "\n" | replace "\n*" "*" | replace "*\n" "*" | replace "*" "" }}
      {{- $tests = append $tests (include "stillpod.cel.fill" (list $.row.hasText (dict "TEXT" (include "stillpod.cel.quote" $text)))) }}
      {{- $passes = add1 $passes }}
    {{- else }}{{ $others = append $others . }}
    {{- end }}
  {{- end }}
  {{- $regex = and $others (printf "(?:\n(?:%s)\n)" (include "stillpod.cel.alternatives" $others)) | default "" }}
{{- end }}
{{- with $regex }}{{ $tests = append $tests (include "stillpod.cel.fill" (list $.row.matched (dict "REGEX" (include "stillpod.cel.quote" .)))) }}{{ end }}
{{- $used := get .root.usedKeys .key | default dict }}
{{- $_ = set .root.usedKeys .key (dict "names" (add $used.names (len .names)) "passes" (add $used.passes $passes (div (add (len $regex) 3) 4))) }}
{{- join " || " $tests | default "false" }}
{{- end }}

{{/* The caller's exemptions from some guards. It is empty text if there can be none. It takes root and guards. */}}
{{- define "stillpod.exemptions.callers" -}}
{{- $relevant := list }}
{{- range $exemption := .root.exemptions }}
  {{- $lifts := false }}
  {{- range $.guards }}{{ $lifts = or $lifts (not $exemption.guards) (has .name $exemption.guards) }}{{ end }}
  {{- if $lifts }}{{ $relevant = append $relevant .cel }}{{ end }}
{{- end }}
{{- if $relevant }}
  {{- $cel := include "stillpod.cel.fill" (list .root.catalog.pieces.callersExemptions (dict "EXEMPTIONS" (join ",\n" $relevant | nindent 2))) }}
  {{- range $key, $used := .root.usedKeys }}
    {{- with (get $.root.catalog.exemptionKeys $key).scope }}
      {{- $cel = include "stillpod.cel.fill" (list . (dict "NAME_COUNT" (print $used.names) "PASS_COUNT" (print $used.passes) "BODY" $cel)) }}
    {{- end }}
  {{- end }}
  {{- $cel }}
{{- end }}
{{- end }}
