# Needs PostgreSQL, Redis, and a Secret called deskhand with the tokens, DESKHAND_DATABASE_URL and DESKHAND_REDIS_URL:
#   kubectl create secret generic deskhand --from-env-file=.env
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - deployment.yaml
  - service.yaml
  - disruption-budget.yaml
images:
  - name: deskhand
    newName: deskhand # where you pushed the image
    newTag: 0.1.0
configMapGenerator:
  - name: deskhand-files
    files:
      - deskhand.toml=settings.toml
