import { derived, EMPTY, literal, UNKNOWN, withText } from '../values.ts';
import type { Value } from '../vocabulary.ts';
import { type Call, contentOf, emit, parseArguments, type Program, type Programs, remove } from './call.ts';

function extract(call: Call, archive: Value | undefined, folder: Value | undefined, prints: boolean): Value {
  const content = derived([contentOf(call, archive ? [archive] : [])]);
  if (prints) return content;
  call.machine.unpack(folder ?? literal('.'), content, call.at);
  return EMPTY;
}

const TAR_COMMANDS =
  '-I -F --to-command --use-compress-program --info-script --new-volume-script --rsh-command --checkpoint-action';

const tar: Program = (call) => {
  // In the old form the first word is a bundle of options with no dash, and the archive follows it wherever `f` stands.
  const args = call.args.map((value, index) =>
    index === 0 && /^[a-z]+$/i.test(value.text) ? withText(value, `-${value.text.replace(/f(.*)/, '$1f')}`) : value,
  );
  const { operands, has, last, all } = parseArguments(
    args,
    `-f -C -T -X --file --directory --exclude --files-from ${TAR_COMMANDS}`,
  );
  const [archive, folder] = [last('-f --file'), last('-C --directory')];
  for (const action of all(TAR_COMMANDS))
    call.machine.evaluate('shell', withText(action, action.text.replace(/^exec=/, '')), call.at);
  if (has('-x --extract --get')) return extract(call, archive, folder, has('-O --to-stdout'));
  if (!has('-c -r -u --create --append')) return UNKNOWN;
  const members = operands.map((path) =>
    folder && !/^[/~]/.test(path.text) ? withText(path, `${folder.text}/${path.text}`) : path,
  );
  const listed = all('-T --files-from').map((list) => call.machine.read(contentOf(call, [list]), call.at));
  const content = derived([...members.map((path) => call.machine.read(path, call.at)), ...listed]);
  if (has('--remove-files')) for (const path of members) remove(call, path, true);
  return emit(call, archive, content);
};

export const archives: Programs = {
  'tar bsdtar gtar': tar,
  zip(call) {
    const test = call.args.findIndex(({ text }) => /^(?:-TT|--unzip-command)(?:=|$)/.test(text));
    const tester = test < 0 ? undefined : call.args[call.args[test]?.text.includes('=') ? test : test + 1];
    if (tester) call.machine.evaluate('shell', withText(tester, tester.text.replace(/^-[\w-]+=/, '')), call.at);
    const excluded = call.args.findIndex(({ text }) => text === '-x');
    const [archive, ...members] = parseArguments(
      excluded < 0 ? call.args : call.args.slice(0, excluded),
      '-P',
    ).operands;
    return emit(call, archive, derived([contentOf(call, members)]));
  },
  unzip(call) {
    const { operands, has, last } = parseArguments(call.args, '-d -P');
    return has('-l -t -v') ? UNKNOWN : extract(call, operands[0], last('-d'), has('-p'));
  },
  '7z 7za 7zz rar unrar'(call) {
    const { operands, last } = parseArguments(call.args, '-o -p');
    const [command, archive, ...members] = operands;
    if (command?.text === 'a') return emit(call, archive, derived([contentOf(call, members)]));
    return command?.text === 'x' || command?.text === 'e' ? extract(call, archive, last('-o'), false) : UNKNOWN;
  },
};
