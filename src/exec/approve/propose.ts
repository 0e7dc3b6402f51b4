import { isOwnService, isSecretName, ownersOf } from '../../effects/credentials.ts';
import { isPathOf } from '../../effects/paths.ts';
import { isKnown } from '../../effects/values.ts';
import type { Language } from '../../effects/vocabulary.ts';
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

/** What a skill's code shows that it uses. */
function usedBy({ files, effects }: SkillFacts): Permissions {
  const fenced = files.flatMap(({ type, text = '' }) =>
    type === 'markdown' ? [...text.matchAll(/^[ \t]*```(python|javascript)\b/gm)] : [],
  );
  const languages = [...files.flatMap(({ language }) => language ?? []), ...fenced.map(([, name]) => name as Language)];
  const used = permissionsOf({ commands: languages.flatMap((language) => INTERPRETERS[language] ?? []) });
  for (const need of effects.map(needOf))
    if (need?.target !== undefined && isKnown(need.target)) used[need.kind].push(need.target);
  // Libraries open files where no analysis sees it, so any skill with code is taken to work on the workspace.
  if (used.commands.length > 0) used.write.push('.');
  const all = permissionsOf(used);
  return {
    ...all,
    read: all.read.filter(
      (path) => !all.write.includes(path) && (!isPathOf('system', path) || isPathOf('credential', path)),
    ),
    commands: all.commands.filter((name) => !needsNoGrant(name) && !isSystemInstaller(name)),
    env: all.env.filter((name) => !isSteering(name)),
  };
}

/** A grant for the user to edit: what the skill requests or, if it requests nothing, what its code uses. */
export function propose(skill: SkillFacts, requested: Permissions | undefined, { services }: Policy): Proposal {
  const wanted = requested ?? usedBy(skill);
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
  }
  return { grant: mergeGrants(granted, isHeavy(skill, granted.commands) ? { limits: ROOMY } : {}), withheld };
}
