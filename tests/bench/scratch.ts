// Where the benchmark keeps things, and the environment that it gives to what it starts.
import { lstatSync, mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export const REPOSITORY = join(import.meta.dirname, '..', '..');

/** Kept between runs. */
export const KEPT = join(realpathSync(tmpdir()), 'sluice-bench');
mkdirSync(KEPT, { recursive: true, mode: 0o700 });
// Programs are run from it, and anyone can make a folder of that name first.
if (process.getuid && lstatSync(KEPT).uid !== process.getuid()) throw new Error(`${KEPT} is not yours.`);

const thisRun = mkdtempSync(join(KEPT, 'run-'));
process.once('exit', () => rmSync(thisRun, { recursive: true, force: true, maxRetries: 5 }));

/** Removed when the run ends. */
export const scratchFolder = () => mkdtempSync(join(thisRun, 'home-'));

const NEEDED = /^(PATH|DISPLAY|WAYLAND_DISPLAY|XAUTHORITY|XDG_RUNTIME_DIR|SYSTEMROOT|TEMP|TMP|TMPDIR)$/i;

/** With none of the user's keys, settings or proxies. */
export function environment(home: string): Record<string, string> {
  const kept = Object.entries(process.env).filter(([name]) => NEEDED.test(name));
  return {
    ...Object.fromEntries(kept),
    HOME: home,
    USERPROFILE: home,
    SLUICE_HOME: home,
    SLUICE_LOCAL_SERVERS: '',
  };
}
