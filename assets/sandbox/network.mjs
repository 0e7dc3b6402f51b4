// Holds open a network that leads nowhere. It listens on each port that it is asked for, and hands the socket over.
import { createSocket } from 'node:dgram';
import { createServer } from 'node:net';

process.on('message', ({ protocol, port }) => {
  const socket = protocol === 'udp' ? createSocket('udp4').bind(port) : createServer().listen(port, '0.0.0.0');
  socket.once('error', (error) => process.send({ error: error.message }));
  socket.once('listening', () => process.send({}, socket, () => socket.close()));
});
