# For promtool test rules. The test puts the two queries in.
evaluation_interval: 1d
tests:
- name: what would be denied, by the manual's query and the dashboard's
  interval: 1d
  input_series:
  - series: 'stillpod_would_deny_total{pod_namespace="rolled", profile="protect", guard="labels", started="1"}'
    values: _x8 1 1 stale
  - series: 'stillpod_would_deny_total{pod_namespace="rolled", profile="protect", guard="labels", started="2"}'
    values: _x12 1
  - series: 'stillpod_would_deny_total{pod_namespace="mended", profile="protect", guard="labels", started="1"}'
    values: 9x12
  promql_expr_test:
  - {expr: 'MANUAL_QUERY', eval_time: 12d, exp_samples: [{labels: '{pod_namespace="rolled", guard="labels"}', value: 2}]}
  - {expr: 'DASHBOARD_QUERY', eval_time: 12d, exp_samples: [{labels: '{pod_namespace="rolled", profile="protect", guard="labels"}', value: 2}]}
