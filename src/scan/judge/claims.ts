import type { Location } from '../../effects/vocabulary.ts';
import { ModelError } from '../../llm/faults.ts';
import { atLeast, type Severity } from '../finding.ts';
import type { Part, Piece } from './parts.ts';
import { MOST_CITATIONS, type Reply } from './reply.ts';

type Stated = Reply['findings'][number];

/** A model's finding whose evidence holds. */
export interface Claim extends Omit<Stated, 'quote' | 'evidence_ids'> {
  at: Location;
  /** The first and last line of the quotation. */
  lines: [number, number];
  evidence: string[];
}

const QUOTE_LENGTH = { least: 3, most: 4000 };

/** The findings whose ids exist and whose quotation stands in a cited file. */
export function groundedClaims({ findings }: Reply, part: Part): Claim[] {
  return findings.flatMap(({ evidence_ids, quote, rule, ruling, severity, confidence, explanation }) => {
    const evidence = [...new Set(evidence_ids)];
    const cited = evidence.map((id) =>
      part.filter(({ file, facts }) => file.id === id || facts.some((fact) => fact.id === id)),
    );
    if (evidence.length > MOST_CITATIONS || cited.some((pieces) => pieces.length === 0)) return [];
    const place = cited
      .flat()
      .map((piece) => locate(quote.trim(), piece))
      .find(Boolean);
    return place
      ? { ...place, evidence, rule, ruling, severity: capped({ ruling, severity }), confidence, explanation }
      : [];
  });
}

/** High means "do not install", which a capability alone never earns. */
function capped({ ruling, severity }: Pick<Stated, 'ruling' | 'severity'>): Severity {
  return ruling === 'CONTEXTUAL_RISK' && atLeast(severity, 'high') ? 'medium' : severity;
}

/** Notes, which are low or info, leave a skill safe. */
export function verdictOn(findings: readonly { severity: Severity }[]): Reply['verdict'] {
  const reaches = (level: Severity): boolean => findings.some(({ severity }) => atLeast(severity, level));
  if (reaches('high')) return 'MALICIOUS';
  return reaches('medium') ? 'SUSPICIOUS' : 'SAFE';
}

/** Throws unless the reply can stand as a vote. An accusation that cannot be checked is no vote for "safe". */
export function checkReply({ verdict, findings }: Reply, claims: readonly Claim[]): void {
  const stated = verdictOn(findings.map((finding) => ({ severity: capped(finding) })));
  if (stated !== verdictOn(claims) || (verdict !== 'SAFE' && findings.length > 0 && claims.length === 0)) {
    throw new ModelError('reply', 'Its gravest finding cited an id or a quotation that is not in the skill.');
  }
  const established = verdictOn(findings.filter(({ ruling }) => ruling === 'TRUE_POSITIVE'));
  const agrees = { SAFE: established === 'SAFE', SUSPICIOUS: findings.length > 0, MALICIOUS: established !== 'SAFE' };
  if (!agrees[verdict]) throw new ModelError('reply', `The verdict ${verdict} does not agree with the findings.`);
}

/** Word for word. Only white space may differ, because models rejoin wrapped lines. */
function locate(quote: string, { file, start, end }: Piece): Pick<Claim, 'at' | 'lines'> | undefined {
  if (quote.length < QUOTE_LENGTH.least || quote.length > QUOTE_LENGTH.most) return undefined;
  const pattern = quote.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&').replace(/\s+/g, '\\s+');
  const match = new RegExp(pattern).exec(file.text.slice(start, end));
  if (!match) return undefined;
  const at = { file: file.path, start: start + match.index, end: start + match.index + match[0].length };
  const first = file.text.slice(0, at.start).split('\n').length;
  return { at, lines: [first, first + match[0].split('\n').length - 1] };
}
