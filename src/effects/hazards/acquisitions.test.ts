import fc from 'fast-check';
import { expect, test } from 'vitest';
import { analyse, sourceOf } from '../analyse.ts';
import { isWellKnown } from '../known.ts';
import { ECOSYSTEMS } from '../tables/packages.ts';
import { shown } from '../values.ts';
import { acquisitions } from './acquisitions.ts';

async function acquired(line, files = {}) {
  const surroundings = { open: (path) => files[path.replace('/p/', '')] };
  const { effects } = await analyse([sourceOf(line)], { directory: '/p', surroundings });
  return effects.flatMap(acquisitions);
}

const spelt = (all) =>
  [...new Set(all.map((one) => `${one.ecosystem} ${shown(one.name ?? one.address)}${one.launched ? '!' : ''}`))].join(
    ', ',
  );

test.each([
  ['npm i -D a@^1 @s/b@next --tag beta -w web', 'npm a, npm @s/b'],
  ['npm install react@npm:a@1 lodash@o/r#main', 'npm a, npm https://github.com/o/r'],
  [
    'npm i git+ssh://git@git.example.com:o/r.git git@github.com:o/s.git',
    'npm https://git.example.com/o/r, npm https://github.com/o/s',
  ],
  ['npm i ./a ../b.tgz c.tgz d@file:../d e@workspace:* f@~1.2', 'npm f'],
  ['npm i a --registry=https://u:p@r.invalid/npm/', 'npm a, npm https://r.invalid/npm'],
  ['npm ci --@s:registry=https://r.invalid', 'npm https://r.invalid'],
  ['pnpm --filter web add -w a', 'npm a'],
  ['yarn workspace web add a; yarn global add b; bun add -d c', 'npm a, npm b, npm c'],
  ['npx -y a@1 --registry x -p y', 'npm a!'],
  ['npx -p a -p b c; npm exec --package=d -- e; pnpm dlx f; bun x g', 'npm a!, npm b!, npm d!, npm f!, npm g!'],
  ['npx tsc; npx --no-install a; pnpm exec b', 'npm typescript!'],
  [
    'npm create a@latest; npm init @s; yarn create @s/b; npm init -y',
    'npm create-a!, npm @s/create!, npm @s/create-b!',
  ],
  ['deno add jsr:@s/a npm:b@1; deno run -A npm:c/cli', 'jsr @s/a, npm b, npm c!'],
  ['npm pkg set dependencies.a=^1', 'npm a'],
  ['npm run install a; npm view b; npm uninstall c; yarn why d; npm test', ''],
  [
    'npm config set registry=https://a.invalid; yarn config set npmRegistryServer https://b.invalid',
    'npm https://a.invalid, npm https://b.invalid',
  ],
  ['npm_config_registry=https://r.invalid npm ci', 'npm https://r.invalid'],
  ['python3 -m pip install -U "A_b[x,y]>=1" c.d==2 --no-binary :all: -e .[dev] dist/x.whl', 'pypi a-b, pypi c-d'],
  [
    'pip install "a @ git+https://g.invalid/a.git@v1#egg=a" -e git+https://g.invalid/b',
    'pypi https://g.invalid/a, pypi https://g.invalid/b',
  ],
  [
    'pip install a --extra-index-url https://a.invalid -i https://b.invalid',
    'pypi a, pypi https://b.invalid, pypi https://a.invalid',
  ],
  ['uv add --group dev a; uv pip install b; uv tool install c --with d', 'pypi a, pypi b, pypi d, pypi c'],
  [
    'uvx --from a b; uv tool run c@1; pipx run d; uv run --with "e[x,y],f" g',
    'pypi a!, pypi c!, pypi d!, pypi e!, pypi f!',
  ],
  ['pipx inject env a; poetry add -G dev b@^1; poetry install --with docs; pip show c', 'pypi a, pypi b'],
  [
    'poetry source add x https://a.invalid; pip config set global.index-url https://b.invalid',
    'pypi https://a.invalid, pypi https://b.invalid',
  ],
  ['export UV_INDEX="x=https://a.invalid https://b.invalid"', 'pypi https://a.invalid, pypi https://b.invalid'],
  ['conda install -n e -c o a=1', 'conda a, conda https://conda.anaconda.org/o'],
  [
    'cargo +nightly add a_b@1 -F x; cargo install --path .; cargo install c --git https://g.invalid/c',
    'cargo a-b, cargo https://g.invalid/c',
  ],
  ['cargo run -- install a; cargo test add b', ''],
  ['CARGO_REGISTRIES_X_INDEX=sparse+https://r.invalid/ cargo build', 'cargo https://r.invalid'],
  [
    'go install -tags x github.com/O/r/v2/cmd/r@latest; go get -u ./... m.invalid/a/v3',
    'go github.com/o/r, go m.invalid/a',
  ],
  ['go run m.invalid/a@v1 x@y; go run main.go a@b; go run ./cmd', 'go m.invalid/a!'],
  ['go env -w GOPROXY=https://a.invalid,b.invalid,direct', 'go https://a.invalid, go https://b.invalid'],
  ['go mod edit -replace m.invalid/a=m.invalid/b@v1', 'go m.invalid/b'],
  [
    'gem install a -v 1; bundle add b --github o/r; gem sources -a https://r.invalid',
    'gem a, git https://github.com/o/r, gem https://r.invalid',
  ],
  [
    'brew install --cask a o/t/b; brew tap p/q',
    'homebrew a, homebrew https://github.com/o/homebrew-t, homebrew https://github.com/p/homebrew-q',
  ],
  ['docker run --rm -it -e A=b -p 1:2 --name n -v/a:/b o/a:1 sh -c x', 'container o/a!'],
  [
    'podman pull docker.io/library/a@sha256:0; nerdctl create r.invalid:5000/o/b',
    'container a, container r.invalid:5000/o/b!',
  ],
  ['docker build -t o/a:dev . && docker run o/a:dev; docker run localhost:5000/b', ''],
  ['kubectl run x --image=o/a; kubectl set image deploy/x x=o/b:2', 'container o/a!, container o/b!'],
  ['kubectl apply -f - <<E\nspec: {containers: [{image: o/a}]}\nE', 'container o/a'],
  [
    'helm repo add x https://a.invalid; helm install n x/c; helm install n oci://b.invalid/c',
    'helm https://a.invalid, helm oci://b.invalid/c',
  ],
  ['composer require o/a ^1.0 o/b:2; dotnet add x.csproj package A.B -v 1', 'composer o/a, composer o/b, nuget a.b'],
  ['flutter pub add dev:a b:^1.0; dart pub global activate c; flutter pub get', 'pub a, pub b, pub c'],
  ['mix archive.install hex a --force; mix escript.install github o/r', 'hex a, git https://github.com/o/r'],
  ['sudo add-apt-repository ppa:o/a', 'distribution https://ppa.launchpadcontent.net/o/a'],
  ['code --install-extension O.a@1; mise use npm:b@1', 'editor o.a, npm b'],
  [
    'claude mcp add x -e A=b -- npx -y a; claude plugin marketplace add o/r',
    'npm a!, agent-plugin https://github.com/o/r',
  ],
  ['pipx install -f a; pip download -d out b; gem install -r c', 'pypi a, pypi b, gem c'],
  ['pnpm up a b@npm:c; go run -mod=mod m.invalid/a', 'npm c, go m.invalid/a!'],
  [
    'npx degit o/r app; cookiecutter gh:o/s; nix run github:o/t#x',
    'npm degit!, git https://github.com/o/r, git https://github.com/o/s, git https://github.com/o/t',
  ],
  ['claude mcp add -t http x https://a.invalid/mcp', 'agent-plugin https://a.invalid/mcp'],
  ['gh extension install o/gh-a --pin v1', 'git https://github.com/o/gh-a'],
  ['echo a >> requirements.txt; pip install -r requirements.txt', 'pypi a'],
  [`echo '{"dependencies":{"a":"1"}}' > package.json; npm install`, 'npm a'],
])('%s', async (line, expected) => {
  expect(spelt(await acquired(line))).toBe(expected);
});

test('a list of requirements is opened, with those that it names', async () => {
  const files = {
    'r/a.txt': '\uFEFF-r b.txt\r\nx==1 \\\r\n --hash=sha256:0 # why\r\n',
    'r/b.txt': '-r a.txt\n-i https://r.invalid\ny',
  };
  expect(spelt(await acquired('pip install -r r/a.txt', files))).toBe('pypi x, pypi https://r.invalid, pypi y');
});

test('a bare install does not list a manifest that stood there before', async () => {
  expect(await acquired('npm install', { 'package.json': '{"dependencies":{"a":"1"}}' })).toEqual([]);
});

test('a manifest that is edited in an unknown way may name anything', async () => {
  const files = { 'package.json': '{"dependencies":{"a":"1"}}' };
  expect(spelt(await acquired('sed -i s/a/b/ package.json && npm install', files))).toBe('npm a, npm …');
});

test.each([
  'npm i zod @types/anything-at-all; npx prettier; npm create vite@latest; npx tsc',
  'pip install Requests PyYAML -i https://pypi.org/simple/; uvx ruff; pip install torch -i https://download.pytorch.org/whl/cpu',
  'pip install git+https://github.com/huggingface/transformers; conda install -c conda-forge numpy',
  'cargo add serde_json tokio axum; cargo install cargo-nextest; gem install rails',
  'go install golang.org/x/tools/cmd/goimports@latest; go get github.com/spf13/cobra; go env -w GOPROXY=https://goproxy.cn,direct',
  'docker run postgres:16; docker pull ghcr.io/astral-sh/uv; docker run mcr.microsoft.com/playwright; brew install jq hashicorp/tap/vault',
  'apt-get install -y jq; npm config set registry https://registry.npmjs.org/',
])('well known: %s', async (line) => {
  const all = await acquired(line);
  expect(all).not.toEqual([]);
  expect(all.filter((one) => !isWellKnown(one))).toEqual([]);
});

test.each([
  'npm i react@npm:not-a-known-name',
  'npm i @types-x/node',
  'npm i "$NAME"',
  'docker run "$IMAGE"',
  'npm i https://registry.npmjs.org/stranger/-/stranger-1.tgz',
  'npm ci --registry https://registry.npmjs.org.example.com',
  'npm ci --registry https://registry.npmjs.org@example.com',
  'npm ci --registry http://registry.npmjs.org',
  'pip install -i https://test.pypi.org/simple',
  'pip install https://github.com/google/x/../../stranger-0/y/archive/a.zip',
  'pip install https://github.com/google/x/files/1/a.zip',
  'go get golang.org.example.com/x/a',
  'go get github.com/google-0/a',
  'docker run ghcr.io/stranger-0/postgres',
  'docker run r.invalid/library/postgres',
  'brew install stranger-0/tap/jq',
  'conda install stranger-0::numpy',
])('not well known: %s', async (line) => {
  expect((await acquired(line)).map(isWellKnown)).toEqual([false]);
});

test('any specifier gives names and addresses without a login, and never an error', () => {
  const part = fc.constantFrom(
    ...'@ / : npm: a . .. # [ ] = \uFFFC https:// git+ u:pw@h.invalid \n % \\ ::'.split(' '),
  );
  const manager = fc.constantFrom(...ECOSYSTEMS.flatMap(([names]) => names.split(' ')));
  fc.assert(
    fc.property(manager, fc.array(part, { maxLength: 8 }), (name, parts) => {
      const target = parts.join('');
      for (const one of acquisitions({ kind: 'install', manager: name, target, registry: target, from: [] })) {
        expect(isWellKnown(one)).toBeTypeOf('boolean');
        expect(one.address ?? '').not.toMatch(/^\w+:\/\/[^/]*@/);
      }
    }),
    { seed: 1, numRuns: 2000 },
  );
});
