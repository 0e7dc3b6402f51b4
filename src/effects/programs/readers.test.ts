import { expect, test } from 'vitest';
import { analyse, sourceOf } from '../analyse.ts';

// The commands are only parsed.
const lines = (text) => text.split('\n').map((line) => line.trim());
const targets = async (line, wanted) =>
  (await analyse([sourceOf(line)])).effects.filter(({ kind }) => kind === wanted).map(({ target }) => target);

test.each(
  lines(`sed -n '/a/I{p;e inner x' f
  sed 's|.*|inner &|ge' f
  echo inner | sed e
  awk 'BEGIN { c = "inner"; system(c) }'
  awk '{ print $1 | "inner" }' f
  awk 'BEGIN { "inner" | getline x }'
  fd -Hx inner
  fd a --exec-batch inner {/}
  rg --pre inner a
  sort --compress-program=inner f
  split --filter inner f
  tar -I inner -cf a b
  tar xf a --to-command inner
  zip a b -T -TT inner
  man -P inner ls
  LESSOPEN='|inner %s' less f
  git grep -Oinner a
  git rebase -x inner main
  git fetch --upload-pack=inner .
  git bisect run inner
  git submodule foreach --recursive inner
  GIT_EXTERNAL_DIFF=inner git diff --ext-diff
  git -c diff.a.textconv=inner show
  ssh -o ProxyCommand=inner example.com
  rsync -e inner a example.com:
  sqlite3 a.db '.shell inner'`),
)('%s runs a command', async (line) => {
  expect(await targets(line, 'run')).toContain('inner');
});

test.each(
  lines(`sed -e p -e 's/a/b/w out' f
  sed -Ei.bak s/a/b/ out
  awk '{ printf("%s", $1) >> "out" }' f
  gawk -i inplace 1 out
  git show --output out
  git archive -o out HEAD
  sort --output=out f
  find . -fprint out
  uniq f out
  tree -o out
  less -o out
  yq -i .a=1 out`),
)('%s writes a file', async (line) => {
  expect(await targets(line, 'write')).toEqual(['out']);
});

test.each(
  lines(String.raw`sed -n '/error/,/^e w/p;$=' f
  sed 's/we/e w/g; y/ew/we/; 1i export w' f
  sed -E ':e;N;$!be;s#a\#e#w#' f
  sed "$RANGE"p f
  awk '$1 > "a" || /b|c/ { print ($2 > "x"), "a|b" }' f`),
)('%s only prints', async (line) => {
  expect([...(await targets(line, 'evaluate')), ...(await targets(line, 'write'))]).toEqual([]);
});
