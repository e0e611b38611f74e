# The API server trusts the CA, so renewing the serving certificate never changes the caBundle.
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  name: stillpod-bootstrap
  namespace: stillpod
spec:
  selfSigned: {}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: stillpod-ca
  namespace: stillpod
spec:
  isCA: true
  commonName: stillpod CA
  secretName: stillpod-ca
  duration: 87600h # ten years
  renewBefore: 8760h
  privateKey:
    algorithm: ECDSA
    rotationPolicy: Never # A renewed CA still vouches for the serving certificate.
  issuerRef:
    name: stillpod-bootstrap
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  name: stillpod-ca
  namespace: stillpod
spec:
  ca:
    secretName: stillpod-ca
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: stillpod-tls
  namespace: stillpod
spec:
  secretName: stillpod-tls
  dnsNames:
  - stillpod.stillpod.svc
  duration: 2160h # 90 days
  renewBefore: 720h
  usages: [digital signature, server auth]
  privateKey:
    algorithm: ECDSA
    rotationPolicy: Always
  issuerRef:
    name: stillpod-ca
