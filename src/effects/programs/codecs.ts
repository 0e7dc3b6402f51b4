import { derived, EMPTY, unknown, UNKNOWN, withText } from '../values.ts';
import type { Value } from '../vocabulary.ts';
import { type Call, contentOf, emit, parseArguments, type Program, type Programs } from './call.ts';

function encode({ machine, at }: Call, encoding: string, { from }: Value): Value {
  return unknown(machine.add({ kind: 'encode', at, target: encoding, from }));
}

const baseN: Program = (call) => {
  const { operands, has, last, all } = parseArguments(call.args, '-w -o -b --wrap');
  const content = contentOf(call, [...operands, ...all('--input')]);
  const encoding = call.name === 'base32' || has('--base32') ? 'base32' : has('--base16') ? 'hex' : 'base64';
  return emit(
    call,
    last('-o'),
    has('-d -D --decode') ? call.machine.decode(encoding, content, call.at) : encode(call, encoding, content),
  );
};

const compressor: Program = (call) => {
  const { machine, at, name } = call;
  const { operands, has } = parseArguments(call.args);
  const inflates = has('-d --decompress') || /un|cat$/.test(name);
  const convert = (files: readonly Value[]): Value => {
    const content = contentOf(call, files);
    // Unpacking a file is ordinary. It only counts as decoding when the data are written out in the code.
    return inflates && content.text.length > 1 ? machine.decode('gzip', content, at) : derived([content]);
  };
  if (operands.length === 0 || has('-c --stdout') || name.endsWith('cat')) return convert(operands);
  for (const file of operands)
    machine.write(withText(file, inflates ? file.text.replace(/\.\w+$/, '') : `${file.text}.gz`), convert([file]), at);
  return EMPTY;
};

const openssl: Program = (call) => {
  const { machine, at } = call;
  const { operands, last, all } = parseArguments(
    call.args,
    '-in -out -keyout -connect -key -inkey -pass -k -K -iv -subj -days -config -hmac',
  );
  const command = operands[0]?.text ?? '';
  const flags = new Set(call.args.map(({ text }) => text));
  const address = last('-connect');
  if (command === 's_client' && address) {
    const from = call.input?.from ?? [];
    return unknown(machine.add({ kind: 'connect', at, target: address.text, from, socket: true }));
  }
  for (const key of all('-keyout')) machine.write(key, UNKNOWN, at);
  if (!/^(?:enc|base64|aes|des|rsa|pkey$|pkeyutl|ec$)/.test(command) || flags.has('-pubout') || flags.has('-noout'))
    return emit(call, last('-out'), UNKNOWN);
  const content = contentOf(call, all('-in'));
  const plain = command === 'base64' || ![...flags].some((flag) => /^-?(?:aes|des|chacha)/.test(flag));
  return emit(
    call,
    last('-out'),
    flags.has('-d') ? machine.decode(plain ? 'base64' : 'cipher', content, at) : derived([content]),
  );
};

export const codecs: Programs = {
  'base64 base32 basenc': baseN,
  'gzip gunzip zcat bzip2 bunzip2 bzcat xz unxz xzcat zstd unzstd': compressor,
  openssl,
  xxd(call) {
    const [input, output] = parseArguments(call.args, '-c -l -s -g').operands;
    const content = contentOf(call, input ? [input] : []);
    const reverts = call.args.some(({ text }) => /^-p?r/.test(text));
    return emit(call, output, reverts ? call.machine.decode('hex', content, call.at) : encode(call, 'hex', content));
  },
  rev: (call) => call.machine.decode('reversed', contentOf(call, parseArguments(call.args).operands), call.at),
  uudecode: (call) =>
    call.machine.decode('uuencode', contentOf(call, parseArguments(call.args, '-o').operands), call.at),
  'gpg gpg2 age'(call) {
    const { operands, has, last } = parseArguments(call.args, '-o -r -u --output --recipient --passphrase --keyserver');
    if (has('--export-secret-keys --export-secret-key --export-secret-subkeys')) {
      return emit(call, last('-o --output'), call.machine.read(withText(EMPTY, '~/.gnupg/private-keys-v1.d'), call.at));
    }
    return has('-c -e -d --symmetric --encrypt --decrypt --dearmor')
      ? emit(call, last('-o --output'), derived([contentOf(call, operands)]))
      : undefined;
  },
};
