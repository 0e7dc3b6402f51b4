import { oneOf } from '../../text/word-list.ts';
import { resolvePath } from '../paths.ts';
import { EMPTY, literal, UNKNOWN } from '../values.ts';
import type { Value } from '../vocabulary.ts';
import { type Call, parseArguments, type Program, type Programs, texts } from './call.ts';
import { runInner } from './wrappers.ts';

const REGISTRY = '-i --index-url --extra-index-url --index --default-index --registry --source';
const VALUED = `${REGISTRY} -r -c -t -f -n -p -o -C --requirement --constraint --target --prefix --python --name --channel --with
  --find-links --from --package --trusted-host --version --features --filter --cwd --directory --project --extra --group --platform`;
const isInstall = oneOf('install i add reinstall get require inject');

function install(
  { machine, at }: Call,
  manager: string,
  packages: readonly Value[],
  registry: Value | undefined,
): Value {
  for (const { text, from } of packages.length > 0 ? packages : [literal('.')]) {
    machine.add({ kind: 'install', at, target: text, from, manager, registry: registry?.text });
    // A package in a file that was downloaded brings code that runs as it is installed.
    if (/\.(?:whl|tgz|tar\.gz|deb|rpm|gem)$/.test(text) && !text.includes('://'))
      machine.start({ text, from }, at, {}, 'other');
  }
  return UNKNOWN;
}

function manager(name?: string): Program {
  return (call) => {
    const { machine, at } = call;
    const { operands, last } = parseArguments(
      call.args,
      name === 'pip' || name === 'conda' ? VALUED : VALUED.replace(/-[ifrt] /g, ''),
    );
    const words = texts(operands);
    const [key, value] = operands.slice(words.indexOf('set') + 1);
    if (/^(?:config )?set /.test(words.join(' ')) && key && value) {
      machine.add({ kind: 'set', at, target: `${name ?? call.name} ${key.text}`, from: value.from, value: value.text });
      return EMPTY;
    }
    if (/^(?:run|exec|dlx)$/.test(words[0] ?? '') && (name !== 'npm' || words[0] !== 'run')) {
      const inner = { ...call, args: call.args.slice(call.args.indexOf(operands[0] ?? EMPTY) + 1) };
      return words[0] === 'dlx' ? launcher('npm')(inner) : runTool(inner);
    }
    if (name === 'npm' && !words.slice(0, 2).some(isInstall))
      machine.follows(`${last('--prefix --cwd -C')?.text ?? '.'}/package.json`);
    const verb = words.slice(0, 2).findIndex(isInstall);
    return verb < 0 ? UNKNOWN : install(call, name ?? call.name, operands.slice(verb + 1), last(REGISTRY));
  };
}

function runTool(call: Call): Value {
  const { operands } = parseArguments(call.args, VALUED, true);
  const [first] = operands;
  if (first && /^https?:/.test(first.text)) {
    const response = call.machine.add({
      kind: 'connect',
      at: call.at,
      target: first.text,
      from: first.from,
      socket: false,
    });
    return call.machine.evaluate('other', { ...UNKNOWN, from: [response] }, call.at);
  }
  return runInner(call, first?.text.endsWith('.py') ? [literal('python'), ...operands] : operands);
}

/** Fetches a package and runs its program. */
function launcher(name: string): Program {
  return (call) => {
    const { operands, last } = parseArguments(call.args, VALUED, true);
    const [first, ...rest] = operands;
    const code = last('-c');
    if (code) return call.machine.evaluate('shell', code, call.at);
    if (!first) return UNKNOWN;
    install(call, name, [last('-p --package --from') ?? first], last(REGISTRY));
    return first.text.includes(':')
      ? UNKNOWN
      : runInner(call, [{ ...first, text: first.text.replace(/(?<=.)@.*/, '').replace(/.*\//, '') }, ...rest]);
  };
}

export const packages: Programs = {
  'pip pipx uv poetry pdm pipenv rye hatch': manager('pip'),
  'npm pnpm yarn cnpm': manager('npm'),
  'conda mamba micromamba pixi': manager('conda'),
  'apt apt-get aptitude yum dnf zypper apk brew port snap choco winget scoop gem bundle composer': manager(),
  'cargo go'(call) {
    return call.args[0]?.text === 'run' ? UNKNOWN : manager()(call);
  },
  'dpkg rpm'(call) {
    const { operands, has } = parseArguments(call.args);
    return has('-i -U --install') && !has('-q') ? install(call, call.name, operands, undefined) : UNKNOWN;
  },
  'make gmake'({ machine, args }) {
    const { last } = parseArguments(args, '-C -f --directory --file');
    machine.follows(resolvePath(last('-f --file')?.text ?? 'Makefile', last('-C --directory')?.text));
    return UNKNOWN;
  },
  'npx bunx pnpx': launcher('npm'),
  uvx: launcher('pip'),
};
