// Runs inside bubblewrap before the command. It opens the proxy's port on the sandbox's own loopback and hands the
// listening socket out to Taintline, so no relay has to stay behind and the sandbox needs no route to the host.
import { createServer } from 'node:net';

const server = createServer();
server.listen(Number(process.argv[2]), '127.0.0.1', () => process.send('listening', server));
process.on('message', () => process.exit(0));
