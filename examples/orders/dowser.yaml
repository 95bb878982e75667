tables: template.yaml
isolate-access-keys: true
