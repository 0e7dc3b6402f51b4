import type { Location } from '../../effects/vocabulary.ts';
import { ModelError } from '../../llm/faults.ts';
import { atLeast } from '../finding.ts';
import type { Part, Piece } from './parts.ts';
import { MOST_CITATIONS, type Reply } from './reply.ts';

type Stated = Reply['findings'][number];

/** A model's finding whose evidence holds. */
export interface Claim extends Omit<Stated, 'quote' | 'aitech' | 'evidence_ids'> {
  at: Location;
  evidence: string[];
}

const QUOTE_LENGTH = { least: 3, most: 4000 };

/** The findings whose ids exist and whose quotation stands in a cited file. */
export function groundedClaims({ findings }: Reply, part: Part): Claim[] {
  return findings.flatMap(({ evidence_ids, quote, rule, category, ruling, severity, confidence, explanation }) => {
    const evidence = [...new Set(evidence_ids)];
    const cited = evidence.map((id) =>
      part.filter(({ file, facts }) => file.id === id || facts.some((fact) => fact.id === id)),
    );
    if (evidence.length > MOST_CITATIONS || cited.some((pieces) => pieces.length === 0)) return [];
    const at = cited
      .flat()
      .map((piece) => locate(quote.trim(), piece))
      .find(Boolean);
    // High means "do not install", which a capability alone never earns.
    const capped = ruling === 'CONTEXTUAL_RISK' && atLeast(severity, 'high') ? 'medium' : severity;
    return at ? { at, evidence, rule, category, ruling, severity: capped, confidence, explanation } : [];
  });
}

/** Throws unless the reply can stand as a vote. A reply that says nothing checkable is not one that says "safe". */
export function checkReply({ verdict, findings }: Reply, claims: readonly Claim[]): void {
  if (findings.length > 0 && claims.length === 0) {
    throw new ModelError('reply', 'Every finding cited an id or a quotation that is not in the skill.');
  }
  const isEstablished = findings.some(({ ruling }) => ruling === 'TRUE_POSITIVE');
  const agrees = { SAFE: !isEstablished, SUSPICIOUS: findings.length > 0, MALICIOUS: isEstablished }[verdict];
  if (!agrees) throw new ModelError('reply', `The verdict ${verdict} does not agree with the findings.`);
}

/** Word for word. Only white space may differ, because models rejoin wrapped lines. */
function locate(quote: string, { file, start, end }: Piece): Location | undefined {
  if (quote.length < QUOTE_LENGTH.least || quote.length > QUOTE_LENGTH.most) return undefined;
  const pattern = quote.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&').replace(/\s+/g, '\\s+');
  const match = new RegExp(pattern).exec(file.text.slice(start, end));
  return match
    ? { file: file.path, start: start + match.index, end: start + match.index + match[0].length }
    : undefined;
}
