{{/*
Native mode. However many profiles there are, two policies serve them all: one denies, and one
warns and records. Each looks up the namespace's profile, once it knows that something has changed.
*/}}
{{- define "stillpod.native" -}}
{{- $_ := include "stillpod.native.presets" . }}
{{- range $name, $actions := dict "stillpod-enforce" (list "deny") "stillpod-report" (list "warn" "audit" "deny") }}
  {{- $policy := dict "root" $ "name" $name "actions" $actions }}
  {{- $_ = include "stillpod.native.prepare" $policy }}
  {{- if $policy.guards }}
    {{- $objects := include "stillpod.native.policy" $policy }}
    {{- $_ = include "stillpod.size" $objects }}
    {{- $objects }}
  {{- end }}
{{- end }}
{{- end }}

{{/* Adds the profiles and the guards that have one of the policy's actions, and what they freeze. */}}
{{- define "stillpod.native.prepare" -}}
{{- $profiles := list }}
{{- $used := dict }}
{{- $matchers := dict }}
{{- $frozen := dict }}
{{- range $profile := .root.profiles }}
  {{- $guards := list }}
  {{- range $.actions }}{{ $guards = concat $guards (get $profile .) }}{{ end }}
  {{- range $guards }}{{ $_ := set $used .name true }}{{ end }}
  {{- if $guards }}
    {{- $profiles = append $profiles $profile }}
    {{- range $kind, $keys := .frozen }}{{ if $keys }}{{ $_ := set $frozen $kind true }}{{ end }}{{ end }}
    {{- if .frozen }}{{ $_ := set $matchers .name (printf "[dyn(%s), dyn(%s)]" .labels .annotations) }}{{ end }}
  {{- end }}
{{- end }}
{{- $guards := list }}
{{- range .root.catalog.guards }}{{ if hasKey $used .name }}{{ $guards = append $guards . }}{{ end }}{{ end }}
{{- $_ := set (set . "profiles" $profiles) "guards" $guards }}
{{- $_ = set (set . "matchers" $matchers) "anyFreezes" (include "stillpod.guards.freezes" $frozen | fromJson) }}
{{- $_ = include "stillpod.exemptions.select" . }}
{{- end }}

{{- define "stillpod.native.policy" -}}
{{- $pieces := .root.catalog.pieces }}
{{- $denies := eq (first .actions) "deny" }}
{{- $verb := ternary "refuses" "warns of" $denies }}
{{- $check := ternary (ternary $pieces.nativeAllowsIfGranted $pieces.nativeAllows .byGrant) $pieces.nativeIsQuiet $denies }}
{{- $names := list }}
{{- $audits := false }}
{{- range .profiles }}
  {{- $names = append $names .name }}
  {{- $audits = or $audits .audit }}
{{- end }}
{{- /*
Records are made where a fault cannot refuse an update, and a policy of their own would be a third
for each update to match. They are variables, since an annotation's expression may have only 5 KiB.
*/}}
{{- $records := dict }}
{{- range $key, $piece := dict "exempt" $pieces.nativeExempt "granted" (and .byGrant $pieces.nativeGranted) "audit" (and $audits $pieces.nativeAudit) }}
  {{- if and $piece (not $denies) }}{{ $_ := set $records $key $piece }}{{ end }}
{{- end }}
{{- include "stillpod.header" (dict "root" .root "kind" "ValidatingAdmissionPolicy" "name" .name) }}
spec:
  failurePolicy: {{ ternary "Fail" "Ignore" $denies }}
  matchConstraints:
    resourceRules: {{- include "stillpod.rules" .guards | nindent 4 }}
    {{- include "stillpod.selector" (dict "root" .root "names" $names) | nindent 4 }}
  matchConditions:
  - name: guarded-fields-changed
    {{- $condition := ternary $pieces.nativeEnforces $pieces.nativeReports $denies }}
    expression: {{ include "stillpod.filled" (list $condition (dict "MAY_FIRE" (include "stillpod.guards.any" .)) .anyFreezes .root.breakGlass) }}
  variables:
  - name: profile
    expression: {{ include "stillpod.filled" (list $pieces.nativeProfile .root.labelHoles) }}
  - name: frozen
    expression: {{ include "stillpod.filled" (list $pieces.nativeFrozen (dict "BY_PROFILE" (include "stillpod.cel.map" .matchers))) }}
  - name: exemptions
    expression: {{ include "stillpod.filled" (list .exemptionList) }}
  {{- range .actions }}
  - name: {{ . }}
    expression: {{ include "stillpod.native.found" (dict "policy" $ "action" .) }}
  {{- end }}
  {{- range $key, $piece := $records }}
  - name: {{ $key }}Record
    expression: {{ include "stillpod.native.about" (dict "policy" $ "piece" $piece "action" "audit" "verb" "records") }}
  {{- end }}
  validations:
  - expression: {{ include "stillpod.native.about" (dict "policy" . "piece" $check "action" (first .actions) "verb" $verb) }}
    reason: Forbidden
    message: {{ printf "stillpod %s this change; make it in the pod's workload, or recreate the pod.%s" $verb .root.help | include "stillpod.cel.quote" }}
    messageExpression: {{ include "stillpod.native.about" (dict "policy" . "piece" $pieces.nativeMessage "action" (first .actions) "verb" $verb) }}
  {{- with $records }}
  auditAnnotations:
  {{- range $key, $piece := . }}
  - {key: {{ $key }}, valueExpression: variables.{{ $key }}Record}
  {{- end }}
  {{- end }}
{{- include "stillpod.header" (dict "root" .root "kind" "ValidatingAdmissionPolicyBinding" "name" .name) }}
spec:
  policyName: {{ .name }}
  validationActions: {{ ternary "[Deny]" "[Warn, Audit]" $denies }}
{{- end }}

{{/* The variable for one action. It takes policy and action. */}}
{{- define "stillpod.native.found" -}}
{{- $pieces := .policy.root.catalog.pieces }}
{{- $checking := list }}
{{- $where := dict }}
{{- range $profile := .policy.profiles }}
  {{- if .checksUnscheduled }}{{ $checking = append $checking .name }}{{ end }}
  {{- range get . $.action }}{{ $_ := set $where .name (append (get $where .name | default list) $profile.name) }}{{ end }}
{{- end }}
{{- $guards := list }}
{{- $runs := dict }}
{{- range $guard := .policy.guards }}
  {{- with get $where .name }}
    {{- $guards = append $guards $guard }}
    {{- $_ := set $runs $guard.name (include "stillpod.cel.fill" (list $pieces.nativeProfileIn (dict "PROFILES" (include "stillpod.cel.list" .)))) }}
  {{- end }}
{{- end }}
{{- include "stillpod.filled" (list $pieces.nativeFound
  (dict
    "CHECKING_UNSCHEDULED" (include "stillpod.cel.list" $checking)
    "FOUND" (include "stillpod.guards.found" (dict "root" .policy.root "guards" $guards "runs" $runs)))
  (dict
    "FROZEN_LABELS" $pieces.nativeFrozenLabels "FROZEN_ANNOTATIONS" $pieces.nativeFrozenAnnotations
    "FREEZES_LABELS" $pieces.nativeFreezesLabels "FREEZES_ANNOTATIONS" $pieces.nativeFreezesAnnotations)) }}
{{- end }}

{{/* A piece that judges or words one action's findings, filled. It takes policy, piece, action and verb. */}}
{{- define "stillpod.native.about" -}}
{{- $root := .policy.root }}
{{- $pieces := $root.catalog.pieces }}
{{- $names := list }}
{{- $remedies := dict }}
{{- $subjects := include "stillpod.cel.quote" "" }}
{{- range .policy.guards }}
  {{- $names = append $names .name }}
  {{- $_ := set $remedies .name (and (eq $.action "deny") .deniedRemedy | default .remedy | include "stillpod.cel.quote") }}
  {{- $holes := dict "GUARD" (include "stillpod.cel.quote" .name) "SUBJECT" .subject "OTHERWISE" (print "\n" $subjects) }}
  {{- $subjects = include "stillpod.cel.fill" (list $pieces.nativeSubject $holes) }}
{{- end }}
{{- /* Reasons are cut short so that all of them fit, and an annotation holds several. */}}
{{- $reasons := list }}
{{- $start := printf "(?s)^.{0,%d}" (min 200 (div 20000 (add1 (len .policy.exemptions)))) }}
{{- if contains "<REASONS>" .piece }}{{ range .policy.exemptions }}{{ $reasons = append $reasons (regexFind $start .reason) }}{{ end }}{{ end }}
{{- include "stillpod.filled" (list .piece
  (dict "LEFT" (ternary $pieces.nativeLeftOutright $pieces.nativeLeftUnlessExempt (empty .policy.exemptions)))
  (dict
    "VARIABLE" (print "variables." .action) "VERB" (include "stillpod.cel.quote" .verb) "HELP" (include "stillpod.cel.quote" $root.help)
    "GUARDS" (include "stillpod.cel.list" $names) "SUBJECTS" $subjects "REMEDIES" (include "stillpod.cel.map" $remedies)
    "REASONS" (include "stillpod.cel.list" $reasons) "BREAK_GLASS_REASON" (include "stillpod.cel.quote" $root.catalog.exemptions.breakGlass.reason))
  $root.presets $root.breakGlass) }}
{{- end }}

{{/* Adds presets to the root: the holes by which a message names one that fits the caller. */}}
{{- define "stillpod.native.presets" -}}
{{- $all := dict "catalog" .catalog "usedKeys" dict "steps" dict }}
{{- $exemptions := list }}
{{- $advice := list }}
{{- range $name, $preset := .catalog.presets }}
  {{- range $preset }}
    {{- $exemptions = append $exemptions (include "stillpod.exemptions.one" (dict "root" $all "exemption" .) | fromJson) }}
    {{- $advice = append $advice (printf (ternary $.catalog.advice.ownToken $.catalog.advice.account (empty .subjects.serviceAccounts)) $name) }}
  {{- end }}
{{- end }}
{{- $selection := dict "root" (set $all "exemptions" $exemptions) "guards" .catalog.guards }}
{{- $_ := include "stillpod.exemptions.select" $selection }}
{{- $_ = set . "presets" (dict "PRESETS" $selection.exemptionList "PRESET_ADVICE" (include "stillpod.cel.list" $advice)) }}
{{- end }}
