apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: deskhand
spec:
  maxUnavailable: 1
  selector:
    matchLabels: { app.kubernetes.io/name: deskhand }
