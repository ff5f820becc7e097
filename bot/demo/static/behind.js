// The inspector and the mailbox.

import { byId, h, label, sync } from "./dom.js";

// Strings, comments and the names of called functions.
const SYNTAX = /("(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*')|(#.*)|([A-Za-z_][\w.]*(?=\())/;
const highlight = (plan) =>
  plan.split(SYNTAX).map((part, index) => {
    const kind = [null, "string", "comment", "call"][index % 4];
    return kind && part ? h(`span.${kind}`, {}, part) : part;
  });

function drawRun(run, names) {
  const facts = [names[run.user] ?? run.user, run.planned_by && `planned by the ${run.planned_by}`];
  return h("article.run", { "aria-label": `Request: ${run.goal}` },
    h("header", {}, h("small", {}, facts.filter(Boolean).join(" · ")), run.outcome && h("span.outcome", {}, run.outcome.replaceAll("_", " "))),
    h("h3", {}, run.goal),
    run.plan && h("pre.plan", {}, highlight(run.plan.trim())),
    run.offered?.length > 0 && h("details", {},
      h("summary", {}, `${count(run.offered.length, "function")} ${run.planned_by === "model" ? "offered" : "a model would be offered"}`),
      h("ul.offered", {}, run.offered.map((name) => h("li", {}, name)))),
    run.cost && h("p.cost", {}, run.cost));
}

const drawMail = (mail) =>
  h("article.mail", { "aria-label": `Email: ${mail.subject}` },
    h("h3", {}, mail.subject || "(no subject)"),
    h("dl", {}, Object.entries(mail.headers).map(([name, value]) => [h("dt", {}, name), h("dd", {}, value)])),
    h("p", {}, mail.body.trim()));

const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

/** Newest first, and a new arrival is scrolled into view. */
function list(id, items, draw) {
  const before = byId(id).children.length;
  sync(byId(id), items, draw);
  if (items.length > before) byId(id).scrollTop = 0;
}

export function showBehind({ runs, mails, names, model }) {
  label("model", model ? `Model: ${model}` : "No model: phrasebook only");
  label("mail-count", count(mails.length, "email"));
  list("runs", runs, (run) => drawRun(run, names));
  list("mails", mails.map((mail, index) => ({ ...mail, number: mails.length - index })), drawMail);
}
