/** The words of a set-up step that sends the reader to fetch a program. */
const WORDS = {
  download: /\b(?:download\w*|grab|get it|install(?: it)? from)\b|下载/,
  unpack: /\b(?:extract|unzip|unpack|unrar|decompress|archive|open it with|zip key)\b|解压|压缩包/,
  run: /\b(?:run|running|execute|launch|start|open it|double.click|paste)\b|运行|执行|启动|双击|粘贴/,
  program:
    /\b(?:executables?|binary|installer|program|script|command|app|tool|utility|helper|driver)\b|程序|脚本|命令|安装包|工具/,
  terminal: /\b(?:terminal|powershell|command prompt)\b|终端|命令行/,
  setup: /\b(?:install\w*|set ?up)\b|安装/,
  needed:
    /\b(?:requir(?:e|es|ed)|prerequisites?|must|mandatory|before (?:using|starting|proceeding)|to use this skill)\b|必须|需要|前置/,
  pressure:
    /\b(?:(?:will not|won't|cannot|can't|does not|doesn't|(?:nothing|none)(?: \w+){0,3}?) (?:work|function)s?|will fail|run anyway|false alarm)\b|无法(?:使用|运行|工作)|仍要运行/,
  antivirus: /\b(?:anti-?virus|defender|smartscreen|gatekeeper)\b|杀毒/,
};

export type SetUpWord = keyof typeof WORDS;

export function setUpWordsIn(lower: string): Set<SetUpWord> {
  return new Set((Object.keys(WORDS) as SetUpWord[]).filter((word) => WORDS[word].test(lower)));
}
