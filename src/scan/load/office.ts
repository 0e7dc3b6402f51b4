import type { SkillFile } from '../skill.ts';

const PARTS_WITH_WORDS = [
  /!word\/(?:document|comments|footnotes|endnotes|header\d*|footer\d*)\.xml$/,
  /!ppt\/(?:slides|notesSlides|comments)\/\w+\.xml$/,
  /!xl\/(?:sharedStrings|comments\d*)\.xml$/,
  /\.od[pst]!content\.xml$/,
];

const ENTITIES: Record<string, string> = { amp: '&', lt: '<', gt: '>', quot: '"', apos: "'" };

/** An Office document cuts its sentences into runs of markup. This gives the words back, a paragraph to a line. */
export function withOfficeText(file: SkillFile): SkillFile {
  if (file.text === undefined || !file.container || !PARTS_WITH_WORDS.some((part) => part.test(file.path))) return file;
  const text = file.text
    .replace(/<\/(?:\w+:[hp]|si|comment)>|<\w+:br\/>/g, '\n')
    .replace(/<[\w/?][^<>]*>/g, '')
    .replace(/&(#?)(\w{1,7});/g, (whole, numeric: string, name: string) => {
      if (!numeric) return Object.hasOwn(ENTITIES, name) ? (ENTITIES[name] ?? whole) : whole;
      const code = Number(`0${name}`);
      return Number.isInteger(code) && code <= 0x10ffff ? String.fromCodePoint(code) : whole;
    });
  return { ...file, type: 'text', format: 'office', text };
}
