{{/*
stillpod.effective lays the value policy over the built-in one, and prints the result as JSON: what
"stillpod policy" prints. values.schema.json has checked the keys and values, so what is left to
refuse is what refers to something else. It takes source and catalog.
*/}}
{{- define "stillpod.effective" -}}
{{- $custom := .source.profiles | default dict }}
{{- $names := concat (keys .catalog.builtin.profiles) (keys $custom) | uniq | sortAlpha }}
{{- if or (hasKey $custom "true") (hasKey $custom "false") }}
  {{- fail "policy.profiles: Helm reads a bare yes, no, on, off, y or n as a boolean; put the profile's name in quotes" }}
{{- end }}
{{- $profiles := dict }}
{{- range $names }}
  {{- $_ := include "stillpod.resolve" (dict "name" . "waiting" list "names" $names "custom" $custom "catalog" $.catalog "into" $profiles) }}
{{- end }}

{{- $default := include "stillpod.orOff" .source.defaultProfile | default "advise" }}
{{- if not (has $default (append $names "off")) }}
  {{- fail (printf "policy.defaultProfile: unknown profile %q; choose from %s, or off" $default (join ", " $names)) }}
{{- end }}

{{- /* An exemption that an earlier preset has is not repeated. */}}
{{- $builtin := include "stillpod.builtinExemptions" (dict "policy" .source "catalog" .catalog) | fromJson }}
{{- $exemptions := list $builtin.controlPlane $builtin.breakGlass }}
{{- $groups := list }}
{{- range .source.presets }}{{ $groups = append $groups (include "stillpod.preset" (dict "use" . "catalog" $.catalog) | fromJsonArray) }}{{ end }}
{{- range append $groups (include "stillpod.tidy" .source.exemptions | fromJsonArray) }}
  {{- $earlier := $exemptions }}
  {{- range . }}{{ if not (has . $earlier) }}{{ $exemptions = append $exemptions . }}{{ end }}{{ end }}
{{- end }}

{{- $effective := dict "apiVersion" .catalog.builtin.apiVersion "kind" .catalog.builtin.kind "defaultProfile" $default "profiles" $profiles "exemptions" $exemptions }}
{{- with .source.excludedNamespaces }}{{ $_ := set $effective "excludedNamespaces" (uniq . | sortAlpha) }}{{ end }}
{{- with .source.lockLabel }}{{ $_ := set $effective "lockLabel" true }}{{ end }}
{{- with .source.breakGlassGroups }}{{ $_ := set $effective "breakGlassGroups" . }}{{ end }}
{{- with .source.help | default "" | trim }}{{ $_ := set $effective "help" . }}{{ end }}
{{- toJson $effective }}
{{- end }}

{{/* Helm reads a bare off as false. */}}
{{- define "stillpod.orOff" }}{{ if kindIs "bool" . }}off{{ else }}{{ . | default "" }}{{ end }}{{ end }}

{{/* Adds one profile to .into, laid over the one that it extends. */}}
{{- define "stillpod.resolve" -}}
{{- if not (hasKey .into .name) }}
  {{- if has .name .waiting }}
    {{- fail (printf "policy.profiles.%s.extends: cycle %s -> %s; one of them must extend a profile outside it" .name (join " -> " .waiting) .name) }}
  {{- end }}
  {{- $own := get .custom .name | default dict }}
  {{- $base := get .catalog.builtin.profiles .name }}
  {{- if or $own.extends (not $base) }}
    {{- $parent := $own.extends | default "advise" }}
    {{- if not (has $parent .names) }}
      {{- fail (printf "policy.profiles.%s.extends: unknown profile %q; choose from %s" .name $parent (join ", " .names)) }}
    {{- end }}
    {{- $_ := include "stillpod.resolve" (dict "name" $parent "waiting" (append .waiting .name) "names" .names "custom" .custom "catalog" .catalog "into" .into) }}
    {{- $base = get .into $parent }}
  {{- end }}
  {{- $guards := dict }}
  {{- range .catalog.guards }}
    {{- $action := include "stillpod.orOff" (get ($own.guards | default dict) .name) }}
    {{- $_ := set $guards .name (coalesce $action (get ($base.guards | default dict) .name) "off") }}
  {{- end }}
  {{- $frozen := dict "labels" list "annotations" list }}
  {{- range list $base.frozen $own.frozen }}
    {{- range $kind, $keys := . }}{{ $_ := set $frozen $kind ($keys | default list) }}{{ end }}
  {{- end }}
  {{- $rules := include "stillpod.orOff" $own.rules | default $base.rules }}
  {{- $_ := set .into .name (dict "rules" $rules "unscheduled" ($own.unscheduled | default $base.unscheduled) "guards" $guards "frozen" $frozen) }}
{{- end }}
{{- end }}

{{/* A preset's exemptions, for the accounts that this use of it names. */}}
{{- define "stillpod.preset" -}}
{{- $use := ternary (dict "name" .use) .use (kindIs "string" .use) }}
{{- $exemptions := get .catalog.presets $use.name | deepCopy }}
{{- range $exemptions }}
  {{- if $use.serviceAccounts }}
    {{- $_ := set .subjects "serviceAccounts" $use.serviceAccounts }}
  {{- else if $use.namespace }}
    {{- $moved := list }}
    {{- range .subjects.serviceAccounts }}{{ $moved = append $moved (print $use.namespace "/" (base .)) }}{{ end }}
    {{- if not $moved }}
      {{- fail (printf "policy.presets: preset %s names no service account to move; to narrow it, give serviceAccounts" $use.name) }}
    {{- end }}
    {{- $_ := set .subjects "serviceAccounts" $moved }}
  {{- end }}
{{- end }}
{{- toJson $exemptions }}
{{- end }}

{{/* Exemptions without what means nothing: space around a reason, and subjects that are false. */}}
{{- define "stillpod.tidy" -}}
{{- $exemptions := . | default list | deepCopy }}
{{- range $i, $exemption := $exemptions }}
  {{- $_ := set . "reason" (trim .reason) }}
  {{- range $key, $value := .subjects }}{{ if not $value }}{{ $_ = unset $exemption.subjects $key }}{{ end }}{{ end }}
  {{- if not (omit .subjects "ownNamespace") }}
    {{- fail (printf "policy.exemptions[%d]: needs subjects; choose from users, groups, serviceAccounts, self, ownNode, granted" $i) }}
  {{- end }}
  {{- with .until }}
    {{- if $exemption.subjects.granted }}
      {{- fail (printf "policy.exemptions[%d]: has both granted and until; the API server checks a grant and has no clock, so end a grant by deleting its RoleBinding" $i) }}
    {{- else if (toDate (ternary "2006-01-02" "2006-01-02T15:04:05Z07:00" (eq (len .) 10)) (upper .)).IsZero }}
      {{- fail (printf "policy.exemptions[%d].until: must be a time such as 2027-01-08T17:00:00Z, or a date such as 2027-01-08" $i) }}
    {{- end }}
  {{- end }}
{{- end }}
{{- toJson $exemptions }}
{{- end }}
