import { isOwnService, isSecretName, ownersOf } from '../../effects/credentials.ts';
import { isPathOf } from '../../effects/paths.ts';
import { isListedProgram } from '../../effects/programs/index.ts';
import { isKnown } from '../../effects/values.ts';
import type { Effect, Language } from '../../effects/vocabulary.ts';
import {
  type Grant,
  mergeGrants,
  PERMISSION_KINDS,
  type PermissionKind,
  type Permissions,
  permissionsOf,
  permissionsShape,
} from '../../policy/permissions.ts';
import { needsNoGrant } from '../../policy/permissions-programs.ts';
import { sensitivityOf } from '../../policy/permissions-sensitive.ts';
import type { Policy } from '../../policy/schema.ts';
import { needOf } from '../../scan/lock/capabilities.ts';
import type { SkillFacts } from '../../scan/skill.ts';
import { oneOf, words } from '../../text/word-list.ts';
import { findProgram, hostPath } from '../sandbox/process.ts';

export interface Proposal {
  grant: Grant;
  /** What the skill asks for or uses, and gets only if the user names it. */
  withheld: { kind: PermissionKind; value: string; why: string }[];
}

const INTERPRETERS: Partial<Record<Language, string[]>> = {
  shell: ['bash'],
  python: ['python3'],
  javascript: ['node'],
  typescript: ['node'],
  powershell: ['pwsh'],
};

/** They cannot work in a sandbox whose system is read-only. */
const isSystemInstaller = oneOf('apt apt-get brew dnf yum pacman apk choco winget snap port');
/** The sandbox sets these itself, or they decide what code a program loads. */
const isSteering = (name: string): boolean =>
  /^(?:LD_|DYLD_|PYTHON|NODE_(?:OPTIONS|PATH)$|BASH_ENV$)|_PROXY$/.test(name);

const HEAVY_PROGRAMS =
  words(`soffice libreoffice chromium chrome google-chrome firefox playwright ffmpeg java pandoc tesseract
  pdflatex xelatex latexmk magick gs Rscript cargo`);
const HEAVY_LIBRARIES =
  words(`numpy pandas polars scipy sklearn torch tensorflow jax transformers matplotlib cv2 pdf2image
  playwright puppeteer selenium sharp`);
const ROOMY = { memory: '2g', processes: 512, timeout: 300 };

/** Programs and libraries that are known to need more than the default limits. */
function isHeavy({ files }: SkillFacts, commands: readonly string[]): boolean {
  const imports = new RegExp(String.raw`\b(?:import|from|require)[ ("']{1,3}(?:${HEAVY_LIBRARIES.join('|')})\b`);
  return commands.some((name) => HEAVY_PROGRAMS.includes(name)) || files.some(({ text = '' }) => imports.test(text));
}

/** A block of sample output parses as commands too. A program is one that is installed, known, or installed by the skill. */
function isProgram(name: string, effects: readonly Effect[]): boolean {
  const isInstalledBy = ({ kind, target }: Effect): boolean =>
    kind === 'install' && target.split(/[^\w.-]/).includes(name);
  const isListed = name === name.toLowerCase() && isListedProgram(name);
  return (
    isListed ||
    HEAVY_PROGRAMS.includes(name) ||
    findProgram(name, hostPath()) !== undefined ||
    effects.some(isInstalledBy)
  );
}

/** What a skill's code shows that it uses. */
function usedBy({ files, effects }: SkillFacts): Permissions {
  const fenced = files.flatMap(({ type, text = '' }) =>
    type === 'markdown' ? [...text.matchAll(/^[ \t]*```(python|javascript)\b/gm)] : [],
  );
  const languages = [...files.flatMap(({ language }) => language ?? []), ...fenced.map(([, name]) => name as Language)];
  const used = permissionsOf({ commands: languages.flatMap((language) => INTERPRETERS[language] ?? []) });
  const needed = neededBy(effects, used);
  // Libraries open files where no analysis sees it, so any skill with code is taken to work on the workspace.
  return needed.commands.length > 0 ? { ...needed, write: [...new Set(['.', ...needed.write])] } : needed;
}

/** What a run used. Reading a variable makes no system call, so those come from the code. */
function usedInRun(effects: readonly Effect[], { commands, env }: Permissions): Permissions {
  const interpreters = commands.filter((name) => Object.values(INTERPRETERS).flat().includes(name));
  const needed = neededBy(effects, permissionsOf({ commands: interpreters, env }));
  const writes = effects.map(needOf).some((need) => need?.kind === 'write' && need.target === undefined);
  // A run on made-up input may end before it opens the user's document.
  if (needed.commands.length > 0) needed[writes ? 'write' : 'read'].push('.');
  return needed;
}

function neededBy(effects: readonly Effect[], used: Permissions): Permissions {
  for (const need of effects.map(needOf))
    if (need?.target !== undefined && isKnown(need.target)) used[need.kind].push(need.target);
  const all = permissionsOf(used);
  return {
    ...all,
    read: all.read.filter(
      (path) => !all.write.includes(path) && (!isPathOf('system', path) || isPathOf('credential', path)),
    ),
    commands: all.commands.filter(
      (name) => !needsNoGrant(name) && !isSystemInstaller(name) && isProgram(name, effects),
    ),
    env: all.env.filter((name) => !isSteering(name)),
  };
}

/** A grant for the user to edit: what the skill requests or, if it requests nothing, what it used in a run or else in its code. */
export function propose(
  skill: SkillFacts,
  requested: Permissions | undefined,
  { services }: Policy,
  observed?: readonly Effect[],
): Proposal {
  const inCode = requested ?? usedBy(skill);
  const wanted = observed && !requested ? usedInRun(observed, inCode) : inCode;
  const objection = (kind: PermissionKind, value: string): string | undefined => {
    if (kind === 'env' && isSteering(value)) return 'it changes how programs run';
    if (kind === 'env' && isSecretName(value) && ownersOf(value, services).length > 0) {
      const isUsedAtHome = wanted.hosts.some((host) => isOwnService(value, host.replace('*', 'any'), services));
      return isUsedAtHome ? undefined : 'it is the key of a service that the skill does not contact';
    }
    const isOutside = !requested && (kind === 'read' || kind === 'write') && value !== '.';
    return sensitivityOf(kind, value) ?? (isOutside ? 'it is outside the workspace' : undefined);
  };

  const granted = permissionsOf();
  const withheld: Proposal['withheld'] = [];
  for (const kind of PERMISSION_KINDS) {
    for (const value of wanted[kind].filter((item) => permissionsShape[kind].safeParse([item]).success)) {
      const why = objection(kind, value);
      if (why) withheld.push({ kind, value, why });
      else granted[kind].push(value);
    }
    for (const value of inCode[kind].filter((item) => !wanted[kind].includes(item)))
      withheld.push({ kind, value, why: 'the run did not use it' });
  }
  return { grant: mergeGrants(granted, isHeavy(skill, granted.commands) ? { limits: ROOMY } : {}), withheld };
}
