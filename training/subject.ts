import type { Model, ModelName } from '../src/text/learned/model.ts';
import type { Sample } from './fit.ts';

/** Whether the product flags an item. */
export interface Outcome {
  rules: boolean;
  withModel: boolean;
  /** With the model's findings below the scanner's gate counted too. */
  advised?: boolean;
}

/** One result or skill. */
export interface Item {
  attack: boolean;
  samples: Sample[];
  /** Learnt from, though the product does not read them. */
  extra?: Sample[];
  /** Runs the product on it. */
  judge?: (model: Model) => Promise<Outcome>;
}

/** Items of one origin, which are trained on or left out together. */
export interface Source {
  name: string;
  items: Item[];
  /** It is not what this model meets in use, so it has no say in the method or the threshold. */
  uncounted?: boolean;
}

/** All the data for one model. */
export interface Subject {
  name: ModelName;
  training: Source[];
  /** Never trained on, and never used to pick a method or a threshold. */
  test: Source[];
  /** The share of left-out harmless items that the model may flag. It sets the threshold. */
  falseAlarms: number;
}
