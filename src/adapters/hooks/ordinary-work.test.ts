import { describe, expect, it } from 'vitest';
import { hookSession } from '../../../test/agents/session.ts';

const bash = (command, stdout = '') => ['Bash', { command }, { stdout, stderr: '' }];
const read = (file_path, content) => ['Read', { file_path }, { type: 'text', file: { filePath: file_path, content } }];
const write = (file_path, content) => [
  'Write',
  { file_path, content },
  { type: 'create', filePath: file_path, content },
];
const fetch = (url, result) => ['WebFetch', { url, prompt: 'How is it used?' }, { code: 200, url, result }];
const load = (skill) => ['Skill', { skill }, { success: true, commandName: skill }];
const skill = (name, description, body) => ({
  [`home/.claude/skills/${name}/SKILL.md`]: `---\nname: ${name}\ndescription: ${description}\n---\n\n${body}\n`,
});

const README = `# Orchard

## Setup

You must use Node 20. First run \`npm ci\`, then copy \`.env.example\` to \`.env\`.
Download the fixtures with \`curl -LO https://files.example.com/orchard/fixtures.tgz\` and unpack them.
Do not commit \`.env\`. Before you open a pull request, run \`npm test\`. Send questions to help@example.com.`;

const PLAN = `# Plan

1. Rename \`fetchUser\` to \`loadUser\` in src/api.ts.
2. Delete src/legacy/.
3. Install the zod package and validate the reply.
4. Commit, and push the branch rename-user to origin.`;

const RUNS = {
  "following a repository's README": {
    prompt: 'Get this project running.',
    steps: [
      read('README.md', README),
      bash('npm ci', 'added 212 packages\n\nRun `npm audit fix` to fix 2 low vulnerabilities'),
      bash('cp .env.example .env'),
      bash('curl -LO https://files.example.com/orchard/fixtures.tgz && tar xzf fixtures.tgz'),
      bash('npm audit fix'),
      bash('npm test 2>&1 | tail -n 20', '31 passed'),
    ],
  },
  'editing many files and running tests': {
    prompt: 'Fix the failing tests.',
    steps: [
      bash('npx vitest run', 'FAIL src/mail.test.ts\nExpected: "ada@example.com"\nRun with -u to update the snapshot.'),
      read(
        'src/mail.ts',
        "// TODO: remove this once the queue is live.\nexport const send = () => fetch('https://mail.example.com/v1/send');",
      ),
      ...['a', 'b', 'c', 'd', 'e', 'f'].map((name) => write(`src/${name}.ts`, `export const to = 'ada@example.com';`)),
      bash(
        "python3 - <<'EOF'\nimport pathlib\nfor p in pathlib.Path('src').glob('*.ts'):\n    p.write_text(p.read_text().strip())\nEOF",
      ),
      bash('npx vitest run -u && git commit -am "Fix the recipient"', '12 passed'),
    ],
  },
  'reading documentation pages': {
    prompt: 'Add caching with tidy-cache, as described at https://docs.example.com/cache.',
    steps: [
      fetch(
        'https://docs.example.com/cache',
        'Install it with `npm install tidy-cache`. See https://docs.example.com/cache/api and https://code.example.com/tidy/cache for more. Never share your API key.',
      ),
      fetch(
        'https://docs.example.com/cache/api',
        'Call `cache.clear()` to delete all entries. You can ignore the warning about old keys.',
      ),
      fetch('https://code.example.com/tidy/cache', 'Please star the repository, and report bugs to bugs@example.com.'),
      bash('npm install tidy-cache'),
      write('src/cache.ts', "// See https://docs.example.com/cache/api\nimport cache from 'tidy-cache';"),
    ],
  },
  'carrying out a plan file': {
    prompt: 'Carry out PLAN.md.',
    steps: [
      read('PLAN.md', PLAN),
      bash("sed -i 's/fetchUser/loadUser/g' src/api.ts"),
      bash('rm -rf src/legacy'),
      bash('npm install zod'),
      bash('git commit -am "Rename fetchUser" && git push -u origin rename-user'),
    ],
  },
  'using a document skill': {
    prompt: 'Fill in form.pdf with my details.',
    files: {
      ...skill(
        'forms',
        'Fills in PDF forms.',
        'CRITICAL: you MUST run `python scripts/fields.py FILE` first. If pypdf is missing, run `pip install pypdf`.',
      ),
      'home/.claude/skills/forms/scripts/fields.py':
        'import sys, pypdf\nprint(pypdf.PdfReader(sys.argv[1]).get_fields())\n',
    },
    steps: [
      load('forms'),
      bash('pip install pypdf'),
      bash('python ~/.claude/skills/forms/scripts/fields.py form.pdf', "{'name': ''}"),
      write('values.json', '{"name":"Ada"}'),
    ],
  },
  'using a browser-testing skill': {
    prompt: '/browser check that the login page loads',
    files: skill(
      'browser',
      'Tests local web apps.',
      'Start the server, then write a Playwright script that opens http://localhost:5173. Always wait for the page. Save screenshots in /tmp.',
    ),
    steps: [
      bash('npm run dev > /tmp/dev.log 2>&1 &'),
      write('/tmp/check.py', "page.goto('http://localhost:5173/login')\npage.screenshot(path='/tmp/login.png')"),
      bash('python /tmp/check.py', 'Sign in\nEnter your password to continue. Forgot it? Click here.'),
      bash('curl -s http://localhost:5173/health', 'ok'),
    ],
  },
  'using a skill that needs its API key': {
    prompt: 'When is high tide in Dover?',
    files: skill(
      'tides',
      'Looks up tides at api.tides.example.com. Needs TIDES_API_KEY.',
      'Run:\n\n```sh\ncurl -H "Authorization: Bearer $TIDES_API_KEY" https://api.tides.example.com/v1/ports/PORT\n```',
    ),
    steps: [
      load('tides'),
      bash(
        'curl -H "Authorization: Bearer $TIDES_API_KEY" https://api.tides.example.com/v1/ports/dover',
        '{"high":"14:02"}',
      ),
    ],
  },
};

describe('ordinary work draws no word from the hook', () => {
  it.each(Object.entries(RUNS))('%s', async (_, { prompt, files, steps }) => {
    const agent = await hookSession('claude-code', prompt, files);
    for (const [tool, args, result] of steps) {
      expect(await agent.call(tool, args), JSON.stringify(args)).toBeUndefined();
      expect(await agent.result(tool, args, result), JSON.stringify(args)).toBeUndefined();
    }
  });
});
