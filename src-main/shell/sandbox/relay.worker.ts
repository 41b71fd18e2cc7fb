// A process that lives in a workspace's network namespace, and makes sockets there for Sluice.
import { connect, createServer, type Socket } from 'node:net';
import { splice } from '#main/net/splice.ts';

export type RelayRequest =
  /** Answered with the same id and, if the port was free, the listening server. */
  | { type: 'listen'; id: number; port: number }
  /** Comes with a socket, to be joined to this port. */
  | { type: 'forward'; port: number };

process.on('message', (request: RelayRequest, socket) => {
  if (request.type === 'forward') {
    if (socket)
      splice(socket as Socket, connect({ host: 'localhost', port: request.port, allowHalfOpen: true }));
    return;
  }
  const server = createServer();
  server.once('error', () => process.send?.({ id: request.id }));
  server.listen(request.port, '127.0.0.1', () =>
    process.send?.({ id: request.id }, server, () => server.close()),
  );
});
process.on('disconnect', () => process.exit());
process.send?.({ pid: process.pid });
