{{/* Names are fixed, since a cluster has one stillpod. */}}

{{/*
Helm drops a value that is set to null. This puts back the default of each that the templates
cannot do without, so every template starts with it. For the others, null means none.
*/}}
{{- define "stillpod.defaults" -}}
{{- range $key, $default := omit (.Files.Get "files/defaults.yaml" | fromYaml) "policy" "resources" "nodeSelector" }}
  {{- if kindIs "invalid" (index $.Values $key) }}{{ $_ := set $.Values $key $default }}
  {{- else if kindIs "map" $default }}
    {{- range $inner, $innerDefault := omit $default "labels" }}
      {{- if kindIs "invalid" (index $.Values $key $inner) }}{{ $_ := set (get $.Values $key) $inner $innerDefault }}{{ end }}
    {{- end }}
  {{- end }}
{{- end }}
{{- end }}

{{- define "stillpod.selectorLabels" }}app.kubernetes.io/name: stillpod{{ end }}

{{- define "stillpod.labels" -}}
{{ merge (include "stillpod.selectorLabels" . | fromYaml) .Values.extraLabels | toYaml }}
{{- end }}

{{/* The metadata of an object in the release's namespace. It takes root, name and any labels of its own. */}}
{{- define "stillpod.metadata" -}}
metadata:
  name: {{ .name }}
  namespace: {{ .root.Release.Namespace | quote }}
  labels: {{- merge (include "stillpod.selectorLabels" . | fromYaml) (.labels | default dict) .root.Values.extraLabels | toYaml | nindent 4 }}
{{- end }}

{{- define "stillpod.image" -}}
{{- with .Values.image }}{{ .repository }}{{ if .digest }}@{{ .digest }}{{ else }}:{{ .tag | default $.Chart.AppVersion }}{{ end }}{{ end }}
{{- end }}
