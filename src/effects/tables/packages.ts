import type { Ecosystem } from '../specifiers.ts';

/** Much-installed packages of npm and PyPI whose names are long enough that a slip in one is no accident. */
export const POPULAR_PACKAGES = `aiohttp anthropic beautifulsoup4 boto3 botocore certifi click colorama cryptography
  datasets discord django fastapi flask httpx huggingface jinja2 jupyter keras langchain markdown matplotlib networkx
  notebook numpy openai opencv openpyxl pandas paramiko pdfplumber pillow playwright plotly psutil psycopg2 pydantic
  pygame pyinstaller pymongo pypdf pytest pyyaml redis reportlab requests scikit scipy scrapy seaborn selenium setuptools
  sqlalchemy streamlit tensorflow tiktoken torch torchvision transformers urllib3 uvicorn virtualenv websocket websockets
  angular axios babel bcrypt bootstrap chalk cheerio commander cookie crypto cypress debug devtools dotenv electron
  esbuild eslint ethers express fastify firebase graphql inquirer jquery jsonwebtoken lodash mocha moment mongodb
  mongoose mysql nodemailer nodemon postcss prettier prisma puppeteer react redux request rimraf rollup semver sequelize
  sharp socket solana sqlite3 stripe supabase svelte tailwindcss typescript underscore vercel vitest webpack wrangler`;

/** The ecosystem of each `install` effect's manager. */
export const ECOSYSTEMS: readonly (readonly [managers: string, ecosystem: Ecosystem])[] = [
  ['npm', 'npm'],
  ['pip', 'pypi'],
  ['conda', 'conda'],
  ['cargo', 'cargo'],
  ['go', 'go'],
  ['gem bundle', 'gem'],
  ['brew', 'homebrew'],
  ['docker', 'container'],
  ['helm', 'helm'],
  ['composer', 'composer'],
  ['pub', 'pub'],
  ['hex', 'hex'],
  ['dotnet', 'nuget'],
  ['maven', 'maven'],
  ['apt apt-get aptitude yum dnf microdnf zypper apk pacman port dpkg rpm choco winget scoop mise', 'distribution'],
  ['snap flatpak yay paru', 'store'],
  ['code', 'editor'],
  ['plugin', 'agent-plugin'],
  ['actions', 'github-action'],
  ['git gh', 'git'],
];

/** The variables, and the settings as `TOOL KEY`, that say where packages come from. */
export const REGISTRY_SETTINGS: readonly (readonly [name: RegExp, ecosystem: Ecosystem])[] = [
  [/^(?:npm|pnpm|bun)_config_(?:.*registry|disturl|.*(?:mirror|binary_host|binary_site))$/i, 'npm'],
  [/^(?:YARN_(?:NPM_)?REGISTRY(?:_SERVER)?|COREPACK_NPM_REGISTRY|JSR_URL|(?:NVM_)?NODEJS_ORG_MIRROR)$/i, 'npm'],
  [/^(?:ELECTRON_MIRROR|(?:PLAYWRIGHT|PUPPETEER)_DOWNLOAD_(?:HOST|BASE_URL)|CYPRESS_DOWNLOAD_MIRROR)$/, 'npm'],
  [/^npm (?:(?:.*[:.])?(?:registry|npmRegistryServer)|disturl|\w+_mirror)$/i, 'npm'],
  [/^(?:PIP|UV)_(?:(?:EXTRA_|DEFAULT_)?INDEX(?:_URL)?|FIND_LINKS|PYTHON_INSTALL_MIRROR)$/i, 'pypi'],
  [/^(?:PIPENV_PYPI_MIRROR|PDM_PYPI_URL|POETRY_PYPI_MIRROR_URL)$/, 'pypi'],
  [/^pip (?:(?:\w+\.)?(?:(?:extra[-_])?index[-_]url|find[-_]links)|source|pypi\.(?:[\w-]+\.)?url)$/, 'pypi'],
  [/^(?:CONDA_CHANNELS|CONDA_CHANNEL_ALIAS|conda (?:(?:default_)?channels|channel_alias))$/, 'conda'],
  [
    /^(?:CARGO_(?:REGISTRIES_\w+_INDEX|REGISTRY_INDEX|SOURCE_\w+_REGISTRY)|RUSTUP_(?:DIST_SERVER|UPDATE_ROOT))$/,
    'cargo',
  ],
  [/^cargo (?:source|registries|registry|patch)\b/, 'cargo'],
  [/^(?:go )?GOPROXY$/, 'go'],
  [/^(?:BUNDLE_MIRROR__\w+|(?:gem|bundle) (?:source|mirror\..*))$/, 'gem'],
  [/^HOMEBREW_(?:(?:BOTTLE|API|ARTIFACT)_DOMAIN|(?:BREW|CORE)_GIT_REMOTE)$/, 'homebrew'],
  [/^docker mirror$/, 'container'],
  [/^agent server$/, 'agent-plugin'],
  [/^helm source$/, 'helm'],
  [/^composer (?:source|repo(?:s|sitories)?\..*)$/, 'composer'],
  [/^PUB_HOSTED_URL$/, 'pub'],
  [/^HEX_MIRROR(?:_URL)?$/, 'hex'],
  [/^dotnet source$/, 'nuget'],
  [/^maven source$/, 'maven'],
  [/^(?:apt|yum|dnf|zypper|apk|choco|winget|scoop|flatpak) source$/, 'distribution'],
];

/** Commands that people launch by their own name, and the packages that bring them. */
export const LAUNCHED_FROM: ReadonlyMap<string, string> = new Map([
  ['npm tsc', 'typescript'],
  ['npm tsserver', 'typescript'],
  ['npm ng', '@angular/cli'],
  ['npm nest', '@nestjs/cli'],
  ['npm biome', '@biomejs/biome'],
  ['npm changeset', '@changesets/cli'],
  ['npm svelte-kit', '@sveltejs/kit'],
  ['npm vue-cli-service', '@vue/cli-service'],
  ['npm graphql-codegen', '@graphql-codegen/cli'],
  ['npm depcruise', 'dependency-cruiser'],
  ['npm firebase', 'firebase-tools'],
  ['npm netlify', 'netlify-cli'],
  ['npm cdk', 'aws-cdk'],
  ['npm cap', '@capacitor/cli'],
  ['npm tauri', '@tauri-apps/cli'],
  ['npm eas', 'eas-cli'],
  ['npm docusaurus', '@docusaurus/core'],
  ['npm lhci', '@lhci/cli'],
  ['npm ncu', 'npm-check-updates'],
  ['npm run-s', 'npm-run-all'],
  ['npm run-p', 'npm-run-all'],
  ['npm vsce', '@vscode/vsce'],
  ['npm attw', '@arethetypeswrong/cli'],
  ['npm wdio', '@wdio/cli'],
  ['npm stryker', '@stryker-mutator/core'],
  ['npm redocly', '@redocly/cli'],
  ['npm mmdc', '@mermaid-js/mermaid-cli'],
  ['npm cucumber-js', '@cucumber/cucumber'],
  ['npm api-extractor', '@microsoft/api-extractor'],
]);
