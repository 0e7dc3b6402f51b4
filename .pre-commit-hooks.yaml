- id: taintline
  name: Scan Agent Skills with Taintline
  description: Looks for attacks in skills, plugins, agent settings and instructions. `args` are those of `taintline scan`.
  entry: taintline scan
  language: node
  # A skill is judged as a whole, and adding, changing or deleting any of its files can change the verdict.
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: 3.2.0
