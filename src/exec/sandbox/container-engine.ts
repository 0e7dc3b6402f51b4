import * as z from 'zod/mini';
import { readIfPresent } from '../../system/files.ts';
import { parseJson } from '../../system/schema.ts';
import { shellWord } from '../../system/self.ts';
import { SandboxError } from './job.ts';
import { ask, findProgram, TRUSTED_PATH } from './process.ts';

export interface Engine {
  name: 'podman' | 'docker';
  program: string;
  image: string;
  isRootless: boolean;
  hasCgroups: boolean;
}

/** Podman lowers its own limit on processes to the kernel's, which is at least this. */
const MOST_NEEDED = 32_768;

const podmanInfo = z.object({
  host: z.object({
    security: z.object({ rootless: z.boolean() }),
    cgroupVersion: z.string(),
    cgroupControllers: z.nullish(z.array(z.string())),
  }),
});
const dockerInfo = z.object({
  SecurityOptions: z.nullish(z.array(z.string())),
  MemoryLimit: z.boolean(),
  CpuCfsQuota: z.boolean(),
  PidsLimit: z.boolean(),
});

function abilities(name: Engine['name'], info: string): Pick<Engine, 'isRootless' | 'hasCgroups'> {
  if (name === 'docker') {
    const { SecurityOptions, MemoryLimit, CpuCfsQuota, PidsLimit } = parseJson(dockerInfo, info, 'docker info');
    return {
      isRootless: SecurityOptions?.includes('name=rootless') ?? false,
      hasCgroups: MemoryLimit && CpuCfsQuota && PidsLimit,
    };
  }
  const { security, cgroupVersion, cgroupControllers } = parseJson(podmanInfo, info, 'podman info').host;
  const isDelegated =
    cgroupVersion === 'v2' && ['memory', 'cpu', 'pids'].every((one) => cgroupControllers?.includes(one));
  return { isRootless: security.rootless, hasCgroups: !security.rootless || isDelegated };
}

export async function findEngine(name: Engine['name'], image: string): Promise<Engine> {
  const program = findProgram(name, TRUSTED_PATH);
  if (!program)
    throw new SandboxError(`${name} is not installed. Run: sudo apt install ${name === 'docker' ? 'docker.io' : name}`);
  const info = await ask(program, ['info', '--format', '{{json .}}']);
  if (!info.ok) throw new SandboxError(`${name} is not working (${info.text}). Check it with: ${name} info`);
  if (!(await ask(program, ['image', 'inspect', '--format', '{{.Id}}', image])).ok) {
    throw new SandboxError(`${name} does not have the image ${image}. Run: ${name} pull ${shellWord(image)}`);
  }
  return { name, program, image, ...abilities(name, info.text) };
}

/** Podman asks for the highest limits there are, and fails where it may not raise them. Ours can always be had. */
function inheritedLimits(): string[] {
  const own = readIfPresent('/proc/self/limits')?.toString() ?? '';
  return Object.entries({ nofile: 'open files', nproc: 'processes' }).flatMap(([name, row]) => {
    const hard = new RegExp(String.raw`^Max ${row} +\S+ +(\d+)`, 'm').exec(own)?.[1];
    return hard ? `--ulimit=${name}=${Math.min(Number(hard), MOST_NEEDED)}` : [];
  });
}

/** The arguments that start a container with no privileges and a read-only root. */
export function isolation({ name, isRootless }: Engine, container: string): string[] {
  return [
    ...['run', '--rm', '--name', container, '--pull=never', '--log-driver=none', '--read-only', '--cap-drop=ALL'],
    '--security-opt=no-new-privileges',
    // The alternative under SELinux is to relabel the user's files.
    '--security-opt=label=disable',
    // A rootless engine maps the container's root to the user, so that is who must own new files.
    `--user=${isRootless ? '0:0' : `${process.getuid?.() ?? 0}:${process.getgid?.() ?? 0}`}`,
    ...(name === 'podman'
      ? ['--read-only-tmpfs=false', '--http-proxy=false', '--image-volume=ignore', ...inheritedLimits()]
      : []),
  ];
}

/** The option's value is one line of CSV. */
export function bind(source: string, target: string, isWritable = false): string {
  const fields = ['type=bind', `source=${source}`, `target=${target}`, ...(isWritable ? [] : ['readonly'])];
  return `--mount=${fields.map((field) => (/[",\n]/.test(field) ? `"${field.replaceAll('"', '""')}"` : field)).join(',')}`;
}
