// Building the page from nodes. Strings always become text, never markup.

export const byId = (id) => document.getElementById(id);

/** h("p.note", {title: "x", onclick}, "text", node, [more]): false, null and undefined are left out. */
export function h(name, attributes = {}, ...children) {
  const [tag, ...classes] = name.split(".");
  const node = document.createElement(tag);
  node.classList.add(...classes);
  for (const [key, value] of Object.entries(attributes)) {
    if (typeof value === "function") node[key] = value;
    else if (present(value)) node.setAttribute(key, value);
  }
  node.append(...children.flat(Infinity).filter(present));
  return node;
}

const present = (value) => value !== false && value !== null && value !== undefined;
const drawn = new WeakMap();

/** Make `parent` hold one node per item. An unchanged item keeps its node, and so its focus and selection. */
export function sync(parent, items, draw) {
  const before = drawn.get(parent) ?? new Map();
  const now = new Map();
  for (const item of items) {
    const key = JSON.stringify(item);
    now.set(key, before.get(key) ?? draw(item));
  }
  for (const [key, node] of before) if (!now.has(key)) node.remove();
  [...now.values()].forEach((node, index) => {
    if (parent.children[index] !== node) parent.insertBefore(node, parent.children[index] ?? null);
  });
  drawn.set(parent, now);
}

/** Set text only when it differs, so that live regions do not repeat themselves. */
export function label(id, text) {
  if (byId(id).textContent !== text) byId(id).textContent = text;
}
