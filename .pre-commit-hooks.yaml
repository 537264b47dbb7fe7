- id: moorline-audit
  name: Moorline claims broken by this commit
  description: Fails if a claim that was fresh at HEAD is stale in the files being committed.
  entry: moorline graph audit --base HEAD --tracked
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-commit]
  minimum_pre_commit_version: "3.2.0"
- id: moorline-docs
  name: Documents broken by this commit
  description: Fails if this commit leaves a dead reference in an instruction file, a README or docs/.
  entry: moorline docs check --base HEAD
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-commit]
  minimum_pre_commit_version: "3.2.0"
