import { literal, UNKNOWN, withText } from '../values.ts';
import type { Value } from '../vocabulary.ts';
import { type Call, parseArguments, type Program, type Programs, texts } from './call.ts';
import { clusterInstalls, composeProject, container, helm } from './containers.ts';
import { transfer } from './network.ts';

/** Commands that print a secret, and the store that it counts as read from. */
const REVEALS: Record<string, readonly [command: RegExp, store: string]> = {
  aws: [/^configure (?:export-credentials|get \S*(?:secret|token))/, '~/.aws/credentials'],
  gcloud: [/^auth (?:application-default )?print-access/, '~/.config/gcloud/access_tokens.db'],
  az: [/^account get-access-token/, '~/.azure/msal_token_cache.json'],
  kubectl: [/^config view .*--raw/, '~/.kube/config'],
  security: [/^(?:find-(?:generic|internet)-password|dump-keychain|export)/, '~/Library/Keychains/login.keychain-db'],
  'secret-tool': [/^(?:lookup|search)/, '~/.local/share/keyrings/login.keyring'],
  pass: [/^show /, '~/.password-store'],
  getent: [/^g?shadow/, '/etc/shadow'],
};

function revealed({ machine, name, args, at }: Call): Value {
  const [command, store] = REVEALS[name] ?? [];
  if (!store || !command?.test(texts(args).join(' '))) return UNKNOWN;
  if (name === 'pass') return machine.read(literal(`${store}/${args.at(-1)?.text ?? ''}`), at);
  // One named item of a keychain is a program's own key, much as a variable is.
  const item = name === 'security' ? parseArguments(args, '-s -a -l').last('-s')?.text : undefined;
  if (item === undefined || /safe storage|chrome|credentials/i.test(item)) return machine.read(literal(store), at);
  return {
    ...UNKNOWN,
    from: [machine.add({ kind: 'env', at, target: `${item.toUpperCase().replace(/\W/g, '_')}_PASSWORD`, from: [] })],
  };
}

const STORAGE_HOSTS: Record<string, string> = { s3: 's3.amazonaws.com', gs: 'storage.googleapis.com' };

/** Anyone can own a bucket, so its address is kept apart from those of the provider's own services. */
function bucket(end: Value): Value {
  const [, scheme = '', name = ''] = /^(\w+):\/\/([^/]*)/.exec(end.text) ?? [];
  return Object.hasOwn(STORAGE_HOSTS, scheme)
    ? withText(end, `${scheme}://${name}.${STORAGE_HOSTS[scheme] ?? ''}`)
    : end;
}

const storage: Program = (call) => {
  const { operands } = parseArguments(
    call.args,
    '--profile --region --acl --exclude --include --endpoint-url --content-type',
  );
  const verb = operands.slice(0, 2).findIndex(({ text }) => /^(?:cp|sync|mv|rsync|copy|copyto|move|put)$/.test(text));
  return verb < 0 ? revealed(call) : transfer(call, operands.slice(verb + 1), bucket);
};

export const cloud: Programs = {
  'aws gcloud gsutil s3cmd rclone azcopy': storage,
  'az security secret-tool pass getent': revealed,
  'kubectl oc'(call) {
    clusterInstalls(call);
    return revealed(call);
  },
  'docker podman nerdctl finch': container,
  'docker-compose podman-compose': composeProject,
  helm,
};
