name: Taintline
description: Scans skills, agent settings and instructions with the base commit's policy, lock and baseline, and uploads the findings as SARIF.
branding: { icon: shield, color: red }

inputs:
  paths:
    description: What to scan, one path a line, from the top of the repository.
    default: .
  fail-on-severity:
    description: info, low, medium, high, critical or never. The default is the policy's, or high.
  policy:
    description: The policy file. The default is taintline.yaml, if the base commit has one.
  lock:
    description: The lock file. The default is taintline.lock, if the base commit has one.
  baseline:
    description: The baseline file. The default is the one that the policy names.
  base:
    description: The branch or commit whose settings count. The default is the pull request's base, or the default branch.
  working-directory:
    description: Where the repository is checked out.
    default: .
  upload-sarif:
    description: 'Whether to upload to code scanning, which needs `security-events: write`.'
    default: 'true'

outputs:
  outcome:
    description: clean, flagged or incomplete. It is empty if the scan could not start.
    value: ${{ steps.scan.outputs.outcome }}
  sarif-file:
    description: The path of the SARIF report.
    value: ${{ steps.scan.outputs.sarif-file }}
  settings-changed:
    description: true if the policy, lock or baseline differs from the base commit's.
    value: ${{ steps.scan.outputs.settings-changed }}

runs:
  using: composite
  steps:
    # In the action's own folder, where the scanned repository's .npmrc and node_modules do not count.
    - name: Build Taintline
      shell: bash
      working-directory: ${{ github.action_path }}
      run: |
        npm ci --include=dev --ignore-scripts --no-audit --no-fund --loglevel=error
        npm run build -- --no-dts

    - name: Scan
      id: scan
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_FAIL_ON_SEVERITY: ${{ inputs.fail-on-severity }}
        INPUT_POLICY: ${{ inputs.policy }}
        INPUT_LOCK: ${{ inputs.lock }}
        INPUT_BASELINE: ${{ inputs.baseline }}
        INPUT_BASE: ${{ inputs.base }}
      run: node "$GITHUB_ACTION_PATH/dist/action.js"

    - name: Upload the findings
      if: ${{ !cancelled() && inputs.upload-sarif == 'true' && steps.scan.outputs.sarif-file != '' }}
      uses: github/codeql-action/upload-sarif@v4
      with:
        sarif_file: ${{ steps.scan.outputs.sarif-file }}
        checkout_path: ${{ github.workspace }}/${{ inputs.working-directory }}
        category: taintline
