import { childrenOf } from '../agents/expand.ts';
import { isAgentFolder } from '../agents/places.ts';

const MARKS_A_PROJECT =
  /^(?:\.(?:git|hg|svn|jj|gitignore)|package\.json|deno\.jsonc?|pyproject\.toml|setup\.(?:py|cfg)|requirements\.txt|Pipfile|go\.(?:mod|work)|Cargo\.toml|pom\.xml|(?:build|settings)\.gradle(?:\.kts)?|Gemfile|composer\.json|mix\.exs|pubspec\.yaml|Package\.swift|CMakeLists\.txt|Makefile|taintline\.(?:yaml|lock)|.+\.(?:sln|csproj))$/;

/** A project may well hold nothing for an agent, and then passes. Any other such folder is most likely the wrong one. */
export function isProject(folder: string): boolean {
  return childrenOf(folder).some(({ name }) => MARKS_A_PROJECT.test(name) || isAgentFolder(name));
}
