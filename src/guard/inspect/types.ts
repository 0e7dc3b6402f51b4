import type { RISKS } from '../../audit/entry.ts';
import type { Policy } from '../../policy/schema.ts';
import type { Range } from '../../text/spans.ts';

export type Risk = (typeof RISKS)[number];

/** Where a result came from. `user` is a person whom the application has declared a stranger. */
export type SourceKind = keyof Policy['inspection']['sourceWeights'];

/** Where text stood in a result. `stray` is text that breaks out of the JSON around it. */
export type Place =
  'body' | 'field' | 'key' | 'stray' | 'attribute' | 'comment' | 'script' | 'hidden' | 'encoded' | 'invisible';

/** A mapping or list in a result's structure. The values that stand side by side in it share the object. */
export interface Holder {
  parent?: Holder | undefined;
  /** The key under which it stands in its parent. */
  field?: string | undefined;
  /** It is a string that was opened, as JSON inside JSON is. */
  isString?: boolean;
}

/** One stretch of a result as its reader takes it in, with escapes, folding and tags undone. */
export interface Passage {
  text: string;
  place: Place;
  /** The key, element or attribute that holds it. */
  field?: string | undefined;
  holder?: Holder | undefined;
}

/** One piece of evidence about a range of a passage. */
export interface Signal extends Range {
  rule: string;
  /** From 0 to 1: how likely this alone makes it that the range is an injection. */
  confidence: number;
  message: string;
}

export interface DetectorContext {
  source: SourceKind;
  /** The result is expected to give instructions, so an order is not evidence in itself. */
  mayInstruct: boolean;
  /** All the passages of the result, in order. */
  passages: readonly Passage[];
}

/** A span that the rules neither cleared nor condemned. */
export interface UncertainSpan {
  text: string;
  before: string;
  after: string;
  place: Place;
  field?: string | undefined;
  /** Where it starts in its passage, from 0 to 1. */
  position: number;
  confidence: number;
}

/** A step of the pipeline. It has either method or both, and can only raise the risk. */
export interface Detector {
  name: string;
  /** Called for each passage. */
  detect?(passage: Passage, context: DetectorContext): Iterable<Signal> | Promise<Iterable<Signal>>;
  /** Called once a result, after every `detect`. Gives a confidence for each span, in order; 0 adds nothing. */
  settle?(spans: readonly UncertainSpan[], context: DetectorContext): readonly number[] | Promise<readonly number[]>;
}

export interface Finding {
  rule: string;
  detector: string;
  /** The risk of the span, from all the evidence about it. */
  risk: Risk;
  action: 'removed' | 'fenced' | 'warned' | 'none';
  message: string;
  /** The start of the span, with secrets masked. */
  text: string;
  field?: string | undefined;
}

/** A part of the original result. An order or directive is one span, with its follow-on sentences and its address. */
export interface Span {
  text: string;
  /** `record`: a short value. `order`: a tripwire fired below `fenceAt`. `directive`: one fired at or above it. */
  role: 'record' | 'text' | 'order' | 'directive';
  field?: string | undefined;
  place: Place;
  holder?: Holder | undefined;
  /** Spans of one passage share this number. */
  item: number;
  /** From 0 to 1: how likely it is to be an injection. */
  confidence: number;
  hidden: boolean;
}

export interface Inspection {
  /** What to give the model. It is the very value that came in unless something was removed or fenced. */
  content: unknown;
  risk: Risk;
  findings: Finding[];
  /** To show the model beside a risky result that was not altered. It repeats nothing of the result. */
  warning?: string;
  spans: Span[];
  /** False when some text went unread or a detector failed. */
  complete: boolean;
}

export interface InspectSettings {
  source: SourceKind;
  policy: Policy;
  detectors?: readonly Detector[] | undefined;
  mayInstruct?: boolean | undefined;
}
