{{/* Compiles exemptions by the catalog's table of keys, and adds up what they can cost. */}}

{{/* Adds exemptions to the root, each with its CEL, and usedKeys, the totals of each key that takes a list. */}}
{{- define "stillpod.exemptions.prepare" -}}
{{- $_ := set (set . "usedKeys" dict) "steps" (dict "the number of exemptions" 0) }}
{{- $exemptions := list }}
{{- range .policy.exemptions }}
  {{- if not (has . $.builtin) }}
    {{- $exemptions = append $exemptions (include "stillpod.exemptions.one" (dict "root" $ "exemption" .) | fromJson) }}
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

{{/* One exemption as JSON, with its cel and its marks. It takes root and exemption. */}}
{{- define "stillpod.exemptions.one" -}}
{{- $catalog := .root.catalog }}
{{- $where := printf "the exemption %q" .exemption.reason }}
{{- $values := omit .exemption "subjects" }}
{{- range $key, $value := .exemption.subjects }}{{ $_ := set $values (print "subjects." $key) $value }}{{ end }}
{{- $clauses := dict }}
{{- $lifts := dict }}
{{- range $key, $value := $values }}
  {{- $row := get $catalog.exemptionKeys $key }}
  {{- if not $row }}
    {{- fail (printf "%s has the key %s, which has no row in validation/policy/cel/keys; without it the exemption would be wider than it says" $where $key) }}
  {{- else if $row.clause }}
    {{- with $row.mark }}{{ $_ := set $lifts . "dyn(true)" }}{{ end }}
    {{- $test := $row.holds | default "" }}
    {{- if not $test }}{{ $test = include "stillpod.exemptions.listTest" (dict "root" $.root "key" $key "row" $row "list" $value "where" (print $key " of " $where)) }}{{ end }}
    {{- $_ := set $clauses $row.clause (append (get $clauses $row.clause | default list) $test) }}
  {{- end }}
{{- end }}
{{- $conditions := list }}
{{- range $clauses }}{{ $conditions = append $conditions (join " || " .) }}{{ end }}

{{- $guards := .exemption.guards | default list | uniq }}
{{- $marks := keys $lifts }}
{{- $_ := set $lifts "guards" (printf "dyn(%s)" (include "stillpod.cel.list" $guards)) }}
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
{{- $_ = set .root.steps "the number of exemptions" (add $steps (get .root.steps "the number of exemptions")) }}
{{- $holes := dict "CONDITIONS" (include "stillpod.cel.join" (list " && " $conditions)) "LIFTS" (include "stillpod.cel.map" $lifts) }}
{{- toJson (dict "reason" .exemption.reason "guards" $guards "marks" $marks "cel" (include "stillpod.cel.fill" (list $catalog.pieces.exemption $holes))) }}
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

{{/*
Selects the exemptions from some guards. It takes a dict with root and guards, and adds exemptions;
exemptionList, their CEL; and byGrant, whether any of them needs a grant.
*/}}
{{- define "stillpod.exemptions.select" -}}
{{- $selected := list }}
{{- $cel := list }}
{{- $byGrant := false }}
{{- range $exemption := .root.exemptions }}
  {{- $lifts := false }}
  {{- range $.guards }}{{ $lifts = or $lifts (not $exemption.guards) (has .name $exemption.guards) }}{{ end }}
  {{- if $lifts }}
    {{- $selected = append $selected . }}
    {{- $cel = append $cel .cel }}
    {{- $byGrant = or $byGrant (has "granted" .marks) }}
  {{- end }}
{{- end }}
{{- $list := "[]" }}
{{- if $selected }}
  {{- $list = include "stillpod.cel.fill" (list .root.catalog.pieces.exemptionList (dict "EXEMPTIONS" (join ",\n" $cel | nindent 2))) }}
  {{- range $key, $used := .root.usedKeys }}
    {{- with (get $.root.catalog.exemptionKeys $key).scope }}
      {{- $list = include "stillpod.cel.fill" (list . (dict "NAME_COUNT" (print $used.names) "PASS_COUNT" (print $used.passes) "BODY" $list)) }}
    {{- end }}
  {{- end }}
{{- end }}
{{- $_ := set (set (set . "exemptions" $selected) "exemptionList" $list) "byGrant" $byGrant }}
{{- end }}

{{/* The policy less the exemptions that only the server honours, as JSON. It takes policy and catalog. */}}
{{- define "stillpod.exemptions.compiledOnly" -}}
{{- $compiled := list }}
{{- range $exemption := .policy.exemptions }}
  {{- $serverOnly := false }}
  {{- range $key, $row := $.catalog.exemptionKeys }}{{ $serverOnly = or $serverOnly (and $row.serverOnly (hasKey $exemption $key)) }}{{ end }}
  {{- if not $serverOnly }}{{ $compiled = append $compiled . }}
  {{- else if eq ($.mode | default "") "native" }}
    {{- fail (printf "the exemption %q has until, and native mode cannot end it, since the API server's CEL has no clock; use webhook mode, or subjects.granted and a RoleBinding that you delete" .reason) }}
  {{- end }}
{{- end }}
{{- toJson (set (omit .policy "exemptions") "exemptions" $compiled) }}
{{- end }}
