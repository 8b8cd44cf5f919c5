// Passes OpenClaw's events to Stillroom and its answers back. Without an answer, the input goes on unchanged.
import { readFileSync } from "node:fs";
import { Child } from "./child.js";

const read = (name) => JSON.parse(readFileSync(new URL(name, import.meta.url), "utf8"));
const manifest = read("./openclaw.plugin.json");
const SESSIONS_KEPT = 1000;

// The host evaluates this module several times in one process, and every copy must see the same child.
const shared = (globalThis[Symbol.for("stillroom.openclaw")] ??= {
  children: new Map(),
  facts: new Map(),
  tools: read("./tools.json"),
  calls: {},
});

/** Keeps what the host tells only some hooks, to go with the session's later calls. A new child then knows it too. */
function note({ sessionKey }, news) {
  if (!sessionKey) return;
  const facts = { ...shared.facts.get(sessionKey), ...news };
  shared.facts.delete(sessionKey);
  shared.facts.set(sessionKey, facts);
  if (shared.facts.size > SESSIONS_KEPT) shared.facts.delete(shared.facts.keys().next().value);
}

function connect(api, { python, bridgeTimeoutMs }) {
  function warn(text) {
    try {
      api.logger.warn(`stillroom: ${text}`);
    } catch {
      // The child outlives a reload, after which the host may refuse calls from the copy that started it.
      console.warn(`stillroom: ${text}`);
    }
  }
  const onNotice = ({ log, tools }) => (tools ? (shared.tools = tools) : warn(log));

  return async function ask(method, event, { sessionKey, sessionId, agentId, runId, workspaceDir } = {}) {
    let reply;
    try {
      if (!shared.children.get(python)?.usable) shared.children.set(python, new Child(python, onNotice));
      const context = { ...shared.facts.get(sessionKey), sessionId, agentId, runId, workspaceDir };
      const request = { method, config: api.pluginConfig, event, context };
      reply = await shared.children.get(python).call(request, bridgeTimeoutMs);
    } catch (error) {
      reply = { error: error.name };
    }
    (shared.calls[method] ??= { answered: 0, failed: 0 })[reply.error ? "failed" : "answered"]++;
    if (reply.error) warn(`${method} went on unchanged: ${reply.error}`);
    return reply.result ?? undefined;
  };
}

/** One instance serves one turn. */
function contextEngine(ask, { workspaceDir }) {
  let first;
  return {
    info: {
      id: manifest.id,
      name: manifest.name,
      ownsCompaction: true,
      transcriptSemantics: {
        currentTurnFence: "before-current-turn-entry-v1",
        turnAdvancementIdempotency: "atomic-idempotent-v1",
      },
    },
    ingest: async () => ({ ingested: false }),
    commitTurn: async () => ({ status: "committed" }),
    async assemble({ messages, prompt, tokenBudget, availableTools, ...ids }) {
      if (!first) note(ids, { prompt, tools: availableTools && [...availableTools] });
      const answer = await ask("assemble", { messages, prompt, tokenBudget, first }, { ...ids, workspaceDir });
      first ??= { tokenBudget, systemPromptAddition: answer?.systemPromptAddition };
      return { messages, estimatedTokens: 0, ...answer };
    },
    async compact({ currentTokenCount, ...ids }) {
      const answer = await ask("compact", { currentTokenCount }, ids);
      return answer ?? { ok: false, compacted: false, reason: "Stillroom did not answer" };
    },
  };
}

function agentTool(ask, name, context) {
  note(context, { sandboxed: context.sandboxed });
  const definition = shared.tools.find((tool) => tool.name === name);
  async function execute(_id, args) {
    const answer = await ask("call_tool", { name, args }, context);
    if (!answer) throw new Error("Stillroom did not answer");
    return answer;
  }
  return definition && { ...definition, label: name, execute };
}

export default {
  id: manifest.id,
  register(api) {
    const defaults = Object.entries(manifest.configSchema.properties).map(([key, schema]) => [key, schema.default]);
    const config = { ...Object.fromEntries(defaults), ...api.pluginConfig };
    const ask = connect(api, config);
    const plugins = api.config?.plugins;
    // The host blocks a tool call whose hook overruns, so ours must give up first.
    const patience = { timeoutMs: config.bridgeTimeoutMs + 5000 };

    api.registerAgentToolResultMiddleware((event, context) => ask("tool_result", event, context), {
      runtimes: ["openclaw"],
    });
    api.registerContextEngine(manifest.id, (host) => contextEngine(ask, host ?? {}));
    for (const name of manifest.contracts.tools) api.registerTool((context) => agentTool(ask, name, context), { name });
    api.on("before_tool_call", (event, context) => ask("before_tool_call", event, context), patience);
    api.on("model_call_started", (event, context) => note(context, { window: event.contextTokenBudget }));
    api.on("model_call_ended", (event, context) => note(context, { requestBytes: event.requestPayloadBytes }));

    const granted = plugins?.entries?.[manifest.id]?.hooks?.allowConversationAccess === true;
    api.on("before_message_write", ({ message }, context) => {
      if (message.role !== "assistant") return;
      const said = granted && Array.isArray(message.content) ? message.content.filter((block) => block.type === "text") : [];
      note(context, { usage: message.usage, said });
    });
    if (granted) {
      const holdsSlot = plugins.slots?.contextEngine === manifest.id;
      const beforePrompt = (event, context) => {
        note(context, { prompt: event.prompt });
        const { trigger, inputProvenance } = context;
        return ask("before_prompt_build", { ...event, trigger, inputProvenance, holdsSlot }, context);
      };
      api.on("before_prompt_build", beforePrompt, patience);
    }

    api.on("gateway_start", () => void ask("status"));
    api.registerGatewayMethod(
      "stillroom.status",
      async ({ respond }) => respond(true, { ...(await ask("status")), calls: shared.calls }),
      { scope: "operator.read" },
    );
  },
};
