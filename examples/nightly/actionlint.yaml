# The runners' labels in retune.yml, for actionlint. It belongs in .github/.
self-hosted-runner:
  labels: [h100, a100]
