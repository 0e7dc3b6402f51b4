import { UNKNOWN, withText } from '../values.ts';
import type { Value } from '../vocabulary.ts';
import { type Call, parseArguments, type Program, type Programs } from './call.ts';
import { agentInstalls } from './agent-plugins.ts';
import { afterVerb, install } from './installs.ts';

const REMOTE = /^(?:[\w+]+:\/\/|git@|(?:github|gitlab|bitbucket|gh):)/;

function fetched(call: Call, sources: readonly Value[]): Value {
  const spelt = sources.map((source) => withText(source, source.text.replace(/^gh:/, 'github:')));
  return spelt.length > 0 ? install(call, 'git', spelt) : UNKNOWN;
}

/** For a tool that brings in the code at any address among its arguments, after one of `verbs` if they are given. */
function fromAddresses(verbs?: string): Program {
  return (call) => {
    if (verbs !== undefined && !afterVerb(parseArguments(call.args).operands, verbs)) return UNKNOWN;
    const values = call.args.map((word) => withText(word, word.text.replace(/^--[\w-]+=/, '')));
    return fetched(
      call,
      values.filter(({ text }) => REMOTE.test(text)),
    );
  };
}

/** What a generator that is launched to make a project is told to fetch. */
export const template = fromAddresses();

/** Tools that add templates, plug-ins and extensions. */
export const addOns: Programs = {
  'cookiecutter copier cruft cargo-generate giget create-next-app create-astro create-expo-app create-react-router':
    template,
  'degit tiged': (call) => fetched(call, parseArguments(call.args).operands.slice(0, 1)),
  'shadcn shadcn-ui': fromAddresses('add, init'),
  asdf: fromAddresses('plugin add, plugin-add'),
  nix: fromAddresses('run, shell, develop, build, profile install, profile add'),
  'pre-commit': fromAddresses('try-repo'),
  'skills add-skill openskills clawhub': (call) => agentInstalls(call) ?? UNKNOWN,
  'code code-insiders codium cursor windsurf code-server'(call) {
    const named = parseArguments(call.args, '--install-extension').all('--install-extension');
    return named.length > 0 ? install(call, 'code', named) : UNKNOWN;
  },
};
