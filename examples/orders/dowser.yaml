tables: template.yaml
