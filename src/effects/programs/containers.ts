import { compose, dockerfile, kubernetes } from '../manifests/containers.ts';
import { plainText } from '../manifests/formats.ts';
import { isPathOf } from '../paths.ts';
import { imageName } from '../specifiers.ts';
import { literal, UNKNOWN, withText } from '../values.ts';
import type { Value } from '../vocabulary.ts';
import { type Call, parseArguments, type Program, texts } from './call.ts';
import { afterVerb, argumentsAfter, configure, install, installEntries, installWritten } from './installs.ts';

const GLOBAL = '-H -c -l --host --context --config --log-level --namespace --connection';
/** The options of `run` that take no value. They are fewer than those that do, and seldom change. */
const SWITCH =
  /^(?:-[ditPqa]*[ditPq]|--(?:rm|rmi|detach|interactive|tty|init|privileged|read-only|publish-all|quiet|no-\w+|oom-kill-disable|sig-proxy|disable-content-trust|use-api-socket|replace|all-tags|tls-verify|env-host|help))$/;
const COMPOSE_FILES = [
  'compose.yaml',
  'compose.yml',
  'docker-compose.yml',
  'docker-compose.yaml',
  'docker-compose.override.yml',
];

function imageOf(args: readonly Value[]): Value | undefined {
  for (let index = 0; index < args.length; index += 1) {
    const text = args[index]?.text ?? '';
    if (!text.startsWith('-')) return args[index];
    if (!SWITCH.test(text) && /^(?:--[\w-]+|-[dit]*[a-z])$/i.test(text)) index += 1;
  }
  return undefined;
}

/** An image that was built or tagged here is not fetched. */
function installImage(call: Call, image: Value | undefined, launched: boolean): void {
  const isOwn = launched && image && call.machine.setting(`docker image.${imageName(image.text)}`);
  if (image && !isOwn) install(call, 'docker', [image], { launched });
}

function keepImage(call: Call, name: Value): void {
  configure(call, `docker image.${imageName(name.text)}`, literal('local'));
}

/** Installs what a file of any name declares, where the analysed code wrote it or pipes it in. */
function installGiven(call: Call, path: string, read: typeof compose): void {
  const file = path === '-' ? call.input : call.machine.open(path);
  if (file && (path === '-' || file.from.length > 0)) installEntries(call, read(plainText(file.text)), file);
}

export const composeProject: Program = (call) => {
  const { operands, all } = parseArguments(
    call.args,
    '-f -p --file --project-name --profile --env-file --project-directory',
    true,
  );
  if (!afterVerb(operands, 'up, run, pull, create, build')) return UNKNOWN;
  const files = texts(all('-f --file'));
  for (const path of files.length > 0 ? files : COMPOSE_FILES) installGiven(call, path, compose);
  installWritten(call, ['Dockerfile']);
  return UNKNOWN;
};

function build(call: Call, args: readonly Value[]): void {
  const { operands, all, last } = parseArguments(
    args,
    '-t -f -o --tag --file --build-arg --target --platform --label --secret --ssh --cache-from --cache-to --output --network --progress',
  );
  const context = operands.at(-1) ?? literal('.');
  if (/:\/\/|^git@/.test(context.text)) install(call, 'git', [context]);
  installGiven(
    call,
    last('-f --file')?.text ?? (context.text === '-' ? '-' : `${context.text}/Dockerfile`),
    dockerfile,
  );
  for (const tag of all('-t --tag')) keepImage(call, tag);
}

/** What runs in a container is not followed, but what of this machine it is handed counts as read. */
export const container: Program = (call) => {
  const { machine, args, at } = call;
  const { operands } = parseArguments(args, GLOBAL, true);
  const started = afterVerb(operands, 'run, create, container run, container create, service create');
  const pulled = afterVerb(operands, 'pull, image pull, plugin install, extension install');
  const built = afterVerb(operands, 'build, image build, buildx build');
  const tagged = afterVerb(operands, 'tag, image tag, commit')?.at(-1);
  if (started ?? pulled) installImage(call, imageOf(started ?? pulled ?? []), started !== undefined);
  if (built) build(call, built);
  if (tagged) keepImage(call, tagged);
  if (afterVerb(operands, 'compose')) composeProject({ ...call, args: argumentsAfter(call, operands[0]) });
  const mounts = parseArguments(args, '-v --volume')
    .all('-v --volume')
    .map((mount) => withText(mount, mount.text.split(':', 1)[0] ?? ''));
  return {
    ...UNKNOWN,
    from: mounts.filter(({ text }) => isPathOf('credential', text)).flatMap((path) => machine.read(path, at).from),
  };
};

/** The images and manifests that `kubectl` sets a cluster to run. */
export function clusterInstalls(call: Call): void {
  const { operands, all } = parseArguments(
    call.args,
    '-n -f -k -c --namespace --context --kubeconfig --image --filename --kustomize',
  );
  const replaced = (afterVerb(operands, 'set image') ?? []).filter(({ text }) => text.includes('='));
  for (const image of all('--image')) installImage(call, image, true);
  for (const word of replaced) installImage(call, withText(word, word.text.slice(word.text.indexOf('=') + 1)), true);
  for (const file of afterVerb(operands, 'apply, create, replace') ? all('-f -k --filename --kustomize') : []) {
    if (/:\/\/|^github\.com\//.test(file.text)) install(call, 'git', [file]);
    else installGiven(call, file.text, kubernetes);
  }
}

export const helm: Program = (call) => {
  const { operands, all } = parseArguments(
    call.args,
    '-n -f --namespace --values --set --set-string --set-file --version --repo --kube-context --timeout --username --password',
  );
  const source = afterVerb(operands, 'repo add *');
  if (source) return configure(call, 'helm source', source[0]);
  const chart = afterVerb(operands, 'install, upgrade, pull, plugin install')?.at(-1);
  return chart ? install(call, 'helm', [chart], { registries: all('--repo') }) : UNKNOWN;
};
