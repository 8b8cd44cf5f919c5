// A shim's link to its Python worker, and what holds while that is down. It needs nothing of Node or of one host.
//
// Each call is given an `io`:
//   open(child)                  starts the process, whose output and end go to `child.heard` and `child.ended`
//   send(child, line, answered)  `answered` is a promise, for a host that must keep reading until then
//   kill(child)
//   after(ms, act)               gives a function that cancels it
//   log(text)

const CONVERSATIONS_KEPT = 32;

export class Link {
  #child;
  #timeoutMs;

  /** `notice` is the worker's last: its tools and its `fallback`. Until it speaks, the one made at installation. */
  constructor(notice, timeoutMs) {
    this.notice = notice;
    this.#timeoutMs = timeoutMs;
  }

  /**
   * Resolves to `{result}` or `{error}`. If the worker dies or hangs, a new one is tried once.
   * With a `conversation`, only those of `event.messages` travel that are new since its last call.
   */
  async ask(io, request, conversation) {
    const reply = await this.#try(io, request, conversation);
    return reply.lost ? this.#try(io, request, conversation) : reply;
  }

  async #try(io, request, conversation) {
    try {
      if (!this.#child?.usable) this.#child = new Child(io, this.#timeoutMs, (notice) => (this.notice = notice));
      const child = this.#child;
      return await (conversation ? child.converse(io, request, conversation) : child.call(io, request));
    } catch (error) {
      return { error: `the call could not be made (${error.name})` };
    }
  }

  /** Whether this holds one of Stillroom's markers. In doubt it does. */
  isMarked(value) {
    try {
      const markers = new RegExp(this.notice.fallback.markers);
      return texts(value).some((text) => markers.test(text));
    } catch {
      return true;
    }
  }

  /** Why the worker did not answer, and what the user can do. */
  down(facts) {
    return say(this.notice.fallback.down, facts);
  }

  /** What the model gets for a result that was not checked. Nothing, if the user has switched redaction off. */
  withheld({ config, exitCode, ...facts }) {
    const { redacts, withheld, exited } = this.notice.fallback;
    if (!(config.redact ?? redacts)) return undefined;
    const status = exitCode === undefined ? [] : [say(exited, { code: exitCode })];
    return [withheld, ...status, this.down(facts)].join("\n");
  }

  /** Why a call that was not checked must not run, if it must not. `marked`: the session was shown a marker. */
  refusal({ tool, args, marked, ...facts }) {
    const { writers, shells, shellWrites, unchecked } = this.notice.fallback;
    const is = (names) => new RegExp(`^(?:${names})$`, "i").test(tool);
    const writes = is(writers) || (is(shells) && texts(args).some((text) => new RegExp(shellWrites).test(text)));
    if (!writes || !(marked || this.isMarked(args))) return undefined;
    return `${unchecked}\n${this.down(facts)}`;
  }
}

/** One Python process, spoken to in JSON lines. */
class Child {
  /** False once it has died or overrun a timeout. It then takes no new calls. */
  usable = true;
  #pending = new Map();
  #conversations = new Map();
  #unfinished = { stdout: "", stderr: "" };
  #lastId = 0;
  #timeoutMs;
  #onNotice;

  constructor(io, timeoutMs, onNotice) {
    this.#timeoutMs = timeoutMs;
    this.#onNotice = onNotice;
    io.open(this);
  }

  call(io, request) {
    const id = ++this.#lastId;
    const line = `${JSON.stringify({ id, ...request })}\n`;
    const answered = new Promise((resolve) => {
      const cancel = io.after(this.#timeoutMs, () => {
        if (!this.#pending.has(id)) return;
        this.usable = false;
        this.#settle(id, { error: `no answer within ${this.#timeoutMs} ms`, lost: true });
      });
      this.#pending.set(id, { resolve, cancel, io });
    });
    io.send(this, line, answered);
    return answered;
  }

  async converse(io, request, name) {
    // Taken out meanwhile, so that a call beside this one sends everything.
    const last = this.#conversations.get(name) ?? { given: [], returned: [] };
    this.#conversations.delete(name);
    const kept = alike(last.given, request.event.messages);
    const added = copy(request.event.messages.slice(kept));
    const since = { conversation: name, id: last.id, kept };
    const reply = await this.call(io, { ...request, since, event: { ...request.event, messages: added } });
    if (reply.forgotten && last.id) return this.converse(io, request, name);
    if (reply.error) return reply;

    const changed = reply.result?.messages;
    const returned = changed ? [...last.returned.slice(0, reply.kept), ...changed] : last.returned;
    this.#conversations.set(name, { id: reply.id, given: [...last.given.slice(0, kept), ...added], returned });
    if (this.#conversations.size > CONVERSATIONS_KEPT) this.#conversations.delete(this.#conversations.keys().next().value);
    return changed ? { result: { ...reply.result, messages: copy(returned) } } : reply;
  }

  heard(io, stream, text) {
    const lines = text.split("\n");
    lines[0] = this.#unfinished[stream] + lines[0];
    this.#unfinished[stream] = lines.pop();
    for (const line of lines) stream === "stdout" ? this.#read(io, line) : io.log(line);
  }

  ended(error) {
    this.usable = false;
    for (const id of [...this.#pending.keys()]) this.#settle(id, { error, lost: true });
  }

  #read(io, line) {
    try {
      const reply = JSON.parse(line);
      if ("id" in reply) this.#settle(reply.id, reply);
      else if (reply.fallback) this.#onNotice(reply);
    } catch {
      io.log("the Python process wrote a line that is not a reply");
    }
  }

  #settle(id, reply) {
    const call = this.#pending.get(id);
    if (!call) return;
    this.#pending.delete(id);
    call.cancel();
    // The calls that were under way beside a slow one get their own full time.
    if (!this.usable && this.#pending.size === 0) call.io.kill(this);
    call.resolve(reply);
  }
}

/** How many items two lists start with that are the same. */
export function alike(one, other) {
  let count = 0;
  while (count < one.length && count < other.length && same(one[count], other[count])) count++;
  return count;
}

function same(one, other) {
  if (one === other) return true;
  if (!isNested(one) || !isNested(other) || Array.isArray(one) !== Array.isArray(other)) return false;
  if (Array.isArray(one)) return one.length === other.length && alike(one, other) === one.length;
  // Lists of keys would take longer to make than all the comparing.
  let surplus = 0;
  for (const key in one) {
    if (!(key in other) || !same(one[key], other[key])) return false;
    surplus++;
  }
  for (const _ in other) surplus--;
  return surplus === 0;
}

/** A host may edit its messages in place. The strings are shared. */
export function copy(value) {
  if (!isNested(value)) return value;
  if (Array.isArray(value)) return value.map(copy);
  const copied = { ...value };
  for (const key in copied) if (isNested(copied[key])) copied[key] = copy(copied[key]);
  return copied;
}

const isNested = (value) => typeof value === "object" && value !== null && typeof value.toJSON !== "function";
const texts = (value) => (typeof value === "string" ? [value] : isNested(value) ? Object.values(value).flatMap(texts) : []);
const say = (phrase, fields) => phrase.replace(/\{(\w+)\}/g, (_, name) => fields[name]);
