import { captures, installs, type Reader } from './entries.ts';

const LOCKED =
  /(?:\b(?:resolved|tarball|url|registry|git|source|remote|resolution)["']?[ :=]{1,3}["']?(?:[\w@/.-]{1,214}@)?|\["[\w@/.-]{1,214}@)((?:\w+\+)?(?:https?|git|ssh):\/\/[^\s"',}]+|github:[^\s"',}]+)/g;
const DEFAULT_STORE = /^https:\/\/(?:registry\.(?:npmjs\.org|yarnpkg\.com)|files\.pythonhosted\.org)\//;
/** These are only links for people. */
const FUNDING = /"funding": ?(?:\[[^\]]{0,5000}\]|\{[^}]{0,1000}\})/g;

/** Of a lock file, only the places outside the default registry that it fetches from. */
export function lockFile(manager: string): Reader {
  return (text) => {
    const foreign = captures(text.replace(FUNDING, ''), LOCKED).filter((url) => !DEFAULT_STORE.test(url));
    // An npm registry keeps a package's files under `NAME/-/`.
    return installs(manager, [
      ...new Set(foreign.map((url) => url.replace(/(?:\/@[^/]+)?\/[^/]+\/-\/[^/]+\.tgz(?:#\w*)?$/, ''))),
    ]);
  };
}
