// Preloaded into other people's test servers, which would listen on every interface.
import dns from 'node:dns';
import { Server } from 'node:net';

// oxlint-disable-next-line typescript/unbound-method -- it is called with its server below
const { listen } = Server.prototype;
Server.prototype.listen = function (port, ...rest) {
  this.once('listening', () => console.error(`On loopback: ${this.address().port}`));
  // Given a host, `listen` would finish only after a look-up, and these servers read their port at once.
  const { lookup } = dns;
  dns.lookup = (address, options, found) =>
    found ? found(null, [{ address, family: 4 }]) : options(null, address, 4);
  try {
    return listen.call(this, Number(port), '127.0.0.1', ...rest.filter((arg) => typeof arg === 'function'));
  } finally {
    dns.lookup = lookup;
  }
};

// Commander would otherwise take Electron's Node for a packaged app, and misread the arguments.
process.defaultApp = true;
