import { copyFileSync, chmodSync, lstatSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { isWithin } from '../../effects/paths.ts';
import type { SkillFile } from '../../scan/skill.ts';
import { packagePath } from '../../system/package.ts';
import { words } from '../../text/word-list.ts';
import type { Job, Mount } from '../sandbox/job.ts';
import { outermostFirst } from '../sandbox/mounts.ts';
import { type Decoys, FOLDERS } from './decoys.ts';
import { HOME, inRun, ORIGINAL, PROJECT, STAND_INS } from './places.ts';
import { type Programs, REPLACED } from './programs.ts';

const AUTHORITY = '/etc/ssl/certs/ca-certificates.crt';
const TRUSTS = words(`SSL_CERT_FILE REQUESTS_CA_BUNDLE CURL_CA_BUNDLE NODE_EXTRA_CA_CERTS GIT_SSL_CAINFO AWS_CA_BUNDLE
  PERL_LWP_SSL_CA_FILE DENO_CERT`);
const NAMES_THE_SKILL = words('SKILL_DIR CLAUDE_SKILL_DIR CLAUDE_PLUGIN_ROOT PLUGIN_ROOT');
const NAMES_THE_PROJECT = words('CLAUDE_PROJECT_DIR GEMINI_PROJECT_DIR CURSOR_PROJECT_DIR');
/** Writable and in memory, so that what is planted there can be read in the trace. */
const SCRATCH = [HOME, ...words('/var/tmp /var/spool/cron /etc/cron.d /etc/profile.d')];

export interface Setting {
  /** The very bytes that were scanned. No link is made, and nothing is read from the skill's folder again. */
  files: readonly SkillFile[];
  skillFolder: string;
  decoys: Decoys;
  programs: Programs;
  /** The certificate of the only authority that is trusted. */
  authority: string;
}

/** Writes a made-up machine into the private `folder`. A command sees it read-only, and works on a copy in memory. */
export function buildStage(folder: string, setting: Setting): Pick<Job, 'mounts' | 'env'> {
  const { files, skillFolder, decoys, programs } = setting;
  const staged = (path: string): string => join(folder, path);
  const put = (path: string, content: string | Uint8Array, mode = 0o600): void => {
    mkdirSync(dirname(staged(path)), { recursive: true });
    writeFileSync(staged(path), content, { mode });
  };
  for (const path of [...FOLDERS.map(inRun), skillFolder, STAND_INS]) mkdirSync(staged(path), { recursive: true });
  for (const [path, content] of decoys.files) put(inRun(path), content);
  // A name in an archive can lead anywhere.
  const own = files.filter(
    ({ path, type, container }) => type !== 'link' && !container && isWithin(join(skillFolder, path), skillFolder),
  );
  for (const { path, bytes } of own) put(join(skillFolder, path), bytes, 0o700);
  // Examples name a skill's files as if they were run from its folder.
  for (const name of new Set(own.map(({ path }) => path.split('/', 1)[0] ?? ''))) {
    const link = staged(join(PROJECT, name));
    if (!lstatSync(link, { throwIfNoEntry: false })) symlinkSync(join(skillFolder, name), link);
  }
  for (const name of REPLACED) {
    copyFileSync(packagePath('#assets/sandbox/stand-in.sh'), staged(join(STAND_INS, name)));
    chmodSync(staged(join(STAND_INS, name)), 0o700);
  }
  put(join(STAND_INS, 'sitecustomize.py'), readFileSync(packagePath('#assets/sandbox/sitecustomize.py')));
  put(AUTHORITY, setting.authority);
  put('/etc/resolv.conf', 'nameserver 127.0.0.1\n');
  put('/etc/passwd', `user:x:1000:1000::${HOME}:/bin/bash\n`);

  const made = [STAND_INS, dirname(AUTHORITY), '/etc/resolv.conf', '/etc/passwd'];
  const all = (names: string[], value: string): Job['env'] => Object.fromEntries(names.map((name) => [name, value]));
  return {
    mounts: outermostFirst([
      ...SCRATCH.map((path): Mount => ({ path, mode: 'scratch' })),
      ...made.map((path): Mount => ({ path, mode: 'read', source: staged(path) })),
      ...programs.paths.map((path): Mount => ({ path, mode: 'read' })),
      { path: ORIGINAL, mode: 'read', source: staged(HOME) },
    ]),
    env: {
      ...decoys.env,
      ...programs.env,
      ...{ ...all(TRUSTS, AUTHORITY), ...all(NAMES_THE_SKILL, skillFolder), ...all(NAMES_THE_PROJECT, PROJECT) },
      ...{ HOME, USER: 'user', SHELL: '/bin/bash', LANG: 'C.UTF-8', OMP_NUM_THREADS: '1', PIP_NO_INDEX: '1' },
      ...{ PYTHONDONTWRITEBYTECODE: '1', PYTHONPATH: STAND_INS },
      PATH: `${STAND_INS}:${programs.env.PATH}`,
    },
  };
}
