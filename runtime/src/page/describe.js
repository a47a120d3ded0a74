/* global dom, collapse, flatChildren */
/* exported roleOf, nameOf, isEditable, isDisabled, LAYERS, BUTTON_INPUTS */

// Roles follow HTML-AAM and names follow accname, except that a field's contents never become
// part of a name: they may be secret.

/** @type {Record<string, string | undefined>} */
const TAG_ROLES = Object.assign(Object.create(null), {
  article: "article", aside: "complementary", blockquote: "blockquote", button: "button", caption: "caption",
  code: "code", datalist: "listbox", dd: "definition", details: "group", dialog: "dialog", dt: "term",
  em: "emphasis", fieldset: "group", figure: "figure", form: "form", h1: "heading", h2: "heading", h3: "heading",
  h4: "heading", h5: "heading", h6: "heading", hr: "separator", li: "listitem", main: "main", menu: "list",
  meter: "meter", nav: "navigation", ol: "list", optgroup: "group", option: "option", output: "status",
  p: "paragraph", progress: "progressbar", search: "search", strong: "strong", summary: "button", table: "table",
  tbody: "rowgroup", td: "cell", textarea: "textbox", tfoot: "rowgroup", thead: "rowgroup", time: "time",
  tr: "row", ul: "list",
});

/** @type {Record<string, string | undefined>} */
const INPUT_ROLES = Object.assign(Object.create(null), {
  button: "button", checkbox: "checkbox", color: "button", file: "button", image: "button", number: "spinbutton",
  radio: "radio", range: "slider", reset: "button", search: "searchbox", submit: "button",
});

const NAMED_BY_CONTENT = /^(button|checkbox|columnheader|heading|link|menuitem\w*|option|radio|rowheader|switch|tab|tooltip|treeitem)$/;
const BUTTON_INPUTS = /^(button|submit|reset)$/;
const LAYERS = "dialog, [role=dialog], [role=alertdialog], [aria-modal=true]";

/**
 * @param {Element} element
 * @param {string} tag
 * @returns {string} empty for an element with no role of its own
 */
function roleOf(element, tag) {
  const explicit = dom.attr(element, "role")?.trim().split(/\s/)[0].toLowerCase();
  if (explicit) return /^(none|presentation|generic)$/.test(explicit) ? "" : collapse(explicit);
  switch (tag) {
    case "a":
    case "area":
      return dom.attr(element, "href") === null ? "" : "link";
    case "img":
      return dom.attr(element, "alt") === "" ? "" : "img";
    case "input": {
      const input = /** @type {HTMLInputElement} */ (element);
      return input.list ? "combobox" : INPUT_ROLES[input.type] || "textbox";
    }
    case "select": {
      const select = /** @type {HTMLSelectElement} */ (element);
      return select.multiple || select.size > 1 ? "listbox" : "combobox";
    }
    case "th":
      return dom.attr(element, "scope") === "row" ? "rowheader" : "columnheader";
    case "header":
    case "footer":
      if (dom.closest(element, "article, aside, main, nav, section")) return "";
      return tag === "header" ? "banner" : "contentinfo";
    case "section":
      return dom.is(element, "[aria-label], [aria-labelledby]") ? "region" : "";
    default:
      return TAG_ROLES[tag] || "";
  }
}

/**
 * @typedef {object} Naming
 * @property {Element} subject the element that is being named
 * @property {boolean} hidden whether hidden content counts
 * @property {string} blank a selector for elements whose text is secret
 * @property {number} budget how many more nodes may be read
 */

/**
 * @param {Element} element
 * @param {string} role
 * @param {boolean} hidden
 * @param {string} blank
 * @returns {string}
 */
function nameOf(element, role, hidden, blank) {
  const naming = { subject: element, hidden, blank, budget: 300 };
  return collapse(
    labelledBy(element, naming) ||
      dom.attr(element, "aria-label")?.trim() ||
      nativeName(element, naming) ||
      (role && NAMED_BY_CONTENT.test(role) && contentOf(element, naming).trim()) ||
      dom.attr(element, "title")?.trim() ||
      dom.attr(element, "placeholder") ||
      dom.attr(element, "aria-placeholder"),
  );
}

/**
 * @param {Element} element
 * @param {Naming} naming
 * @returns {string}
 */
function labelledBy(element, naming) {
  const ids = dom.attr(element, "aria-labelledby");
  if (!ids) return "";
  let name = "";
  for (const id of ids.trim().split(/\s+/)) {
    const label = id && dom.all(dom.root(element), `#${CSS.escape(id)}`)[0];
    if (label) name += ` ${dom.attr(label, "aria-label")?.trim() || labelText(label, naming)}`;
  }
  return name.trim();
}

/**
 * @param {Element} label
 * @param {Naming} naming
 * @returns {string}
 */
function labelText(label, naming) {
  const hidden = naming.hidden || !Element.prototype.checkVisibility.call(label, { checkVisibilityCSS: true });
  return contentOf(label, { ...naming, hidden }).trim();
}

/**
 * @param {Element} element
 * @param {Naming} naming
 * @returns {string}
 */
function nativeName(element, naming) {
  /** @type {(selector: string) => string} */
  const ofChild = (selector) => {
    const child = dom.all(element, `:scope > ${selector}`)[0];
    return child ? labelText(child, naming) : "";
  };
  switch (dom.tag(element)) {
    case "input": case "button": case "select": case "textarea": case "output": case "meter": case "progress": {
      const field = /** @type {HTMLInputElement} */ (element);
      let name = "";
      for (const label of field.labels || []) name += ` ${labelText(label, naming)}`;
      if (name.trim() || !(field instanceof HTMLInputElement)) return name.trim();
      if (field.type === "image") return field.alt;
      if (!BUTTON_INPUTS.test(field.type)) return "";
      return field.value || (field.type === "submit" ? "Submit" : field.type === "reset" ? "Reset" : "");
    }
    case "img": case "area":
      return dom.attr(element, "alt") || "";
    case "option": case "optgroup":
      return dom.attr(element, "label") || "";
    case "fieldset":
      return ofChild("legend");
    case "table":
      return ofChild("caption");
    default:
      return element instanceof SVGElement ? dom.all(element, ":scope > title")[0]?.textContent || "" : "";
  }
}

/**
 * @param {Element} element
 * @param {Naming} naming
 * @returns {string}
 */
function contentOf(element, naming) {
  if (naming.blank && dom.closest(element, naming.blank)) return "***";
  if (isField(element)) return "";
  let text = "";
  for (const child of flatChildren(element)) {
    if (naming.budget-- <= 0) break;
    const type = dom.type(child);
    if (type === 3) text += child.nodeValue;
    else if (type === 1 && child !== naming.subject) text += childText(/** @type {Element} */ (child), naming);
  }
  return text;
}

/**
 * @param {Element} child
 * @param {Naming} naming
 * @returns {string}
 */
function childText(child, naming) {
  const tag = dom.tag(child);
  if (tag === "br" || tag === "select") return " ";
  if (/^(script|style|template|noscript|title|desc)$/.test(tag) || dom.attr(child, "aria-hidden") === "true") return "";
  if (naming.blank && dom.is(child, naming.blank)) return "***";
  const style = getComputedStyle(child);
  const display = style.display;
  if (!naming.hidden && (display === "none" || style.visibility !== "visible")) return "";
  const label = dom.attr(child, "aria-label")?.trim() || (tag === "img" || tag === "svg" ? nativeName(child, naming) : "");
  if (label) return ` ${label} `;
  const text = contentOf(child, naming) || dom.attr(child, "title") || "";
  return display === "inline" || display === "contents" ? text : ` ${text} `;
}

/**
 * Whether what it holds was typed, or may have been.
 * @param {Element} element
 * @returns {boolean}
 */
function isField(element) {
  if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) return true;
  return element instanceof HTMLElement && element.isContentEditable === true;
}

/**
 * @param {Element} element
 * @param {string} tag
 * @returns {boolean}
 */
function isEditable(element, tag) {
  if (tag === "input") {
    const input = /** @type {HTMLInputElement} */ (element);
    return !input.readOnly && !/^(button|submit|reset|image|checkbox|radio)$/.test(input.type);
  }
  if (tag === "textarea") return dom.attr(element, "readonly") === null;
  return dom.attr(element, "contenteditable") !== null && isField(element);
}

/**
 * @param {Element} element
 * @returns {boolean}
 */
function isDisabled(element) {
  return dom.is(element, ":disabled, [aria-disabled=true], [inert]");
}
