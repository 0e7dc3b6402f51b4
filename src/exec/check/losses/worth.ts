import { oneOf } from '../../../text/word-list.ts';

/** Build output, caches and dependencies, whether or not git is told to ignore them. */
const isOutput =
  oneOf(`node_modules bower_components jspm_packages .pnpm-store .npm .yarn-cache dist build target coverage
  .nyc_output .next .nuxt .output .svelte-kit .astro .docusaurus .angular .expo .turbo .nx .vite .parcel-cache .cache .swc
  .eslintcache .stylelintcache .sass-cache storybook-static playwright-report test-results __pycache__ .pytest_cache
  .mypy_cache .ruff_cache .hypothesis .tox .nox .venv venv .eggs htmlcov .coverage .ipynb_checkpoints site-packages .gradle
  _build _site .build DerivedData Pods .dart_tool .stack-work dist-newstyle zig-out zig-cache .zig-cache CMakeFiles
  CMakeCache.txt .terraform .terragrunt-cache .serverless .aws-sam cdk.out .DS_Store Thumbs.db nohup.out a.out`);
export const isLockFile = oneOf(`package-lock.json yarn.lock pnpm-lock.yaml bun.lock bun.lockb Cargo.lock poetry.lock
  uv.lock composer.lock Gemfile.lock go.sum`);
const OUTPUT =
  /\.(?:py[co]|o|obj|a|so|dylib|dll|exe|class|log|tmp|temp|swp|orig|rej|pid|tsbuildinfo|egg-info|whl|gcda|gcno|prof|aux|cache)$|~$|^(?:cmake-build|bazel|build|dist)[-_]|^coverage\.(?:out|xml|txt)$/;

/** These are output in most projects and source in some, so they count as output only where git ignores them. */
const isOftenOutput =
  oneOf(`out output bin obj lib libs esm cjs vendor deps pkg gen generated tmp temp .tmp cache caches log logs
  public static site env .bundle .yarn .vercel .netlify .wrangler .idea .vs reports release debug Release Debug artifacts`);
const OFTEN_OUTPUT =
  /\.(?:[cm]?js|map|d\.ts|css|html|jar|war|wasm|tgz|test|out|lock|bak|pb\.go)$|^out[-_]|[._-](?:gen|generated|cache)\b/;

/** Of those, the ones that are output even where there is no repository to say so. */
export const isScratchFolder = oneOf('out output obj tmp temp .tmp cache log logs');

export function isDatabaseFile(name: string): boolean {
  return /\.(?:db|sqlite3?|duckdb|mdb|accdb|rdb|aof|tfstate)$/i.test(name);
}

/** Whether a tool makes a file or folder of this name again. */
export function isRebuilt(name: string, ignored: boolean): boolean {
  return (
    isOutput(name) ||
    isLockFile(name) ||
    OUTPUT.test(name) ||
    (ignored && (isOftenOutput(name) || OFTEN_OUTPUT.test(name)))
  );
}
