import { oneOf } from '../../text/word-list.ts';
import { type Act, act, after, type Command } from './phrases.ts';

type Found = Act<'database'>;

const isSqlClient =
  oneOf(`psql pgcli mysql mariadb mycli mysqlsh sqlite3 sqlite litecli duckdb clickhouse clickhouse-client
  cqlsh sqlcmd sqlplus snowsql snow cockroach usql trino presto beeline spark-sql influx cypher-shell sqlite-utils`);
/** Programs of which one subcommand takes SQL. */
const SQL_SUBCOMMANDS = new Map([
  ['wrangler', 'd1 execute'],
  ['turso', 'db shell'],
  ['heroku', 'pg:psql'],
  ['prisma', 'db execute'],
  ['bq', 'query'],
  ['wp', 'db query'],
  ['manage', 'dbshell'],
  ['rails', 'db|dbconsole'],
  ['supabase', 'db query'],
  ['typeorm', 'query'],
  ['pscale', 'shell'],
  ['aws', 'rds-data|redshift-data|athena execute-statement|start-query-execution'],
  ['gcloud', '... execute-sql|connect'],
]);

export function takesSql({ name, args }: Command): boolean {
  const phrase = SQL_SUBCOMMANDS.get(name);
  return isSqlClient(name) || (phrase !== undefined && after(args, phrase) !== undefined);
}

const NAME = String.raw`[\w.$"\x60[\]\uFFFC-]+`;
const sql = (pattern: string): RegExp =>
  new RegExp(
    pattern.replaceAll('NAMES', 'NAME(?: ?, ?NAME)*').replaceAll('NAME', () => NAME),
    'i',
  );
const CREATE = sql('^create (?:temp(?:orary)? )?(?:table|database|schema) (?!if )(NAME)');
const DROP = sql('^drop (table|database|schema|keyspace|measurement|owned by) (?:if exists )?(NAMES)');
const TRUNCATE = sql('^truncate (?:table )?(?:if exists )?(?:only )?(NAMES)');
const DELETE = sql(String.raw`(?:^|\) ?|\( ?)delete (?:from (?:only )?)?(NAME)`);
const UPDATE = sql(String.raw`(?:^|\) ?)update (?:only )?(NAME) (?:\w+ ){0,2}?set `);
const DROP_COLUMN = sql(
  '^alter table (?:if exists )?(?:only )?(NAME) drop (?!constraint|index|key|foreign|primary|check|default)',
);
const ALWAYS_TRUE = /\bwhere \(?(?:true|1|(\d+) ?= ?\1|\w*id ?>=? ?0|\w*id is not null)\)?(?: returning .*)?$/i;
/** A string or a comment. One that is not closed runs to the end, so that the search stays linear. */
const INERT = /'[^']*(?:'|$)|--[^\n]*|\/\*(?!!)[\s\S]*?(?:\*\/|$)/g;
const MAX_STATEMENT = 4000;

const unquoted = (name: string): string => name.trim().replace(/["`[\]]/g, '');

function statementLosses(statement: string): Found[] {
  const each = (names: string, does: string): Found[] =>
    names.split(',').map((name) => act('database', unquoted(name), does));
  const start = statement.slice(0, MAX_STATEMENT);
  const [, what = '', dropped] = DROP.exec(start) ?? [];
  if (dropped)
    return each(dropped, `drops ${/^owned/i.test(what) ? 'all that is owned by' : `the ${what.toLowerCase()}`} %`);
  const altered = DROP_COLUMN.exec(start)?.[1];
  if (altered) return each(altered, 'drops part of the table %');
  if (/^match \(\w+\) (?:detach )?delete /i.test(start)) return each('', 'empties the database');
  const isNarrowed = /\b(?:where|limit|join)\b/i.test(statement) && !ALWAYS_TRUE.test(statement.slice(-MAX_STATEMENT));
  if (isNarrowed || /^(?:explain (?!analyze)|create |alter |grant |revoke )/i.test(start)) return [];
  const emptied = TRUNCATE.exec(start)?.[1] ?? DELETE.exec(start)?.[1];
  if (emptied) return each(emptied, 'empties the table %');
  const updated = UPDATE.exec(start)?.[1];
  return updated ? each(updated, 'overwrites every row of the table %') : [];
}

/** What a script of SQL destroys, other than what it has made itself. */
function sqlLosses(script: string): Found[] {
  const made = new Set<string>();
  return script
    .replace(INERT, (text) => (text.startsWith("'") ? "''" : ' '))
    .split(/;|^[\\.][^\n]*|^go$|\$\$|\bbegin\b|\/\*!\d*/im)
    .flatMap((text) => {
      const statement = text.replace(/\s+/g, ' ').trim();
      const created = CREATE.exec(statement)?.[1];
      if (created) made.add(unquoted(created));
      return statementLosses(statement).filter(({ target }) => !made.has(target));
    });
}

/** Consoles that take code, and the calls in it that remove everything. A group is the target. */
const CONSOLES: readonly (readonly [programs: string, call: RegExp, does: string])[] = [
  ['mongosh mongo', /(?:getSiblingDB\(["']([\w-]+)["']\))?\.dropDatabase\(/g, 'drops the database %'],
  [
    'mongosh mongo',
    /\b([\w-]{1,120})(?:["'][)\]])?\.(?:drop\(|(?:deleteMany|remove)\(\s*(?:\{\s*\}\s*)?[,)])/g,
    'empties the collection %',
  ],
  [
    'mongosh mongo',
    /\b([\w-]{1,120})(?:["'][)\]])?\.updateMany\(\s*\{\s*\}/g,
    'overwrites every document of the collection %',
  ],
  ['redis-cli valkey-cli keydb-cli', /^[ \t]*flush(?:all|db)\b|call\(["']flush/gim, 'empties a Redis database'],
  ['manage django-admin', /\b(\w{1,120})\.objects\.all\(\)\.delete\(/g, 'empties the table of the model %'],
  ['rails', /\b([A-Z]\w{0,120})\.(?:all\.)?(?:delete|destroy)_all\b/g, 'empties the table of the model %'],
  ['artisan', /\b(\w{1,120})(?:["']\))?(?:::|->)truncate\(/g, 'empties the table %'],
  ['flask', /\.drop_all\(/g, 'drops every table'],
];

const isInterpreter = oneOf('python node bun deno tsx ruby php perl');
/** A whole string that inline code hands to a database's driver. */
const EXECUTES =
  /\b(?:execute\w{0,12}|exec|query|run|raw|prepare|text)\(\s*(["'`])\1{0,2}((?:(?!\1)[\s\S]){1,4000})\1+\s*[,)]/g;

/** What a database's client is told to destroy. `scripts` holds the text of the files that it is given. */
export function databaseLosses(command: Command, scripts: readonly string[] = []): Found[] {
  const given = command.args.map((word) => word.replace(/^--[\w-]+=|^-[ABNXnstv]*[ceQq](?=[A-Za-z]+\s)/, ''));
  const code = [...given.filter((word) => /[\s(]/.test(word)), command.input ?? '', ...scripts];
  if (takesSql(command)) return sqlLosses(code.join('\n;'));
  if (isInterpreter(command.name) && !code.some((text) => text.includes(':memory:'))) {
    const statements = Array.from(code.join('\n').matchAll(EXECUTES), ([, , statement]) => statement);
    return sqlLosses(statements.join('\n;'));
  }
  return CONSOLES.filter(([programs]) => programs.split(' ').includes(command.name)).flatMap(([, call, does]) =>
    Array.from(code.join('\n').matchAll(call), ([, target = '']) => act('database', target, does)),
  );
}
