// Which of a chat's images go to a model. One that it refuses must not fail every later request.
import { ModelError } from './failures.ts';
import type { Message } from './model.ts';

/** Below every provider's limit for a request. Older images make way for newer ones. */
const MAX_CALLS = 20;
const MAX_BASE64_CHARS = 12_000_000;

const TEXT_ONLY =
  /image input is not supported|not support (image input|images|vision|multimodal)|that support image input|not a multimodal|only supported by certain models|unknown variant .image_url/i;

const REFUSED = 'The image is not shown: this model does not take images, or refused this one.';
const TOO_OLD = 'The image is no longer shown, to make room for newer ones.';

/** The calls whose images are left out, each with the words that stand in for them. */
export type Withheld = ReadonlyMap<string, string>;

interface Experience {
  textOnly: boolean;
  /** By call id: whether the model took that call's images. */
  took: Map<string, boolean>;
}

/** By model, for as long as Sluice runs: a server may be restarted with other abilities. */
const experiences = new Map<string, Experience>();

/**
 * Sends with images, then without those that the model has not taken before, then without any. Servers word
 * their refusals in many ways, so images are blamed only once a request without them has worked.
 */
export async function withImagesIfTaken<Reply>(
  model: string,
  messages: readonly Message[],
  send: (withheld: Withheld) => Promise<Reply>,
): Promise<Reply> {
  const experience = experiences.get(model) ?? { textOnly: false, took: new Map<string, boolean>() };
  experiences.set(model, experience);
  const { withheld, offered } = choose(messages, experience);
  let [sent, textOnly] = [offered, false];
  for (;;) {
    try {
      const reply = await send(withheld);
      for (const id of offered) experience.took.set(id, !withheld.has(id));
      experience.textOnly ||= textOnly;
      return reply;
    } catch (error) {
      if (sent.length === 0 || !(error instanceof ModelError && error.mayBeContent)) throw error;
      textOnly ||= TEXT_ONLY.test(error.message);
      const untried = sent.filter((id) => !experience.took.get(id));
      for (const id of untried.length > 0 && !textOnly ? untried : sent) withheld.set(id, REFUSED);
      sent = sent.filter((id) => !withheld.has(id));
    }
  }
}

function choose(
  messages: readonly Message[],
  { textOnly, took }: Experience,
): { withheld: Map<string, string>; offered: string[] } {
  const withheld = new Map<string, string>();
  const offered: string[] = [];
  let chars = 0;
  const results = messages.flatMap((message) =>
    message.role === 'user' ? [] : Object.entries(message.results),
  );
  for (const [id, { images }] of results.reverse()) {
    if (!images?.length) continue;
    if (textOnly || took.get(id) === false) {
      withheld.set(id, REFUSED);
      continue;
    }
    chars += images.reduce((sum, { data }) => sum + data.length, 0);
    if (offered.length < MAX_CALLS && chars <= MAX_BASE64_CHARS) offered.push(id);
    else withheld.set(id, TOO_OLD);
  }
  return { withheld, offered };
}
