apiVersion: v2
name: fathom
description: Runs one TLA+ check as a batch job, or a standing cluster that takes jobs.
type: application
version: 0.2.0
appVersion: 0.2.0
# The workers' Job needs successPolicy.
kubeVersion: ">=1.31.0-0"
