import { visible } from './excerpt.ts';

/** HTML that we wrote. Any other value is escaped on its way into a page. */
export interface Markup {
  readonly markup: string;
}

type Content = Markup | string | number | false | undefined | readonly Content[];

/** A template in which every string is text. The tag is not called `html`, so the formatter leaves its spaces alone. */
export function markup(strings: TemplateStringsArray, ...values: Content[]): Markup {
  return { markup: String.raw({ raw: strings }, ...values.map(serialise)) };
}

function serialise(content: Content): string {
  if (content === false || content === undefined) return '';
  if (typeof content === 'object') return 'markup' in content ? content.markup : content.map(serialise).join('');
  return visible(String(content)).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}
