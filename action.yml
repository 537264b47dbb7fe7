name: Moorline
description: Fails a change that breaks a claim or a document's reference, and lists what it does to the memory.

inputs:
  impact:
    description: Fail only for claims of at least this impact (low, medium or high). By default, for any that breaks.
    default: ""
  docs:
    description: Also run `moorline docs check`.
    default: "true"
  export:
    description: A committed export, which is imported unless the memory is shared in .claims/.
    default: claims.jsonl
  base:
    description: The revision to compare with. By default, what the pull request or the push would change.
    default: ""

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.12"
        update-environment: false

    - name: Install Moorline
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        "$PYTHON" -m venv "$RUNNER_TEMP/moorline"
        "$RUNNER_TEMP/moorline/bin/pip" install --quiet --constraint "$GITHUB_ACTION_PATH/constraints.txt" "$GITHUB_ACTION_PATH"

    - id: base
      name: Find the base
      shell: bash
      env:
        BASE: ${{ inputs.base }}
        PULL_HEAD: ${{ github.event.pull_request.head.sha }}
        BEFORE: ${{ github.event.merge_group.base_sha || github.event.before }}
      run: |
        commit_of() { git rev-parse --quiet --verify --end-of-options "$1^{commit}"; }

        # Moves and diffs need the commits at which the claims were verified.
        if [ "$(git rev-parse --is-shallow-repository)" = true ] && ! git fetch --quiet --no-tags --unshallow origin "$(git rev-parse HEAD)"; then
          echo "::error::The history could not be fetched. Give actions/checkout fetch-depth: 0."
          exit 1
        fi

        if [ -n "$BASE" ]; then
          base=$(commit_of "$BASE") || { echo "::error::The base is no revision of this checkout."; exit 1; }
        elif [ -z "$PULL_HEAD" ]; then
          # A branch's first push, and a run on a schedule, have nothing before them.
          base=$(commit_of "$BEFORE" || commit_of HEAD^1 || commit_of HEAD)
        elif [ "$(commit_of HEAD^2)" = "$PULL_HEAD" ]; then
          # The event's base.sha can be older than the commit on which GitHub built this merge.
          base=$(commit_of HEAD^1)
        else
          target=refs/remotes/origin/$GITHUB_BASE_REF
          commit_of "$target" >/dev/null || git fetch --quiet --no-tags origin "refs/heads/$GITHUB_BASE_REF:$target"
          base=$(git merge-base "$target" HEAD)
        fi

        # Moorline fetches nothing, so this brings a partial clone the earlier side of what changed.
        git diff --stat "$base" HEAD >/dev/null
        echo "commit=$base" >>"$GITHUB_OUTPUT"

    - name: Check the claims
      shell: bash
      env:
        MOORLINE_EMBEDDER: none
        BASE: ${{ steps.base.outputs.commit }}
        EXPORT: ${{ inputs.export }}
        IMPACT: ${{ inputs.impact }}
      run: |
        moorline=$RUNNER_TEMP/moorline/bin/moorline
        if [ ! -d .claims ] && [ -f "$EXPORT" ]; then "$moorline" graph import -- "$EXPORT"; fi
        audit=("$moorline" graph audit --base "$BASE" ${IMPACT:+--impact "$IMPACT"})
        # GitHub keeps ten annotations a step, so the summary is the whole list. Exit code 1 is a finding.
        "${audit[@]}" --format markdown >>"$GITHUB_STEP_SUMMARY" || [ $? = 1 ]
        "${audit[@]}" --format github

    - name: Check the documents
      if: ${{ !cancelled() && steps.base.outputs.commit && inputs.docs == 'true' }}
      shell: bash
      env:
        BASE: ${{ steps.base.outputs.commit }}
      run: |
        "$RUNNER_TEMP/moorline/bin/moorline" docs check --base "$BASE" --format github
