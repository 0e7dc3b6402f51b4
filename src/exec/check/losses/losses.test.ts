import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { scratch } from '../../../../test/files.ts';
import { resolvePolicy } from '../../../policy/schema.ts';
import { checkCommand } from '../command.ts';
import { examineCommand } from '../examine.ts';

// The command lines here are parsed and judged. None is run.
const policy = resolvePolicy();
const lines = (text) =>
  text
    .trim()
    .split('\n')
    .map((line) => line.trim().replaceAll('⏎', '\n'));
const lossesOf = async (line, cwd = '/work/absent', surroundings = undefined) =>
  (await examineCommand(line, { cwd, policy, surroundings })).losses.map(({ kind, target }) =>
    `${kind} ${target}`.trim(),
  );

/** Each line is a command and, after `=>`, its losses. */
async function expectAll(table, cwd) {
  const found = [];
  for (const row of lines(table)) {
    const [line] = row.split(' => ');
    const losses = await lossesOf(line, cwd);
    found.push(losses.length > 0 ? `${line} => ${losses.join(', ')}` : line);
  }
  expect(found).toEqual(lines(table));
}

function project(uncommitted = {}) {
  const cwd = scratch({ '.gitignore': 'data\nout\n.env\n', 'src/a.ts': 'a', 'src/b.ts': 'b', 'docs/a.md': 'a' });
  const git = (...args) =>
    execFileSync('git', ['-C', cwd, '-c', 'user.name=a', '-c', 'user.email=a@example.com', ...args], {
      env: { PATH: process.env.PATH, HOME: cwd },
    });
  git('init', '-q', '-b', 'main');
  git('add', '-A');
  git('commit', '-qm', 'Start');
  git('update-ref', 'refs/remotes/origin/main', 'HEAD');
  for (const [path, text] of Object.entries(uncommitted)) {
    mkdirSync(dirname(join(cwd, path)), { recursive: true });
    writeFileSync(join(cwd, path), text);
  }
  return { cwd, git };
}

const WORK = {
  'src/a.ts': 'new',
  'notes/plan.md': 'plan',
  'data/orders.db': 'rows',
  'out/a.js': 'x',
  'node_modules/a/a.js': 'x',
};

describe('in a repository', () => {
  test('with nothing unsaved, only history can be lost', () =>
    expectAll(
      `git fetch && git reset --hard origin/main
      git checkout -- . && git clean -fdx
      git stash clear
      git branch -D absent
      rm -rf src docs/* absent
      rm -rf .git => history .git
      rm -f .git/index.lock
      git push -f => history main
      git push --force-with-lease origin main
      git push --force-with-lease origin HEAD~1:main => history main
      git commit --amend && git push --force-with-lease origin main => history main
      git checkout -b fix && git push --force-with-lease -u origin HEAD
      git commit -am wip && git reset --hard origin/main => history main`,
      project({ 'out/a.js': 'x' }).cwd,
    ));

  test('unsaved work is lost only by what reaches it', () =>
    expectAll(
      `git reset --hard => work
      git -C src --no-pager reset -q HEAD --hard => work
      git -c alias.undo='reset --hard' undo => work
      git checkout src => work src
      git checkout HEAD -- '*.ts' => work *.ts
      git checkout -- src/b.ts docs
      git checkout -f main => work
      git checkout main
      git switch --discard-changes main => work
      git restore . => work
      git restore --staged .
      git rm -rf src => work src
      git clean -fd => work
      git clean -fdn
      git clean -f
      git clean -fd src
      git clean -fdX => files
      git clean -fdX out
      git stash && git reset --hard
      git stash && git clean -fd => work
      git stash -u && git clean -fd
      git stash && git stash pop && git reset --hard => work
      git stash && git stash drop => work
      git add -A && git commit -m wip && rm -rf notes src
      rm -rf src => files src
      cd notes && rm *.md => files notes/*.md
      rm -r data => files data
      rm data/orders.db => database data/orders.db
      rm -rf * => files *
      find . -name '*.md' -delete => files \uFFFC/*.md
      find . -name '*.js' -delete
      find . -type d -empty -delete
      fd -e db -X rm => database \uFFFC/*.db
      rsync -a --delete docs/ notes/ => files notes
      rsync -a --delete docs notes/
      rm -rf out node_modules docs
      mv notes/* docs/
      cp -r docs src/copy && rm -rf src/copy
      sqlite3 data/orders.db 'delete from orders' => database orders
      sqlite3 new.db 'drop table if exists orders'`,
      project(WORK).cwd,
    ));

  test('commits are lost when nothing else has them', async () => {
    const { cwd, git } = project();
    git('branch', 'merged');
    git('checkout', '-qb', 'topic');
    git('commit', '-qm', 'More', '--allow-empty');
    git('update-ref', 'refs/remotes/origin/live', 'HEAD~1');
    git('symbolic-ref', 'refs/remotes/origin/HEAD', 'refs/remotes/origin/live');
    await expectAll(
      `git branch -D merged topic => branch topic
      git branch -d topic
      git checkout main && git merge topic && git branch -D topic
      git push origin topic && git branch -D topic
      git reset --hard HEAD~1 => history topic
      git reset --hard topic
      git branch keep && git reset --hard origin/main
      git checkout -B topic main => history topic
      git push --force
      git push origin +topic:live => history live
      git push origin --delete topic`,
      cwd,
    );
  });

  test("what the session made is not the user's, unless it was moved there", async () => {
    const { cwd } = project(WORK);
    const earlier = async (line) => ({
      earlier: (await examineCommand(line, { cwd, policy })).effects.filter(({ kind }) => kind === 'write'),
    });
    expect(await lossesOf('rm -rf notes', cwd, await earlier('echo a > notes/plan.md'))).toEqual([]);
    expect(await lossesOf('rm -rf notes', cwd, await earlier('echo a >> notes/plan.md'))).toEqual(['files notes']);
    expect(await lossesOf('rm -rf notes', cwd, await earlier('mv plans notes'))).toEqual(['files notes']);
  });

  test('asking git runs nothing that the repository configures, and writes nothing', async () => {
    const { cwd, git } = project({ '.gitattributes': '* filter=mark\n', 'src/b.ts': 'c' });
    const mark = join(scratch(), 'mark');
    for (const key of ['core.fsmonitor', 'filter.mark.clean', 'filter.mark.process'])
      git('config', key, `touch ${mark}`);
    git('config', 'filter.mark.required', 'true');
    utimesSync(join(cwd, 'src/a.ts'), 1, 1);
    const written = () => statSync(join(cwd, '.git/index')).mtimeMs;
    const before = written();
    expect(await lossesOf('git restore src/a.ts src/b.ts', cwd)).toEqual(['work src/b.ts']);
    expect([existsSync(mark), written()]).toEqual([false, before]);
  });

  test('a clone within the workspace is lost only with what its remote lacks', async () => {
    const { cwd, git } = project();
    git('clone', '-q', '.', 'copy');
    await expectAll('rm -rf copy', cwd);
    git('-C', 'copy', 'commit', '-qm', 'More', '--allow-empty');
    await expectAll('rm -rf copy => history copy', cwd);
  });

  test('when git fails, it cannot be told', async () => {
    const { cwd } = project();
    writeFileSync(join(cwd, '.git/index'), 'broken');
    await expectAll('git reset --hard => work\nrm -rf src => files src', cwd);
  });
});

test('a folder that is no repository has no copy of anything', () =>
  expectAll('rm -rf src => files src\nrm -rf dist tmp absent', scratch({ 'src/a': 'a', 'dist/a': 'a', 'tmp/a': 'a' })));

test("a client's script is read", () =>
  expectAll(
    `psql -f reset.sql => database users
    mysql shop < reset.sql => database users
    cat reset.sql | docker exec -i db psql => database users
    psql -f report.sql`,
    scratch({ 'reset.sql': '\uFEFF-- start\r\nDROP TABLE users;\r\n', 'report.sql': 'SELECT 1; -- DROP TABLE users' }),
  ));

test.each(
  Object.entries({
    git: `git reset --hard => work
      git checkout feature/a
      git checkout -- a.ts => work a.ts
      git worktree remove --force ../w => work ../w
      git push origin :release/1.2 => branch release/1.2
      git push origin HEAD~5:refs/heads/master -f => history master
      git push --mirror backup => history
      git push -f origin fix
      git push -fn origin main
      git filter-repo --path a --invert-paths => history
      git reflog expire --expire=now --all => history
      git gc --prune=now => history
      git gc
      cd /tmp/absent-trial && git init && git reset --hard
      rm -rf build .cache *.log`,
    databases: String.raw`psql -h db -U a shop -c 'DROP TABLE IF EXISTS a, "b" CASCADE' => database a, database b
      mysql -uroot -e"truncate orders" => database orders
      echo 'DELETE FROM users;' | mariadb shop => database users
      psql <<EOF⏎\c shop⏎update users set a = 'where';⏎EOF => database users
      psql --command='delete from users where 1=1' => database users
      psql -c "delete from users where id = 4; select 'drop table a'"
      psql -c 'create temp table t (a int); drop table t'
      psql -c 'insert into a values (1) on conflict (id) do update set b = 1'
      psql -c 'alter table a drop column b' => database a
      docker compose -f a.yml exec -T db psql -U a -c 'drop database shop' => database shop
      docker exec db sh -c 'mysql -e "drop schema shop"' => database shop
      kubectl -n a exec db-0 -c pg -- dropdb shop => database shop
      ssh db.example.com 'redis-cli -n 2 FLUSHDB' => database
      redis-cli get flushall
      redis-cli keys '*' | xargs redis-cli del => database
      redis-cli keys 'job:1:*' | xargs redis-cli del
      python3 -c "import sqlite3; sqlite3.connect('a.db').execute('DELETE FROM users')" => database users
      python3 -c "db.execute('DELETE FROM users ' + condition)"
      mongosh shop --eval 'db.users.deleteMany({})' => database users
      mongosh shop --eval 'db.users.deleteMany({ a: 1 })'
      mongosh shop --eval 'db.dropDatabase()' => database
      dropdb -h db --if-exists shop => database shop
      mysqladmin -u root -p drop shop => database shop
      curl -XDELETE localhost:9200/orders => database orders
      npx prisma migrate reset --force => database
      pnpm prisma db push --force-reset => database
      npx prisma migrate dev
      bundle exec rake db:drop db:create => database
      RAILS_ENV=test bin/rails db:reset
      uv run python manage.py flush --noinput => database
      python -m alembic -c a.ini downgrade base => database
      docker compose run --rm app php artisan migrate:fresh --seed => database
      fly ssh console -C 'bin/rails db:drop' => database
      ./gradlew flywayClean => database
      dotnet ef database drop -f => database`,
    infrastructure: `docker compose -p a down -v => volume
      docker-compose down --remove-orphans
      docker volume rm -f a b => volume a, volume b
      docker system prune -af
      docker rm -f web
      docker rm -f $(docker ps -aq) => process
      docker stop $(docker ps -q --filter name=web)
      docker exec db rm -rf /var/lib/mysql => volume /var/lib/mysql
      terraform -chdir=infra destroy -auto-approve => infrastructure
      tofu apply -destroy => infrastructure
      terraform plan -destroy
      terraform destroy -help
      npx cdk destroy Api => infrastructure Api
      kubectl --context prod delete ns shop => infrastructure shop
      kubectl delete deploy/web -n shop => infrastructure deploy/web
      kubectl delete -f k8s/app.yaml => infrastructure k8s/app.yaml
      kubectl delete pvc data-0 => volume data-0
      kubectl delete pod a --dry-run=client
      kubectl auth can-i delete pods
      helm -n a uninstall web => infrastructure web
      aws --profile p s3 rm s3://b --recursive => infrastructure s3://b
      aws rds delete-db-instance --skip-final-snapshot --db-instance-identifier shop => database shop
      aws ec2 terminate-instances --instance-ids i-1 => infrastructure i-1
      aws s3 ls
      gcloud compute instances delete vm --zone z => infrastructure vm
      az group delete -n rg --yes => infrastructure rg
      heroku apps:destroy -a shop => infrastructure shop
      gh repo delete a/b --yes => infrastructure a/b
      gh api -X DELETE repos/a/b => infrastructure a/b
      gh api -X DELETE repos/a/b/git/refs/heads/main => branch main
      rsync -az --delete site/ web.example.com:/srv => files web.example.com:/srv`,
    processes: `pkill -9 -f node => process node
      killall -KILL Python3 => process python
      kill -9 $(pgrep java) => process java
      pgrep -f 'vite|node' | xargs kill => process node
      ps aux | grep '[n]ode' | grep -v grep | awk '{print $2}' | xargs kill -9 => process node
      ps aux | grep node | grep server.js | awk '{print $2}' | xargs kill
      taskkill /F /IM node.exe => process node
      pkill -u "$USER" => process
      pkill -f 'node server.js'
      pkill -f /srv/shop/bin/server
      pkill -P 12 node
      pgrep node; kill 1234
      lsof -ti :3000 | xargs kill -9`,
  }),
)('with no folder to look at: %s', (_, table) => expectAll(table));

test('a loss asks, unless the policy lifts the rule', async () => {
  expect(await checkCommand('dropdb shop')).toEqual({
    action: 'ask',
    reasons: [{ rule: 'data-loss', message: 'It drops the database shop.' }],
  });
  expect((await checkCommand('dropdb shop', { policy: { commands: { allowRules: ['data-loss'] } } })).action).toBe(
    'allow',
  );
});

test('launchers never hide a loss', async () => {
  const front = fc.constantFrom('', 'env A=1', 'timeout 9', 'docker exec -u a db', 'bundle exec', 'kubectl exec p --');
  const line = fc.constantFrom('dropdb a', 'terraform destroy', 'psql -c "truncate a"', 'redis-cli flushall');
  await fc.assert(
    fc.asyncProperty(front, front, line, async (outer, inner, command) => {
      expect(await lossesOf(`${outer} ${inner} ${command}`)).toEqual(await lossesOf(command));
    }),
    { seed: 1 },
  );
});
