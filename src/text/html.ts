import type { DefaultTreeAdapterTypes as Tree } from 'parse5';
import type { Range } from './spans.ts';

const ZERO = String.raw`(?:0|0?\.0\d{0,4})[a-z%]{0,4}(?![\w.])`;
const HIDING_STYLES = [
  String.raw`display:none|visibility:(?:hidden|collapse)|mso-hide:all|content-visibility:hidden`,
  String.raw`(?:opacity|font-size|font|max-height|max-width):${ZERO}|font-size:(?:[0-2](?:\.\d+)?p[xt]|0?\.1r?em)`,
  String.raw`(?:left|right|top|text-indent|margin-left|margin-top):-(?:\d{3,9}|\d\d(?:r?em|vw))`,
  String.raw`clip:rect\([01]|clip-path:(?:inset\((?:50|100)%|circle\(0)|transform:scale[xy]?\(0\)`,
  String.raw`color:(?:transparent|rgba\([\d,]{5,12},0\))`,
].join('|');
const COLLAPSED = /(?:^|;)(?:height|width):[01](?:px)?(?![\w.%])/;
const WHITE = /^(?:white|#f[a-f]f[a-f]f[a-f]|#fff|rgb\(25\d,25\d,25\d\))$/;
const RELATIVE = /^(?:inherit|initial|unset|none|transparent)$/;
const HIDING_CLASS = /^(?:hidden|hide|invisible|d-none|sr-only|visually-?hidden|screen-reader-text|offscreen)$/;
const UNRENDERED = new Set(['template', 'noscript', 'noembed', 'noframes', 'datalist', 'desc', 'metadata']);
/** JSX's `style={…}` and `className` hide nothing from a parser, and source files are full of them. */
const MAY_HIDE =
  /<(?:style|template|no(?:script|embed|frames)|datalist|desc|metadata|font)\b|\sstyle\s{0,9}=(?!\{)|[\s"'](?:aria-)?hidden(?<!className="[^"]{0,300})(?<=<[a-z][^<>]{0,500})|class\s{0,9}=[^<>]{0,500}?(?:hid|invisible|d-none|sr-only|screen-reader|offscreen)/i;
/** The parser's time grows with the square of the depth. Browsers flatten a tree at about this depth too. */
const DEEPEST = 512;

let hidingStyle: RegExp | undefined;

const compact = (css: string): string => css.toLowerCase().replace(/\/\*[^*]{0,200}\*\/|\s+|!important/g, '');
const declared = (style: string, property: RegExp): string | undefined => property.exec(style)?.[1];

function hides(style: string, background: string): boolean {
  hidingStyle ??= new RegExp(`(?:^|;)(?:${HIDING_STYLES})`);
  if (hidingStyle.test(style) || (COLLAPSED.test(style) && style.includes('overflow:hidden'))) return true;
  const colour = declared(style, /(?:^|;)color:([^;]+)/);
  return (
    colour !== undefined &&
    !RELATIVE.test(colour) &&
    (colour === background || (WHITE.test(colour) && WHITE.test(background)))
  );
}

/** The declarations of the page's style sheets, by the last class, id or tag of each selector. */
function styleRules(html: string): Map<string, string> {
  const rules = new Map<string, string>();
  for (const part of html.split(/<style\b/i).slice(1)) {
    const sheet = part.slice(part.indexOf('>') + 1).split(/<\/style/i, 1)[0] ?? '';
    for (const rule of sheet.split('}')) {
      const [selectors = '', body = ''] = rule.split('{').slice(-2);
      const style = compact(body.slice(0, 2000));
      for (const selector of selectors.split(',')) {
        const last = /[.#]?[\w-]{1,80}$/.exec(selector.trim().slice(-81))?.[0].toLowerCase();
        // `pre a` says nothing of every `a`.
        const applies =
          last !== undefined && !selector.includes(':') && (/^[.#]/.test(last) || last === selector.trim());
        if (applies) rules.set(last, `${style};${rules.get(last) ?? ''}`.slice(0, 4000));
      }
    }
  }
  return rules;
}

function judge(
  element: Tree.Element,
  rules: Map<string, string>,
  behind: string,
): { hidden: boolean; background: string } {
  const attribute = (name: string): string | undefined => element.attrs.find((one) => one.name === name)?.value;
  const classes = attribute('class')?.toLowerCase().split(/\s+/) ?? [];
  const selectors = [`#${attribute('id')?.toLowerCase() ?? ''}`, ...classes.map((name) => `.${name}`), element.tagName];
  const colour = attribute('color');
  const style = [
    compact(`${attribute('style') ?? ''}${colour ? `;color:${colour}` : ''}`),
    ...selectors.flatMap((selector) => rules.get(selector) ?? []),
  ].join(';');
  const own = declared(style, /(?:^|;)background(?:-color|-image)?:([^;]+)/) ?? attribute('bgcolor')?.toLowerCase();
  const background = own === undefined || RELATIVE.test(own) ? behind : own;
  const hidden =
    UNRENDERED.has(element.tagName) ||
    attribute('hidden') !== undefined ||
    attribute('aria-hidden') === 'true' ||
    classes.some((name) => HIDING_CLASS.test(name)) ||
    hides(style, background);
  return { hidden, background };
}

class TooDeep extends Error {}

/**
 * The ranges of the elements that a browser would not show, in order of their start. A page nested too deeply to
 * judge counts as hidden throughout. Style sheets that the page only links to are not seen.
 */
export async function findHiddenHtml(html: string): Promise<Range[]> {
  if (!MAY_HIDE.test(html)) return [];
  const { parse, defaultTreeAdapter } = await import('parse5');
  let depth = 0;
  const treeAdapter = {
    ...defaultTreeAdapter,
    onItemPop: () => {
      depth--;
    },
    onItemPush: () => {
      if (++depth > DEEPEST) throw new TooDeep();
    },
  };
  let root: Tree.Document;
  try {
    root = parse(html, { sourceCodeLocationInfo: true, treeAdapter });
  } catch (error) {
    if (error instanceof TooDeep) return [{ start: 0, end: html.length }];
    throw error;
  }
  const rules = styleRules(html);
  const ranges: Range[] = [];
  const visit = (parent: Tree.ParentNode, behind: string): void => {
    for (const node of parent.childNodes) {
      if (!('tagName' in node)) continue;
      const { hidden, background } = judge(node, rules, behind);
      const place = node.sourceCodeLocation;
      if (hidden && place) ranges.push({ start: place.startOffset, end: place.endOffset });
      else visit(node, background);
    }
  };
  visit(root, 'white');
  return ranges.sort((a, b) => a.start - b.start);
}
