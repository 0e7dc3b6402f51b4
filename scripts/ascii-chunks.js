// Node reads an ASCII file twice as fast as one with any other character in it, and V8 holds it in half the memory.

/** After a backslash an escape would mean something else, so such a character stays. */
const OTHER_THAN_ASCII = /(?<!\\)[^\0-\x7f]+/g;

const escaped = (text) => text.replace(/[\s\S]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);

/** The literal parts of tagged templates, in which an escape is not read as one. */
function* taggedParts(node) {
  if (node.type === 'TaggedTemplateExpression') yield* node.quasi.quasis.map((part) => ({ ...part, tag: node.tag }));
  for (const child of Object.values(node)) if (typeof child === 'object' && child !== null) yield* taggedParts(child);
}

function inAscii(code, tree) {
  const parts = [...taggedParts(tree)];
  return code.replace(OTHER_THAN_ASCII, (text, at) => {
    const tag = parts.find(({ start, end }) => start <= at && at < end)?.tag;
    if (!tag) return escaped(text);
    return code.slice(tag.start, tag.end) === 'String.raw' ? `\${"${escaped(text)}"}` : text;
  });
}

/** A plug-in for the build that spells other characters as escapes. It runs last, since minifying would undo it. */
export const asciiChunks = {
  name: 'ascii-chunks',
  generateBundle(_, bundle) {
    for (const chunk of Object.values(bundle)) {
      if (chunk.type === 'chunk' && /[^\0-\x7f]/.test(chunk.code))
        chunk.code = inAscii(chunk.code, this.parse(chunk.code));
    }
  },
};
