# For the HTTP transport, feeds and SCIM: route /slack/events, /teams/messages, /calendar/ and /scim/ here from an Ingress with TLS.
apiVersion: v1
kind: Service
metadata:
  name: deskhand
spec:
  selector: { app.kubernetes.io/name: deskhand }
  ports:
    - { name: http, port: 80, targetPort: http }
