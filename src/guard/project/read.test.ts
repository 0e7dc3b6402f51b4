import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { readProject } from './read.ts';
import { diskSurroundings } from '../surroundings.ts';

let top;
const at = (path) => join(top, path);
const git = (folder, ...args) =>
  execFileSync('git', ['-c', 'user.name=a', '-c', 'user.email=a@example.com', ...args], {
    cwd: at(folder),
    stdio: 'pipe',
  });
const needs = (name) => JSON.stringify({ dependencies: { [name]: '1' } });
const named = ({ acquisitions }) => acquisitions.map((one) => `${one.name ?? one.address}${one.launched ? '!' : ''}`);

function lay(files) {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(at(path)), { recursive: true });
    writeFileSync(at(path), text);
  }
}

beforeEach(() => {
  top = realpathSync(mkdtempSync(join(tmpdir(), 'project-')));
  vi.stubEnv('HOME', at('home'));
  lay({ 'home/.npmrc': 'registry=https://mine.invalid/\n//mine.invalid/:_authToken=secret\n', 'p/src/a.txt': '' });
  git('p', 'init');
  git('p', 'remote', 'add', 'Origin', 'https://me:secret@git.example.com/o/r.git');
});

afterEach(() => {
  vi.unstubAllEnvs();
  rmSync(top, { recursive: true });
});

test("knows its own dependencies from any folder in it, and not those of other people's code", async () => {
  lay({
    'p/package.json': JSON.stringify({ name: 'own', scripts: { a: 'npx in-script' } }),
    'p/packages/a/package.json': Buffer.from(`\uFEFF${needs('member')}`, 'utf16le'),
    'p/Cargo.toml': '[dependencies]\nreadable = "1"\n[[[',
    'p/node_modules/.bin/tool': '',
    'p/node_modules/a/package.json': needs('foreign'),
    'p/vendor/a/package.json': needs('foreign'),
    'p/clone/package.json': needs('foreign'),
    'p/clone/.git/HEAD': '',
    'p/README.md': '`npx foreign`',
  });
  const project = await readProject(at('p/src'));
  expect(project).toMatchObject({ root: at('p'), remotes: ['https://git.example.com/o/r.git'] });
  expect(named(project)).toEqual(
    expect.arrayContaining(['own', 'member', 'readable', 'in-script', 'tool!', 'https://mine.invalid']),
  );
  expect(JSON.stringify(project)).not.toMatch(/foreign|secret/);
});

test('a worktree has the remotes of its repository', async () => {
  git('p', 'commit', '--allow-empty', '-m', 'a');
  git('p', 'worktree', 'add', at('w'));
  expect(await readProject(at('w'))).toMatchObject({ root: at('w'), remotes: ['https://git.example.com/o/r.git'] });
});

test('the home folder is not one project, and a missing folder is an empty one', async () => {
  lay({ 'home/Downloads/a/package.json': needs('foreign') });
  expect(named(await readProject(at('home')))).not.toContain('foreign');
  expect((await readProject(at('missing'))).remotes).toEqual([]);
});

test('answers settings as Git does', () => {
  const value = '!f() { echo "a;b" \\ # c; }; f';
  git('p', 'config', 'alias.Odd', value);
  git('p', 'config', 'include.path', '../more');
  lay({ 'p/more': '[remote "b.c"] pushURL = x ; why\n' });
  const { setting } = diskSurroundings();
  expect(setting('git alias.odd', at('p/src'))).toBe(value);
  expect(setting('git remote.b.c.pushurl', at('p'))).toBe('x');
  expect(setting('git remote.Origin.URL', at('p'))).toContain('git.example.com');
  expect(setting('git remote.origin.url', at('p'))).toBeUndefined();
});

test('opens only regular text files of a bounded size', () => {
  lay({ 'p/big': 'a'.repeat(1_000_001), 'p/binary': '\x7fELF\0', 'p/script': 'a\n\0' });
  execFileSync('mkfifo', [at('p/pipe')]);
  const { open } = diskSurroundings();
  expect(open('~/.npmrc')).toContain('registry');
  expect(open(at('p/script'))).toBe('a\n\0');
  for (const name of ['big', 'binary', 'pipe', 'src', 'missing', 'big/a', 'a\0b'])
    expect(open(at(`p/${name}`))).toBeUndefined();
});
