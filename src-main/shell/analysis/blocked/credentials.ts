// Reading the places where keys and passwords are kept.
import { likely, ownArgs, setOf, type Arg, type Invocation, type Surroundings } from '../invocation.ts';
import { hasOption, operandsOf } from '../options.ts';
import { HOMES, Place, placesOf } from '../places.ts';

const IN_HOME = `.ssh .aws .gnupg .azure .kube/config .docker/config.json .netrc .git-credentials .pgpass .password-store
  .config/gcloud .config/gh/hosts.yml .local/share/keyrings Library/Keychains AppData/Roaming/Microsoft/Credentials`;

const STORES = [
  ...HOMES.flatMap(({ names }) =>
    placesOf(IN_HOME).map((store) => new Place(['', ...names, ...store.names].join('/'))),
  ),
  ...placesOf('/etc/shadow /etc/shadow- /etc/gshadow /etc/master.passwd /etc/ssl/private /Library/Keychains'),
];

const PUBLIC = /\/\.ssh\/(config|known_hosts|authorized_keys|[^/]*\.pub)$/;

/** These look at a name at most, or use a key without showing it. */
const SHOWS_NO_CONTENT =
  setOf(`ls stat test [ file du find tree cd pushd echo printf export local declare mkdir touch chmod chown
  dirname basename realpath readlink ssh ssh-add ssh-keygen ssh-copy-id`);
const TAKES_PATTERN = setOf('grep egrep fgrep rg ag sed awk');
const KEY_OPTION =
  /^--(kubeconfig|private-key|key-file|identity|homedir|netrc-file|exclude(-dir)?|message)(=|$)/;

function openedArgs(invocation: Invocation): Arg[] {
  const { name, launch } = invocation;
  if (SHOWS_NO_CONTENT.has(name)) return [];
  const args = ownArgs(invocation);
  const pattern = TAKES_PATTERN.has(name) && !hasOption(args, '-f') ? operandsOf(args)[0] : undefined;
  const skipsValueOf = /^(scp|sftp|mosh)$/.test(name) ? '-i' : name === 'git' ? '-m' : undefined;
  return args.filter((arg, index) => {
    const before = args[index - 1]?.text ?? '';
    const isKey = KEY_OPTION.test(arg.text) || (KEY_OPTION.test(before) && !before.includes('='));
    const isCode = arg.pieces === (launch?.script ?? launch?.code)?.pieces;
    const isSetting = launch?.own?.includes(arg) === true && /^\w+=/.test(arg.text);
    return (
      arg !== pattern &&
      before !== skipsValueOf &&
      !isKey &&
      !isCode &&
      !isSetting &&
      !/^-[^=@]*$/.test(arg.text)
    );
  });
}

function isStore(place: Place, surroundings: Surroundings): boolean {
  const home = new Place(surroundings.sluiceHome);
  const workspace = new Place(surroundings.workspace);
  if (place.isIn(home)) {
    const isProject = workspace.isIn(home) && !workspace.is(home) && place.isInWorkspace(surroundings);
    return !isProject && place.names[home.names.length] !== 'workspace';
  }
  const path = `/${place.names.join('/')}`;
  const [, pid] = /^\/proc\/(\d+)\/(environ|mem)$/.exec(path) ?? [];
  return (
    surroundings.ownPids.includes(Number(pid)) ||
    (!PUBLIC.test(path) && STORES.some((store) => place.isIn(store)))
  );
}

function opensKeychain({ name, args }: Invocation): boolean {
  const verb = args[1]?.text ?? '';
  if (name === 'security') return /^(find-\w+-password|dump-keychain|export)$/.test(verb);
  return name === 'secret-tool'
    ? /^(lookup|search)$/.test(verb)
    : name === 'getent' && /^g?shadow$/.test(verb);
}

export function readsCredentials(invocation: Invocation, surroundings: Surroundings): string | undefined {
  const advice = 'Let the program that needs a credential find it, or ask the user.';
  if (opensKeychain(invocation)) return `It reads stored passwords. ${advice}`;
  const redirected = invocation.redirects
    .filter(({ operator }) => !/<<|&$/.test(operator))
    .map(({ target }) => target);
  const store = [...openedArgs(invocation), ...redirected].find(({ value, glob, text, sources }) => {
    // The path may follow `--file=`, `@` or `file://`, or come before the `:` of a mount.
    const path = (value ?? /^[^$`{]*\/(?=[^/]*[$`{])/.exec(text)?.[0])
      ?.replace(/^([\w-]+=)?(@|file:\/\/)?/, '')
      .replace(/(?<=..):.*/s, '');
    const searched = sources.filter(({ name }) => name === 'find').flatMap(({ args }) => args.slice(1, 2));
    return [{ value: path, glob }, ...searched].some((candidate) => {
      const place = Place.of(candidate, invocation.cwd);
      return place && isStore(place, surroundings);
    });
  });
  return store && `${likely(store)} is where credentials or Sluice's own settings are kept. ${advice}`;
}
