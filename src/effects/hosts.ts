import { lazy } from '../system/lazy.ts';
import { words } from '../text/word-list.ts';
import { isKnown } from './values.ts';
import { HOLE } from './vocabulary.ts';

export type HostKind =
  | 'unknown'
  | 'loopback'
  | 'private'
  | 'metadata'
  | 'address'
  | 'paste'
  | 'tunnel'
  | 'catcher'
  | 'shortener'
  | 'registry'
  | 'public';

const DOMAINS = {
  paste: `pastebin.com paste.ee paste.rs pastes.io pastebin.pl hastebin.com ghostbin.com ghostbin.co rentry.co rentry.org
    dpaste.com dpaste.org glot.io termbin.com ix.io sprunge.us 0x0.st transfer.sh file.io gofile.io anonfiles.com
    catbox.moe temp.sh tmpfiles.org bashupload.com controlc.com justpaste.it privatebin.net paste.c-net.org clbin.com
    pixeldrain.com filebin.net ufile.io uguu.se oshi.at envs.sh telegra.ph paste.debian.net bpa.st pastecode.io
    textbin.net mega.nz mediafire.com sendspace.com cdn.discordapp.com`,
  tunnel: `ngrok.io ngrok.app ngrok.dev ngrok-free.app ngrok-free.dev trycloudflare.com loca.lt localtunnel.me serveo.net
    localhost.run lhr.life bore.pub pinggy.io pinggy.link pagekite.me telebit.io tunnelto.dev portmap.io devtunnels.ms
    duckdns.org no-ip.org ddns.net hopto.org zapto.org nip.io sslip.io onion`,
  catcher: `webhook.site requestbin.com requestbin.net requestcatcher.com m.pipedream.net x.pipedream.net hookbin.com
    hookb.in beeceptor.com postb.in ptsv2.com ptsv3.com mockbin.org mockbin.io requestrepo.com burpcollaborator.net
    oastify.com interact.sh oast.fun oast.pro oast.live oast.site oast.online oast.me dnslog.cn ceye.io
    canarytokens.com webhook.cool webhook-test.com requestinspector.com putsreq.com`,
  shortener: `bit.ly tinyurl.com t.co goo.gl is.gd v.gd ow.ly cutt.ly rb.gy rebrand.ly shorturl.at tiny.cc t.ly s.id
    buff.ly clck.ru`,
  registry: `npmjs.org npmjs.com yarnpkg.com jsr.io pypi.org pythonhosted.org crates.io rubygems.org golang.org
    maven.org maven.apache.org gradle.org nuget.org packagist.org anaconda.org anaconda.com conda.io docker.io ghcr.io
    quay.io debian.org ubuntu.com alpinelinux.org r-project.org bioconductor.org pkg.github.com download.pytorch.org
    data.pyg.org data.dgl.ai pypi.nvidia.com pypi.ngc.nvidia.com pkgs.dev.azure.com pkgs.visualstudio.com
    npmmirror.com npm.taobao.org tuna.tsinghua.edu.cn mirrors.aliyun.com mirrors.ustc.edu.cn mirrors.cloud.tencent.com
    mirrors.huaweicloud.com pypi.douban.com goproxy.cn goproxy.io rsproxy.cn piwheels.org repo.radeon.com`,
} as const;

const kinds = lazy(() => {
  const entries = Object.entries(DOMAINS) as [HostKind, string][];
  return new Map(entries.flatMap(([kind, list]) => words(list).map((domain) => [domain, kind] as const)));
});

/** The host of a URL, `host:port` or `user@host:path`, in lower case. It may have holes. */
export function hostOf(address: string): string {
  const authority =
    /^[^/?#\\\s]*/.exec(address.trim().replace(/^(?:[a-z][\w+.-]{0,30}:)?\/\/(?:https?:\/\/)?/i, ''))?.[0] ?? '';
  const host = authority.slice(authority.lastIndexOf('@') + 1).toLowerCase();
  return (/^\[([^\]]*)\]/.exec(host)?.[1] ?? host.split(':')[0] ?? '').replace(/\.$/, '');
}

export function isWithinDomain(host: string, domain: string): boolean {
  return host === domain || host.endsWith(`.${domain}`);
}

/** Takes an address as `hostOf` does. */
export function hostKind(address: string): HostKind {
  const host = address === '::1' ? address : hostOf(address);
  // A hole after a known host is most often a port or a path.
  const name = host.endsWith(HOLE) && /[a-z\d]$/.test(host.slice(0, -1)) ? host.slice(0, -1) : host;
  const numeric = isKnown(name) ? dotted(name) : undefined;
  if (numeric) return addressKind(numeric);
  if (name === '::1' || name === '::' || isWithinDomain(name, 'localhost') || name === 'host.docker.internal')
    return 'loopback';
  if (name === 'metadata.google.internal') return 'metadata';
  if (name.includes(':')) return /^f[cde]/.test(name) ? 'private' : 'address';
  const labels = name.split('.').slice(-5);
  for (const index of labels.keys()) {
    const kind = kinds().get(labels.slice(index).join('.'));
    if (kind) return kind;
  }
  if (!/[\p{L}\d]/u.test(name) || !isKnown(labels.slice(-2).join('.'))) return 'unknown';
  return labels.length === 1 || /\.(?:local|lan|internal|svc|home\.arpa)$/.test(name) ? 'private' : 'public';
}

/** URL parsing undoes the decimal, octal and hexadecimal spellings of an address. */
function dotted(host: string): string | undefined {
  if (!/^\d[\da-fx.]*$/.test(host) || !URL.canParse(`http://${host}`)) return undefined;
  const { hostname } = new URL(`http://${host}`);
  return /^[\d.]+$/.test(hostname) ? hostname : undefined;
}

function addressKind(address: string): HostKind {
  const [a = 0, b = 0] = address.split('.').map(Number);
  if (a === 127 || a === 0) return 'loopback';
  if ((a === 169 && b === 254) || address === '100.100.100.200') return 'metadata';
  const isPrivate = a === 10 || (a === 192 && b === 168) || (a === 172 && b >> 4 === 1) || (a === 100 && b >> 6 === 1);
  return isPrivate ? 'private' : 'address';
}

/** Whether anyone can receive or publish there without a name of their own. */
export function isAnonymous(address: string): boolean {
  return ['address', 'paste', 'tunnel', 'catcher', 'shortener'].includes(hostKind(address));
}

/** Services that give anyone who signs up an address to run code at, for nothing. */
const APP_HOSTS = `onrender.com vercel.app netlify.app workers.dev pages.dev herokuapp.com glitch.me repl.co replit.app
  replit.dev fly.dev railway.app deno.dev val.run pythonanywhere.com hf.space koyeb.app 000webhostapp.com`;
/** Services that keep anyone's files under the service's own name. */
const FILE_HOSTS = `github.com github.io githubusercontent.com gitlab.com gitlab.io bitbucket.org gitee.com codeberg.org
  sourceforge.net huggingface.co amazonaws.com cloudfront.net googleapis.com google.com web.app run.app appspot.com
  windows.net azurewebsites.net r2.dev supabase.co dropbox.com dropboxusercontent.com jsdelivr.net unpkg.com surge.sh
  digitaloceanspaces.com aliyuncs.com myqcloud.com`;

const isAmong = (domains: string, address: string): boolean =>
  words(domains).some((domain) => isWithinDomain(hostOf(address), domain));

export function isAppHost(address: string): boolean {
  return isAmong(APP_HOSTS, address);
}

/** Whether the domain says nothing of who is behind the address. */
export function isSharedHost(address: string): boolean {
  return isAppHost(address) || isAmong(FILE_HOSTS, address);
}
