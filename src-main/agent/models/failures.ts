// Says in plain words what went wrong with a provider, what to do, and whether to try again.
import { z } from 'zod';
import { codeOf } from '#main/common/errors.ts';
import type { HttpResponse } from '#main/net/http.ts';
import type { Service } from './service.ts';

/** A busy server deserves patience; one that is not there gets a single quick second try. */
export type Prospect = 'busy' | 'absent' | 'final';

export class ModelError extends Error {
  readonly prospect: Prospect;
  readonly retryAfterMs?: number;
  /** Something in the request, such as an image, could be the cause. */
  mayBeContent = false;

  constructor(message: string, prospect: Prospect = 'final', retryAfterMs?: number) {
    super(message);
    this.prospect = prospect;
    this.retryAfterMs = retryAfterMs;
  }
}

const BAD_KEY = /api.key.(not.valid|invalid|expired)|(invalid|incorrect).(x-)?api.key/i;
const NO_CREDIT = /insufficient.quota|credit balance|insufficient (balance|credit)/i;
const OVERFLOW =
  /context.(length|size|window)|(prompt|input) is too long|input token count.*exceeds|maximum prompt/i;
const NO_TOOLS = /--jinja|--enable-auto-tool-choice|not support tools/i;
const ABOUT_IMAGES = /\b(images?|image_url|multimodal)\b/i;
const NO_MODEL = /model.*(not.found|not exist)|(unknown|invalid|no such|not a valid) model\b/i;

const BROKEN = /^(ECONNRESET|EPIPE|ETIMEDOUT|UND_ERR_SOCKET|UND_ERR_RES_CONTENT_LENGTH_MISMATCH)$/;
const UNREACHABLE = /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|E(HOST|NET)UNREACH)$/;

const LONGEST_QUOTE = 400;

/** The shapes in which servers, and the provider packages, describe an error. */
const complaintSchema: z.ZodType<string> = z.lazy(() =>
  z.union([
    z.string(),
    z.object({ error: complaintSchema }).transform(({ error }) => error),
    z.object({ message: z.string() }).transform(({ message }) => message),
    z.object({ detail: z.string() }).transform(({ detail }) => detail),
    z.tuple([complaintSchema]).transform(([first]) => first),
  ]),
);

const streamErrorSchema = z.object({
  statusCode: z.number().optional().catch(undefined),
  code: z.coerce.number().min(400).max(599).optional().catch(undefined),
});

export function notAModelServer({ name, baseUrl }: Service, said = ''): ModelError {
  const advice = `Check providers.${name}.base_url and its type.`;
  return new ModelError(`${baseUrl} does not answer like a model server. ${advice}${said}`);
}

export function unfinished({ name }: Service, reason?: string): ModelError {
  const why = reason ? ` (${reason})` : '';
  return new ModelError(`The reply from ${name} broke off before its end${why}.`, 'busy');
}

/** For an answer other than the one that was asked for. Reads its body. */
export async function responseFailure(service: Service, response: HttpResponse): Promise<ModelError> {
  const { statusCode, headers } = response;
  const text = await response.body.text();
  if (statusCode < 400 && headers.location) {
    const target = quote(service, String(headers.location));
    const advice = `If you trust the new address, put it in providers.${service.name}.base_url.`;
    return new ModelError(`${service.baseUrl} redirects to ${target}. ${advice}`);
  }
  const isPage = String(headers['content-type']).includes('html');
  const complaint = isPage ? '' : complaintIn(text);
  return refusal(service, statusCode, complaint, text, retryAfter(headers));
}

/** For whatever a request threw or a stream reported. */
export function toModelError(service: Service, error: unknown): ModelError {
  let cause = error;
  while (cause instanceof Error && cause.cause) cause = cause.cause;
  if (cause instanceof ModelError) return cause;

  const { name, baseUrl } = service;
  const code = codeOf(cause) ?? '';
  if (BROKEN.test(code)) return suspect(new ModelError(`The connection to ${name} was lost.`, 'busy'));
  const advice = `Check that the server is running, and that the address and the network are right.`;
  if (UNREACHABLE.test(code)) {
    return new ModelError(`Cannot reach ${name} at ${baseUrl} (${code}). ${advice}`, 'absent');
  }
  if (code.endsWith('_TIMEOUT') || (cause instanceof Error && cause.name === 'TimeoutError')) {
    return new ModelError(`${name} at ${baseUrl} did not answer in time. ${advice}`);
  }

  // How the provider packages report a stream that closed early.
  if (cause instanceof Error && cause.name === 'AI_InvalidResponseDataError') return unfinished(service);
  if (cause instanceof SyntaxError || cause instanceof z.core.$ZodError) {
    return new ModelError(`${name} sent a reply in an unknown format. Check providers.${name}.type and api.`);
  }

  const complaint = complaintSchema.safeParse(cause).data ?? '';
  const reported = streamErrorSchema.safeParse(cause).data;
  const status = reported?.statusCode ?? reported?.code;
  if (!status && cause instanceof Error) {
    return new ModelError(`The exchange with ${name} at ${baseUrl} failed: ${quote(service, complaint)}`);
  }
  // An error inside a stream that began well is the server's own, unless it says otherwise.
  return refusal(service, status && status >= 400 ? status : 500, complaint, JSON.stringify(cause) ?? '');
}

function refusal(
  service: Service,
  status: number,
  complaint: string,
  raw: string,
  retryAfterMs?: number,
): ModelError {
  const { name, apiKey } = service;
  const said = complaint && ` It said: ${quote(service, complaint)}`;
  const final = (advice: string): ModelError => new ModelError(advice + said);

  if (status === 401 || status === 403 || BAD_KEY.test(complaint)) {
    const problem = apiKey ? 'did not accept the API key' : 'wants an API key';
    return final(`${name} ${problem}. Check it in Settings > Models (providers.${name}.api_key).`);
  }
  if (status === 402 || NO_CREDIT.test(raw)) {
    return final(`The account at ${name} is out of credit. Add some, or choose another model.`);
  }
  if (status === 429) {
    return new ModelError(`${name} is limiting requests. Wait a little.${said}`, 'busy', retryAfterMs);
  }
  if (status === 413 || OVERFLOW.test(complaint)) {
    return suspect(
      final('This chat is too long for the model. Start a new one, or use a larger context window.'),
    );
  }
  // llama.cpp refuses an image with a 500, and OpenRouter with a 404.
  if (ABOUT_IMAGES.test(complaint)) return suspect(final(`${name} refused the request (HTTP ${status}).`));
  if (NO_TOOLS.test(complaint)) {
    return final(`${name} cannot call tools with this model. Change the model or the server's options.`);
  }
  if (NO_MODEL.test(complaint) || (status === 404 && /\bmodel\b/i.test(complaint))) {
    return final(`${name} does not have this model. Choose one from its list.`);
  }
  if (status < 400 || status === 404 || status === 405 || status === 501) {
    return notAModelServer(service, said);
  }
  if (status < 500) return suspect(final(`${name} refused the request (HTTP ${status}).`));
  const failure = new ModelError(
    `${name} failed (HTTP ${status}). Try again later.${said}`,
    'busy',
    retryAfterMs,
  );
  return status === 500 ? suspect(failure) : failure;
}

function suspect(error: ModelError): ModelError {
  error.mayBeContent = true;
  return error;
}

function complaintIn(body: string): string {
  try {
    return complaintSchema.parse(JSON.parse(body));
  } catch {
    return body;
  }
}

/** Some servers repeat the key that they were sent. */
function quote({ apiKey }: Service, text: string): string {
  const safe = (apiKey ? text.replaceAll(apiKey, '[key]') : text).replace(/\s+/g, ' ').trim();
  return safe.length > LONGEST_QUOTE ? `${safe.slice(0, LONGEST_QUOTE)}…` : safe;
}

function retryAfter(headers: HttpResponse['headers']): number | undefined {
  const value = String(headers['retry-after']);
  const readings = [Number(headers['retry-after-ms']), Number(value) * 1000, Date.parse(value) - Date.now()];
  const wait = readings.find(Number.isFinite);
  return wait === undefined ? undefined : Math.max(0, wait);
}
