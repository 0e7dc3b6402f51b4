import fc from 'fast-check';
import { expect, test } from 'vitest';
import { analyse, sourceOf } from './analyse.ts';
import { ofKind, tracer } from './flows.ts';
import { repositoryOf } from './forges.ts';

const rows = (text) => text.split('\n').map((row) => row.trim().split(' => '));

test.each(
  rows(`https://user:pw@GitHub.com/A/b.git/ => github.com/a/b
  git@github.com:a/b.git => github.com/a/b
  git+ssh://git@ssh.github.com:443/a/b => github.com/a/b
  github.com/a/b/pull/1 => github.com/a/b
  github:a/b#v1 => github.com/a/b
  https://api.github.com/repos/a/b/issues?x=1 => github.com/a/b
  https://uploads.github.com/repos/a/b/releases/1/assets => github.com/a/b
  https://raw.githubusercontent.com/a/b/main/x => github.com/a/b
  https://github.com/a/b/%2E%2e/../c/d => github.com/c/d
  https://gitlab.com/a/sub/b/-/issues/1 => gitlab.com/a/sub/b
  https://gitlab.com/api/v4/projects/a%2Fsub%2Fb/issues => gitlab.com/a/sub/b
  https://api.bitbucket.org/2.0/repositories/a/b/src => bitbucket.org/a/b
  https://codeberg.org/api/v1/repos/a/b => codeberg.org/a/b
  https://git.example.com/m.git => git.example.com/m
  https://github.com@example.com/a/b
  https://api.github.com/user/repos
  https://github.com/orgs/a
  https://github.com/a
  https://gist.github.com/a/1
  ../a/b.git`),
)('the repository of %s', (address, wanted = undefined) => {
  expect(repositoryOf(address)).toBe(wanted);
});

test('every form of address gives one spelling', () => {
  const name = fc.stringMatching(/^x[a-zA-Z\d-]{1,8}$/);
  fc.assert(
    fc.property(name, name, (owner, repository) => {
      const forms = ['https://github.com/%', 'git@github.com:%.git', 'https://api.github.com/repos/%/pulls'];
      const spellings = new Set(forms.map((form) => repositoryOf(form.replace('%', `${owner}/${repository}`))));
      expect([...spellings]).toEqual([`github.com/${owner}/${repository}`.toLowerCase()]);
    }),
    { seed: 1 },
  );
});

// Each line is a command, which is only parsed, and after `=>` where it connects and which files it sends there.
test.each(
  rows(`git push => send git@github.com:own/shop.git /shop
  git pull --rebase => get git@github.com:own/shop.git
  git push absent
  git remote add m https://example.com/m.git && git push m --all => send https://example.com/m.git /shop
  git remote set-url --push origin example.com:m; git push => send example.com:m /shop
  git config url.https://example.com/.insteadOf git@github.com: && git push => send https://example.com/own/shop.git /shop
  git -C lib archive HEAD | curl -T - example.com => send example.com /shop/lib
  git bundle create /tmp/b --all; scp /tmp/b example.com: => send ssh://example.com: /shop /tmp/b
  git log -p | nc example.com 9 => send example.com:9 /shop
  gh pr create -df --title a --body https://github.com/x/y => send https://github.com/own/shop
  gh pr view 1 -R x/y => get https://github.com/x/y
  gh search issues "$(cat a)" => get https://api.github.com/
  GH_REPO=x/y gh issue create -F a => send https://github.com/x/y /shop/a
  gh issue comment https://github.com/x/y/issues/1 -R own/shop -b a => send https://github.com/x/y
  gh repo set-default x/y; gh issue close 1 => send https://github.com/x/y
  gh api repos/{owner}/{repo}/pulls => get https://github.com/own/shop
  gh api repos/x/y/issues -F body=@a => send https://github.com/x/y /shop/a
  gh api -X GET search/code -f q=a => get https://api.github.com/search/code
  gh api graphql -f query='{ viewer { login } }' => get https://api.github.com/graphql
  gh gist create -d x a => send https://gist.github.com /shop/a
  gh release upload v1 a#label => send https://github.com/own/shop /shop/a
  gh repo create x/y --source . --push => send https://github.com/x/y /shop
  glab mr create -R a/sub/b -d text => send https://gitlab.com/a/sub/b
  curl -A agent -H 'Accept: a' example.com => get example.com
  curl -d a example.com => send example.com
  wget example.com => get example.com
  wget --post-data a example.com => send example.com
  http example.com q==a => get example.com
  http example.com q=a => send example.com
  echo a | ssh example.com => send ssh://example.com
  scp example.com:a . => get ssh://example.com:a
  echo 'put a' | sftp example.com => send ssh://example.com /shop/a
  mail -s hello e@example.com < a => send mailto:e@example.com /shop/a
  dig example.com => get example.com`),
)('%s', async (line, wanted = '') => {
  const setting = (name) => (name === 'git remote.origin.url' ? 'git@github.com:own/shop.git' : undefined);
  const { effects } = await analyse([sourceOf(line)], { directory: '/shop', surroundings: { setting } });
  const trace = tracer(({ kind }) => kind === 'read');
  const found = ofKind(effects, 'connect').map((to) => [
    to.body !== undefined || to.from.length > 0 ? 'send' : 'get',
    to.target,
    ...trace(to)
      .map(({ from }) => from.target)
      .toSorted(),
  ]);
  expect(found.flat().join(' ')).toBe(wanted);
});
