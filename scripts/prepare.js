import { execSync } from 'node:child_process';
import { existsSync } from 'node:fs';

// npm builds a git URL in a fresh clone. With --global, as pre-commit uses, it leaves that clone without the build tools.
if (!existsSync('node_modules')) {
  execSync('npm ci --global=false --location=project --include=dev --ignore-scripts --no-audit', { stdio: 'inherit' });
}
execSync('npm run build', { stdio: 'inherit' });
