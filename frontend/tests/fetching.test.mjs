import assert from "node:assert/strict";
import { test } from "node:test";
import { call, connection, Fault, Refusal, stream } from "../js/api/client.js";
import { Latest } from "../js/api/latest.js";
import { firstShown } from "../js/experiment/effort.js";
import { KeptReplies } from "../js/experiment/kept-replies.js";
import { likelyWidths, Neighbours } from "../js/experiment/neighbours.js";
import { stateWith } from "./made-up-catalog.mjs";

globalThis.location = { href: "http://127.0.0.1/" };
const { signal } = new AbortController();

/** Stand in for the server. It returns the requests that have come, each with its priority. */
function serve(t, answer) {
  const requests = [];
  t.mock.method(globalThis, "fetch", async (_, { body, headers }) => {
    requests.push({ ...JSON.parse(body), priority: headers["Approxlab-Priority"] });
    return answer(requests.at(-1));
  });
  return requests;
}

async function turns() {
  for (let turn = 0; turn < 20; turn++) await new Promise(setImmediate);
}

test("the quick fit comes first only where the catalog has one, and only for a width", () => {
  const effortOf = (settings) => firstShown(stateWith(settings)).options.effort;
  assert.equal(effortOf({ activation: "step" }), "quick");
  assert.equal(effortOf({ activation: "step", options: { effort: "patient" } }), "quick");
  assert.equal(effortOf({ preset: "bowl" }), "quick");
  for (const settings of [{}, { activation: "step", epsilon: 0.1 }, { activation: "step", method: "coin" }])
    assert.equal(effortOf(settings), undefined);
});

test("the likely widths follow the movement", () => {
  assert.deepEqual(likelyWidths(8, 0), [9, 7]);
  assert.deepEqual([...new Set(likelyWidths(30, -1))], [29]);
  assert.equal(likelyWidths(30, 10)[0], 40);
  // A key goes from 41 to 44, and on to 48.
  assert.equal(likelyWidths(44, 3)[0], 48);
});

test("the next width is fetched ahead, once, and is then not asked for again", async (t) => {
  t.mock.timers.enable({ apis: ["setTimeout"] });
  const requests = serve(t, ({ width }) => Response.json({ width }));
  const replies = new KeptReplies();
  const neighbours = new Neighbours(replies);
  for (const width of [8, 9, 10]) {
    const state = stateWith({ width });
    neighbours.giveWayTo(state);
    assert.deepEqual(await replies.fetch(state, signal), { width });
    neighbours.fetchAround(state);
    await turns();
  }
  assert.deepEqual(
    requests.map(({ width, priority }) => `${width} ${priority ?? "now"}`),
    ["8 now", "9 now", "10 prefetch", "11 prefetch"],
  );
});

test("a prefetch that the server declines is neither kept nor tried again", async (t) => {
  t.mock.timers.enable({ apis: ["setTimeout"] });
  const requests = serve(t, ({ priority }) => (priority ? new Response(null, { status: 204 }) : Response.json({})));
  const [replies, state] = [new KeptReplies(), stateWith({})];
  await replies.fetch(state, signal);
  new Neighbours(replies).fetchAround(state);
  for (let minute = 0; minute < 3; minute++) {
    t.mock.timers.tick(60_000);
    await turns();
  }
  assert.equal(requests.length, 2);
  assert.equal(replies.find(stateWith({ width: 9 })), undefined);
});

test("a deferrable request that the server declines is announced, and in the end joins the queue", async (t) => {
  t.mock.timers.enable({ apis: ["setTimeout"] });
  const requests = serve(t, () => (requests.length < 3 ? new Response(null, { status: 204 }) : Response.json([7])));
  const announced = t.mock.fn();
  connection.addEventListener("deferred", announced);
  const reply = call("error-curve", {}, signal, "deferrable");
  for (let wait = 0; wait < 3; wait++) {
    await turns();
    t.mock.timers.tick(3000);
  }
  assert.deepEqual([await reply, announced.mock.callCount()], [[7], 2]);
  assert.deepEqual(
    requests.map(({ priority }) => priority),
    ["deferrable", "deferrable", "background"],
  );
});

test("a job is run again after a fault, but not after a refusal or once it is cancelled", async (t) => {
  t.mock.timers.enable({ apis: ["setTimeout"] });
  const runsAfter = async (error, then = () => {}) => {
    let runs = 0;
    const latest = new Latest(() => {});
    latest.run("key", async () => {
      if (!runs++) throw error;
    });
    await turns();
    then(latest);
    t.mock.timers.tick(60_000);
    await turns();
    return runs;
  };
  assert.equal(await runsAfter(new Fault()), 2);
  assert.equal(await runsAfter(new Refusal({ msg: "No." })), 1);
  assert.equal(await runsAfter(new Fault(), (latest) => latest.cancel()), 1);
});

test("a stream that ends in a refusal is not asked for again", async (t) => {
  const requests = serve(t, () => new Response('{"step": 0}\n{"detail": [{"msg": "Too costly."}]}\n'));
  const messages = stream("train", {}, signal, ({ stopped }) => stopped);
  assert.deepEqual((await messages.next()).value, { step: 0 });
  await assert.rejects(messages.next(), /Too costly/);
  assert.equal(requests.length, 1);
});
