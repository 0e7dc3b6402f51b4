// Runs in a container of its own, whose loopback the command's container shares. It carries connections to the
// proxy's Unix socket, which the command itself can neither see nor open.
import net from 'node:net';

const [port, socket] = process.argv.slice(2);

net
  .createServer({ allowHalfOpen: true }, (client) => {
    const proxy = net.connect({ path: socket, allowHalfOpen: true });
    client.pipe(proxy).pipe(client);
    client.on('error', () => proxy.destroy());
    proxy.on('error', () => client.destroy());
  })
  .listen(Number(port), '127.0.0.1', () => console.log('listening'));
process.stdin.on('end', () => process.exit(0)).resume();
