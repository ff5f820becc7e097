// Block Kit and Slack's text formats, drawn as nodes. `scene` gives names, channels, people and press(label, nth, values).

import { h } from "./dom.js";

export const decode = (text) => text.replaceAll("&lt;", "<").replaceAll("&gt;", ">").replaceAll("&amp;", "&");

const mention = (text) => h("span.mention", {}, text);
const link = (url, text) =>
  /^(https?:\/\/|mailto:)/i.test(url) ? h("a", { href: url, target: "_blank", rel: "noreferrer" }, text) : text;

function token(inside, scene) {
  const [target, label] = inside.split(/\|(.*)/s).map(decode);
  const id = target.slice(1);
  if (target[0] === "@") return mention(`@${scene.names[id] ?? label ?? id}`);
  if (target[0] === "#") return mention(`#${scene.channels[id] ?? label ?? id}`);
  if (target[0] === "!") return label ?? mention(`@${id}`);
  return link(target, label ?? target);
}

/** Wire text with its tokens drawn and nothing else styled. */
export const tokens = (text, scene) =>
  text.split(/<([^<>]+)>/).map((part, index) => (index % 2 ? token(part, scene) : decode(part)));

const MARKS = { "*": "strong", _: "em", "~": "s" };
const SPAN = /<[^<>]+>|```\n?([^]+?)```\n?|`([^`\n]+)`|(?<!\w)([*_~])(?=\S)([^\n]*?\S)\3(?!\w)|^&gt; ?(.*)\n?/gm;

export function mrkdwn(text, scene) {
  const nodes = [];
  let end = 0;
  for (const match of text.matchAll(SPAN)) {
    const [whole, pre, code, mark, marked, quote] = match;
    nodes.push(decode(text.slice(end, match.index)));
    if (pre || code) nodes.push(h(pre ? "pre" : "code", {}, tokens(pre ?? code, scene)));
    else if (mark) nodes.push(h(MARKS[mark], {}, mrkdwn(marked, scene)));
    else if (quote !== undefined) nodes.push(h("blockquote", {}, mrkdwn(quote, scene)));
    else nodes.push(tokens(whole, scene));
    end = match.index + whole.length;
  }
  return [nodes, decode(text.slice(end))];
}

const STYLES = { code: "code", bold: "strong", italic: "em", strike: "s" };
const styled = (node, { style = {} }) =>
  Object.keys(STYLES).reduce((inner, name) => (style[name] ? h(STYLES[name], {}, inner) : inner), node);

const options = (element) => (element.option_groups ?? [element]).flatMap((group) => group.options);

function select(attributes, element, choices, initial) {
  const blank = ["", decode(element.placeholder?.text ?? "Choose one")];
  const option = ([value, text]) => h("option", { value, selected: value === initial }, text);
  return h("select", attributes, [blank, ...choices].map(option));
}

const CONTROLS = {
  plain_text_input(element, attributes) {
    const common = { ...attributes, placeholder: decode(element.placeholder?.text ?? "") };
    return element.multiline
      ? h("textarea", { ...common, rows: 3 }, element.initial_value)
      : h("input", { ...common, type: "text", value: element.initial_value });
  },
  datepicker: (element, attributes) => h("input", { ...attributes, type: "date", value: element.initial_date }),
  static_select(element, attributes) {
    const choices = options(element).map((option) => [option.value, decode(option.text.text)]);
    return select(attributes, element, choices, element.initial_option?.value);
  },
  users_select(element, attributes, scene) {
    const choices = scene.people.map(({ user_id }) => [user_id, scene.names[user_id]]);
    return select(attributes, element, choices, element.initial_user);
  },
  radio_buttons(element, { name, ...attributes }, scene) {
    const radio = ({ value, text }) => {
      const checked = value === element.initial_option?.value;
      return h("label", {}, h("input", { type: "radio", name, value, checked }), draw(text, scene));
    };
    return h("div.radios", { ...attributes, role: "radiogroup" }, element.options.map(radio));
  },
};

let inputs = 0;

function input(block, scene) {
  const id = `input-${++inputs}`;
  const attributes = { id, name: block.block_id, "aria-labelledby": `${id}-label`, "aria-describedby": `${id}-error` };
  return h("div.field", { "data-block": block.block_id },
    h("label", { id: `${id}-label`, for: id }, draw(block.label, scene), block.optional && h("small", {}, " (optional)")),
    (CONTROLS[block.element.type] ?? unknown)(block.element, attributes, scene),
    block.hint && h("small", {}, draw(block.hint, scene)),
    h("p.error", { id: `${id}-error`, role: "alert" }));
}

function button(element, scene) {
  const label = decode(element.text.text);
  const nth = scene.labels.filter((earlier) => earlier === label).length;
  scene.labels.push(label);
  const typed = (target) =>
    Object.fromEntries([...target.closest(".blocks").querySelectorAll("[name]")].map(({ name, value }) => [name, value]));
  const onclick = ({ target }) =>
    (!element.confirm || confirm(decode(element.confirm.text.text))) && scene.press(label, nth, typed(target));
  return h(`button.button.${element.style ?? "plain"}`, { type: "button", onclick }, label);
}

function table({ rows: [headings, ...rows], column_settings: settings = [] }) {
  const cells = (name, row) =>
    h("tr", {}, row.map(({ text }, place) => h(settings[place]?.align === "right" ? `${name}.number` : name, {}, text)));
  return h("div.table", { tabindex: 0, role: "group", "aria-label": "Table" },
    h("table", {}, h("thead", {}, cells("th", headings)), h("tbody", {}, rows.map((row) => cells("td", row)))));
}

const unknown = (node) => h("small", {}, `[${node.type} is not drawn in the demo]`);
const each = (name, nodes, scene) => nodes.map((node) => h(name, {}, draw(node, scene)));
const holder = (name) => (node, scene) => h(name, {}, node.elements.map((child) => draw(child, scene)));

const KINDS = {
  plain_text: (node) => decode(node.text),
  mrkdwn: (node, scene) => mrkdwn(node.text, scene),
  header: (block, scene) => h("h3", {}, draw(block.text, scene)),
  section: (block, scene) =>
    h("div.section", {},
      h("div", {},
        block.text && h("p", {}, draw(block.text, scene)),
        block.fields && h("div.fields", {}, each("p", block.fields, scene))),
      block.accessory && draw(block.accessory, scene)),
  context: (block, scene) => h("div.context", {}, each("span", block.elements, scene)),
  actions: holder("div.actions"),
  divider: () => h("hr"),
  input,
  button,
  table,
  rich_text: holder("div.rich"),
  rich_text_section: holder("p"),
  rich_text_quote: holder("blockquote"),
  rich_text_preformatted: holder("pre"),
  rich_text_list: (node, scene) =>
    h(node.style === "ordered" ? "ol" : "ul", { start: (node.offset ?? 0) + 1, "data-indent": node.indent || null },
      each("li", node.elements, scene)),
  text: (node) => styled(node.text, node),
  link: (node) => styled(link(node.url, node.text ?? node.url), node),
  user: (node, scene) => token(`@${node.user_id}`, scene),
  channel: (node, scene) => token(`#${node.channel_id}`, scene),
};

const draw = (node, scene) => (KINDS[node.type] ?? unknown)(node, scene);

export function drawBlocks(blocks, scene) {
  const counting = { ...scene, labels: [] };
  return h("div.blocks", {}, blocks.map((block) => draw(block, counting)));
}
