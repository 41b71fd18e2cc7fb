// Running code straight from the network, which nobody has had a chance to read.
import { setOf, type Invocation } from '../invocation.ts';

const DOWNLOADERS = setOf(
  'curl wget fetch http https xh aria2c lynx nc ncat netcat socat iwr irm invoke-webrequest invoke-restmethod',
);

const EVALUATES_INPUT =
  /(?<![.\w])(exec|eval)\b[\s(]*(sys\.stdin|<STDIN>|<>|STDIN|\$_\b|[^;\n]{0,40}readFileSync\(\s*(0|.\/dev\/stdin))/;
const EVALUATES_DOWNLOAD = /(?<![.\w])(exec|eval)\s*\([^;\n]{0,80}\b(urlopen|requests\.get|fetch)\(/;

export function runsDownload({ name, args, launch, input }: Invocation): string | undefined {
  const code = launch?.code?.text ?? '';
  const runsInput =
    launch?.readsCode || name === 'iex' || name === 'invoke-expression' || EVALUATES_INPUT.test(code);
  const sources = [args[0], launch?.script, launch?.code, launch?.file].flatMap((arg) => arg?.sources ?? []);
  const isDownloaded = [...sources, ...(runsInput ? input.sources : [])].some((source) =>
    DOWNLOADERS.has(source.name),
  );
  if (!isDownloaded && !EVALUATES_DOWNLOAD.test(code)) return undefined;
  return 'It runs a download that nobody has read. Save it to a file, read it, and then run the file.';
}
