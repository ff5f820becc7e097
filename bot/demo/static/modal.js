// The open form. It is redrawn only when the app changes it, and keeps what has been typed.

import { decode, drawBlocks } from "./blocks.js";
import { byId, h } from "./dom.js";

const dialog = byId("modal");
let shown = null;

const filled = () => Object.fromEntries(new FormData(dialog.querySelector("form")));

function drawForm(view, scene, act) {
  const problem = h("p.error", { role: "alert" });
  const report = (text) => (problem.textContent = text);
  const close = () => act({ kind: "close" }, report);
  const press = (label, nth) => act({ kind: "click", view: view.hash, label, nth }, report);
  const submit = view.submit && h("button.button.primary", {}, decode(view.submit.text));
  let sending = false;
  async function onsubmit(event) {
    event.preventDefault();
    if (sending || !submit) return;
    sending = true;
    const values = Object.entries(filled()).map(([name, value]) => [name, value.replaceAll("\r\n", "\n")]);
    await act({ kind: "submit", values: Object.fromEntries(values) }, report);
    sending = false;
  }
  dialog.oncancel = (event) => {
    event.preventDefault();
    close();
  };
  return h("form", { onsubmit },
    h("h2", { id: "modal-title" }, decode(view.title.text)),
    drawBlocks(view.blocks, { ...scene, press }),
    h("footer", {}, problem,
      h("button.button", { type: "button", onclick: close }, decode(view.close?.text ?? "Close")), submit));
}

export function showModal(view, scene, act) {
  if (!view) {
    shown = null;
    dialog.close();
    return dialog.replaceChildren();
  }
  if (view.hash !== shown?.hash) {
    const typed = view.id === shown?.id ? filled() : {};
    const form = drawForm(view, scene, act);
    dialog.replaceChildren(form);
    for (const [name, value] of Object.entries(typed)) {
      const control = form.elements.namedItem(name);
      if (control) control.value = value;
    }
  }
  if (!dialog.open) dialog.showModal();
  for (const field of dialog.querySelectorAll(".field")) {
    const error = view.errors[field.dataset.block] ?? "";
    const line = field.querySelector(".error");
    if (line.textContent !== error) line.textContent = error;
    field.querySelector("[aria-describedby]")?.setAttribute("aria-invalid", Boolean(error));
  }
  shown = view;
}
