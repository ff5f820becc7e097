// The chat. The server pushes the workspace over a websocket; what a visitor does goes back as a POST.

import { showBehind } from "./behind.js";
import { drawBlocks, mrkdwn, tokens } from "./blocks.js";
import { byId, h, label, sync } from "./dom.js";
import { showModal } from "./modal.js";

const FEATURED = 4;
const state = {};
// `channel` is null in the direct messages. `read` holds the last ts seen, by person and conversation.
const ui = { user: null, channel: null, tab: "messages", thread: null, read: {}, ...JSON.parse(sessionStorage.ui ?? "{}") };
const draft = byId("draft");
// What has been typed and not sent: a draft by person and conversation, and a message's fields by its ts.
const drafts = {};
const entries = {};

const me = () => state.people.find((person) => person.user_id === ui.user);
const here = () => ui.channel ?? me().dm;
const visible = (user, channel) => state.messages[channel].filter((m) => !m.ephemeral_to || m.ephemeral_to === user);
const unread = (user, channel) =>
  visible(user, channel).filter((m) => m.user !== user && m.ts > (ui.read[`${user} ${channel}`] ?? "")).length;

async function act(what, report = (text) => label("problem", text)) {
  report("");
  const body = JSON.stringify({ user: ui.user, ...what });
  const response = await fetch("/act", { method: "POST", body }).catch(() => null);
  if (!response?.ok) report(response ? await response.text() : "The demo is not running.");
  return response?.ok;
}

function go(change) {
  drafts[`${ui.user} ${here()}`] = draft.value;
  Object.assign(ui, { tab: "messages", thread: null }, change);
  draft.value = drafts[`${ui.user} ${here()}`] ?? "";
  document.body.dataset.pane = "chat";
  label("problem", "");
  render();
  if (ui.tab === "home") return act({ kind: "home" });
  if (!ui.thread) toEnd();
  draft.focus();
}

const toEnd = () => (byId("log").scrollTop = byId("log").scrollHeight);

function say(text) {
  if (!ui.thread) toEnd();
  return act({ kind: "say", text, channel: here(), ts: ui.thread });
}

async function share(name, blob) {
  const content = await new Promise((resolve) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.split(",")[1] ?? "");
    reader.readAsDataURL(blob);
  });
  toEnd();
  if (await act({ kind: "share", files: { [name]: content }, text: draft.value, channel: here() })) draft.value = "";
}

const shareSample = async (name) => share(name, await (await fetch(`/static/${name}`)).blob());

function avatar(user) {
  if (user === state.bot) return h("img.avatar", { src: "/static/icon.svg", alt: "" });
  const initials = (state.names[user] ?? "?").split(" ").slice(0, 2).map((word) => [...word][0]).join("");
  const tone = Object.keys(state.names).indexOf(user) % 7;
  return h("span.avatar", { "aria-hidden": "true", "data-tone": tone }, initials);
}

const badge = (count) => count > 0 && h("span.badge", { role: "img", "aria-label": `${count} unread` }, count);

function showSidebar() {
  const places = [[null, "Deskhand"], ...Object.entries(state.channels)].map(([channel, name]) => (
    { channel, name, current: channel === ui.channel, count: unread(ui.user, channel ?? me().dm) }));
  sync(byId("places"), places, ({ channel, name, current, count }) =>
    h("button", { "aria-current": current, onclick: () => go({ channel }) },
      channel ? h("span.hash", {}, "#") : avatar(state.bot), h("span.name", {}, name), badge(count)));

  // People who have messages come right after the featured ones, so that their unread marks are in view.
  const rank = (person) => (state.people.indexOf(person) < FEATURED ? 0 : state.messages[person.dm].length ? 1 : 2);
  const people = [...state.people].sort((a, b) => rank(a) - rank(b)).map(({ user_id: user, title, dm }) => (
    { user, title, current: user === ui.user, count: unread(user, dm) }));
  sync(byId("people"), people, ({ user, title, current, count }) =>
    h("button", { "aria-current": current, onclick: () => go({ user, channel: count ? null : ui.channel }) },
      avatar(user), h("span.name", {}, state.names[user], " ", h("small", {}, title)), badge(count)));
}

function drawMessage(message) {
  const { ts, user, text, blocks, files, ephemeral_to } = message;
  function press(label, nth, values) {
    // The button is about to go, and the focus would go with it.
    draft.focus();
    return act({ kind: "click", channel: here(), ts, label, nth, values });
  }
  const time = new Date(ts * 1000).toLocaleTimeString([], { hour: "numeric", minute: "2-digit" });
  const body = blocks.length
    ? drawBlocks(blocks, { ...state, press })
    : h("div.blocks", {}, h("p", {}, (user === state.bot ? mrkdwn : tokens)(text, state)));
  for (const field of body.querySelectorAll("[name]")) {
    field.value = entries[`${ts} ${field.name}`] ?? field.value;
    field.oninput = () => (entries[`${ts} ${field.name}`] = field.value);
  }
  const reply = () => go({ thread: message.thread_ts ?? ts });
  const replyLink = h("button.link", { onclick: reply, tabindex: !message.newest && -1 }, "Reply in thread");
  const classes = [message.thread_ts && "reply", message.chosen && "chosen", blocks.length && "card"].filter(Boolean);
  return h(["article.message", ...classes].join("."), { "aria-label": `Message from ${state.names[user]}` },
    avatar(user),
    h("div", {},
      h("header", {}, h("strong", {}, state.names[user]), user === state.bot && h("span.tag", {}, "App"), h("time", {}, time),
        ephemeral_to ? h("small", {}, "Only visible to you") : replyLink),
      body,
      files.map(({ id, name }) => h("a.file", { href: `/files/${id}`, download: name }, name))));
}

function drawWelcome({ name, channel }) {
  const hint = channel
    ? "Everyone can read this channel. Mention @Deskhand and it answers in a thread."
    : "Deskhand books and tracks leave in chat, and shows what it will do before it does it. " +
      "Ask in your own words, or pick a suggestion below. Then be someone else to see their side.";
  return h("div.welcome", {}, avatar(state.bot), h("h3", {}, channel ? `#${channel}` : `Hello, ${name}`), h("p", {}, hint));
}

function showMessages() {
  const log = byId("log");
  const following = log.scrollHeight - log.scrollTop - log.clientHeight < 60;
  const root = (message) => message.thread_ts ?? message.ts;
  const messages = visible(ui.user, here())
    .map((message, index, all) => ({ ...message, chosen: root(message) === ui.thread, newest: index === all.length - 1 }))
    .sort((a, b) => root(a).localeCompare(root(b)));
  const channel = state.channels[ui.channel];
  const welcome = { name: state.names[ui.user].split(" ")[0], channel };
  const hasWritten = messages.some((message) => message.user === ui.user);
  const shown = hasWritten ? messages : [...messages, welcome];
  sync(log, shown, (item) => (item === welcome ? drawWelcome(item) : drawMessage(item)));

  const addressed = (text) => (ui.channel && !text.startsWith("/") ? `@Deskhand ${text}` : text);
  byId("suggestions").classList.toggle("compact", hasWritten);
  const suggestions = [
    ...me().suggestions.map((text) => ({ text })),
    ...me().samples.map((file) => ({ text: `Send the file ${file}`, file })),
  ];
  sync(byId("suggestions"), suggestions, ({ text, file }) =>
    h("button", { title: text, onclick: () => (file ? shareSample(file) : say(addressed(text))) }, text));
  label("working", state.working.includes(here()) ? "Deskhand is working…" : "");
  byId("replying").hidden = !ui.thread;
  draft.placeholder = channel ? `Message #${channel}` : "Message Deskhand, or type /deskhand help";
  if (following) toEnd();
}

function showHome() {
  sync(byId("home"), [state.homes[ui.user]].filter(Boolean), (view) =>
    drawBlocks(view.blocks, { ...state, press: (label, nth) => act({ kind: "click", view: view.hash, label, nth }) }));
}

function render() {
  if (!me() || (ui.channel && !state.channels[ui.channel])) {
    Object.assign(ui, { user: state.people[0].user_id, channel: null, thread: null });
  }
  const atHome = ui.tab === "home";
  if (!atHome) ui.read[`${ui.user} ${here()}`] = state.messages[here()].at(-1)?.ts;
  sessionStorage.ui = JSON.stringify({ user: ui.user, channel: ui.channel, read: ui.read });
  label("today", state.today);
  label("title", ui.channel ? `#${state.channels[ui.channel]}` : "Deskhand");
  label("me", `You are ${state.names[ui.user]}`);
  byId("tabs").hidden = Boolean(ui.channel);
  for (const tab of byId("tabs").children) tab.setAttribute("aria-pressed", tab.dataset.tab === ui.tab);
  byId("log").hidden = byId("writing").hidden = atHome;
  byId("home").hidden = !atHome;
  showSidebar();
  (atHome ? showHome : showMessages)();
  showBehind(state);
  showModal(state.modals[ui.user], state, act);
}

function connect() {
  const socket = new WebSocket(`ws://${location.host}/live`);
  socket.onopen = () => label("problem", "");
  socket.onmessage = ({ data }) => {
    Object.assign(state, JSON.parse(data));
    render();
  };
  socket.onclose = () => {
    label("problem", "The demo is not answering. Trying again…");
    setTimeout(connect, 1000);
  };
}

byId("composer").onsubmit = async (event) => {
  event.preventDefault();
  const text = draft.value;
  if (!text.trim() || !state.people) return;
  draft.value = "";
  if (!(await say(text))) draft.value = text + draft.value;
};
byId("attach").onclick = () => byId("picker").click();
byId("picker").onchange = async ({ target }) => {
  const [file] = target.files;
  if (file) await share(file.name, file);
  target.value = "";
};
draft.onkeydown = (event) => {
  if (event.key === "Escape" && ui.thread) go({});
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  byId("composer").requestSubmit();
};
byId("replying").querySelector("button").onclick = () => go({});
for (const tab of byId("tabs").children) tab.onclick = () => go({ tab: tab.dataset.tab });
for (const pane of byId("panes").children) pane.onclick = () => (document.body.dataset.pane = pane.dataset.pane);
connect();
