import { printableLine } from '../../text/terminal.ts';
import type { Finding } from '../finding.ts';
import type { SkillFacts, SkillFile } from '../skill.ts';
import { detail, type Fact, gatherFacts, idOf } from './facts.ts';
import { type Masks, masksFor } from './masks.ts';

/** A file as the model sees it. */
export interface SourceFile {
  id: string;
  path: string;
  /** Its path and type, masked and on one line. */
  title: string;
  /** Masked, with every offset as it is in the file. Empty when the file is not text. */
  text: string;
}

export interface Evidence {
  name: string;
  /** The main file first. */
  files: SourceFile[];
  facts: Fact[];
  /** The length of the main file's frontmatter, which states the skill's purpose. */
  purposeEnd: number;
}

export function gatherEvidence(skill: SkillFacts, findings: readonly Finding[]): Evidence {
  const isMain = ({ path }: SkillFile): number => Number(path === skill.frontmatter.file);
  const masks = masksFor(skill.files);
  return {
    name: detail(skill.name, masks),
    files: skill.files.toSorted((a, b) => isMain(b) - isMain(a)).map((file) => toSource(file, masks)),
    facts: gatherFacts(skill, findings, masks),
    purposeEnd: skill.frontmatter.end,
  };
}

function toSource(file: SkillFile, masks: Masks): SourceFile {
  const { path, text, type, format, link } = file;
  const kind = link ? `a link to ${detail(link.target, masks)}` : `${type}, ${format}`;
  const title = printableLine(masks.derived(path)) + (text === undefined ? ` (${kind}; not shown)` : '');
  const masked = masks.file(file);
  return { id: idOf('SRC', `${path}\0${masked}`), path, title, text: masked };
}
