// Drives the agent named by the first argument with the official TypeScript SDK, and prints what it sees.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { Readable, Writable } from "node:stream";
import * as acp from "@agentclientprotocol/sdk";

const { agent, client } = acp.methods;
const cwd = process.cwd();

async function withAgent(onUpdate, work) {
  const child = spawn(process.argv[2], { stdio: ["pipe", "pipe", "inherit"] });
  await acp
    .client({ name: "journey" })
    .onRequest(client.session.requestPermission, ({ params }) => {
      console.log("approve", params.toolCall.content.find((c) => c.type === "diff").newText.trim());
      return { outcome: { outcome: "selected", optionId: params.options.find((o) => o.kind === "allow_once").optionId } };
    })
    .onNotification(client.session.update, ({ params }) => onUpdate(params.update))
    .connectWith(acp.ndJsonStream(Writable.toWeb(child.stdin), Readable.toWeb(child.stdout)), async (peer) => {
      const hello = await peer.request(agent.initialize, { protocolVersion: acp.PROTOCOL_VERSION, clientCapabilities: {} });
      console.log("initialize", hello.protocolVersion, hello.agentInfo.name);
      await work(peer);
    });
  child.stdin.end();
  await once(child, "exit");
}

let sessionId;
const thinking = Promise.withResolvers();
await withAgent(
  (update) => update.content?.text === "Thinking" && thinking.resolve(),
  async (peer) => {
    const prompt = (text) => peer.request(agent.session.prompt, { sessionId, prompt: [{ type: "text", text }] });
    ({ sessionId } = await peer.request(agent.session.new, { cwd, mcpServers: [] }));
    console.log("stop", (await prompt("Edit")).stopReason);
    const turn = prompt("Wait");
    await thinking.promise;
    await peer.notify(agent.session.cancel, { sessionId });
    console.log("stop", (await turn).stopReason);
  },
);
await withAgent(
  (update) => update.sessionUpdate === "user_message_chunk" && console.log("replay", update.content.text),
  async (peer) => {
    await peer.request(agent.session.load, { sessionId, cwd, mcpServers: [] });
    const { sessions } = await peer.request(agent.session.list, { cwd });
    console.log("list", sessions.filter((s) => s.sessionId === sessionId).length);
  },
);
