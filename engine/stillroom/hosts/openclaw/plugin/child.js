// One Python process, spoken to in JSON lines.
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";

export class Child {
  /** False once it has died or overrun a timeout. It then takes no new calls. */
  usable = true;
  #pending = new Map();
  #lastId = 0;
  #process;

  /** `onNotice` gets the lines that answer no call. */
  constructor(python, onNotice) {
    // -P: a `stillroom` folder in the working directory must not be imported in place of the package.
    const child = spawn(python, ["-P", "-m", "stillroom.hosts.openclaw.bridge"], { windowsHide: true });
    this.#process = child;
    child.on("error", (error) => this.#ended(`${python} did not start (${error.code})`));
    child.on("close", (code, signal) => this.#ended(`the Python process ended (${signal ?? code})`));
    child.stdin.on("error", () => this.#ended("the Python process stopped reading"));
    createInterface(child.stderr).on("line", (log) => onNotice({ log }));
    createInterface(child.stdout).on("line", (line) => {
      try {
        const reply = JSON.parse(line);
        "id" in reply ? this.#settle(reply.id, reply) : onNotice(reply);
      } catch {
        onNotice({ log: "the Python process wrote a line that is not a reply" });
      }
    });
    // Only a call's timer keeps the host alive. When the host exits, the child's input ends and it exits too.
    for (const handle of [child, child.stdin, child.stdout, child.stderr]) handle.unref();
  }

  /** Resolves to `{result}` or `{error}`. */
  call(request, timeoutMs) {
    const id = ++this.#lastId;
    const line = `${JSON.stringify({ id, ...request })}\n`;
    return new Promise((resolve) => {
      const giveUp = () => {
        if (this.#pending.has(id)) this.usable = false;
        this.#settle(id, { error: `no answer within ${timeoutMs} ms` });
      };
      // If it was the host that stalled, the answer is waiting in the pipe and is read first.
      const timer = setTimeout(() => setImmediate(giveUp), timeoutMs);
      this.#pending.set(id, { resolve, timer });
      this.#process.stdin.write(line);
    });
  }

  #settle(id, reply) {
    const call = this.#pending.get(id);
    this.#pending.delete(id);
    clearTimeout(call?.timer);
    call?.resolve(reply);
    // The calls that were under way beside a slow one get their own full time.
    if (!this.usable && this.#pending.size === 0 && this.#process.pid) this.#process.kill("SIGKILL");
  }

  #ended(error) {
    this.usable = false;
    for (const id of [...this.#pending.keys()]) this.#settle(id, { error });
  }
}
