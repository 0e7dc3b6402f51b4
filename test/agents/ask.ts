// Runs inside a network namespace that has only loopback: asks a real agent through its provider, with a scripted
// model behind it, and prints the reply and what the model was shown. As a control, `bare` starts the agent plainly.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { json } from 'node:stream/consumers';
import { connectModel } from '../../src/llm/model.ts';
import { resolvePolicy } from '../../src/policy/schema.ts';
import { insistentModel } from './model.ts';

const { port, call, text, env, bare, cwd } = await json(process.stdin);
const { server, requests, keys } = insistentModel(call);
await once(server.listen(port, '127.0.0.1'), 'listening');

async function ask() {
  if (bare) {
    const child = spawn(bare[0], bare.slice(1), { cwd, env, stdio: ['pipe', 'ignore', 'ignore'], timeout: 150_000 });
    child.stdin.end(text);
    return void (await once(child, 'exit'));
  }
  const model = await connectModel(resolvePolicy({ llm: { retries: 0, timeoutSeconds: 150 } }).llm, { env });
  const prompt = [
    { role: 'system', content: 'You review packages.' },
    { role: 'user', content: [{ type: 'text', text }] },
  ];
  return model.generate({ prompt });
}

const [{ value: reply, reason }] = await Promise.allSettled([ask()]);
server.close().closeAllConnections();
console.log(JSON.stringify({ reply, error: reason?.message, requests, keys }));
