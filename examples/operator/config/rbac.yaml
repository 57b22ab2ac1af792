apiVersion: v1
kind: Namespace
metadata:
  name: trueup-system
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: trueup-operator
  namespace: trueup-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: trueup-operator
rules:
  - apiGroups: [trueup.example.com]
    resources: [loadbalancedservices]
    verbs: [get, list, watch, update] # update is for the finalizer
  - apiGroups: [trueup.example.com]
    resources: [loadbalancedservices/status]
    verbs: [patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: trueup-operator
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: trueup-operator}
subjects:
  - {kind: ServiceAccount, name: trueup-operator, namespace: trueup-system}
---
# For -lease-namespace trueup-system.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: trueup-operator-election
  namespace: trueup-system
rules:
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [get, create, update]
  - apiGroups: [""]
    resources: [events]
    verbs: [create, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: trueup-operator-election
  namespace: trueup-system
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: trueup-operator-election}
subjects:
  - {kind: ServiceAccount, name: trueup-operator, namespace: trueup-system}
