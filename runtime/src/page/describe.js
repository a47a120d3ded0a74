/* global dom, collapse, flatChildren */
/* exported roleOf, nameOf, generatedOf, withoutGlyphs, isEditable, isDisabled, LAYERS, BUTTON_INPUTS, GLYPH */

// Roles follow HTML-AAM and names follow accname, except that a field's contents never become
// part of a name, since they may be secret, and neither do the glyphs of icon fonts.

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
/** Icon fonts draw from the private use areas. */
const GLYPH = /\p{Co}/u;

/**
 * Which generation of capture to describe an element as. Baselines of the first are still in use.
 * @typedef {object} Generation
 * @property {boolean} first
 * @property {boolean} differs set where the first generation would have said something else
 */

/**
 * @param {Element} element
 * @param {string} tag
 * @param {Generation} generation
 * @returns {string} empty for an element with no role of its own
 */
function roleOf(element, tag, generation) {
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
      if (dom.attr(element, "scope") === "row") return "rowheader";
      return headsRow(element) && isKnownTo(generation) ? "rowheader" : "columnheader";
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
 * Whether this generation knows a fact that the first did not.
 * @param {Generation} generation
 * @returns {boolean}
 */
function isKnownTo(generation) {
  generation.differs = true;
  return !generation.first;
}

/**
 * A header without a scope heads its row if that holds data. An empty corner cell is none.
 * @param {Element} header
 * @returns {boolean}
 */
function headsRow(header) {
  const scope = dom.attr(header, "scope")?.toLowerCase() ?? "";
  if (/^(row|col)(group)?$/.test(scope)) return scope.startsWith("row");
  const row = dom.parent(header);
  if (!(row instanceof HTMLTableRowElement) || row.parentElement?.localName === "thead") return false;
  const { cells } = row;
  const near = [header.previousElementSibling, header.nextElementSibling, cells[0], cells[1], cells[cells.length - 1]];
  return near.some((cell) => cell?.localName === "td" && cell.hasChildNodes());
}

/**
 * @typedef {object} Naming
 * @property {Element} subject the element that is being named
 * @property {boolean} hidden whether hidden content counts
 * @property {string} blank a selector for elements whose text is secret
 * @property {number} budget how many more nodes may be read
 * @property {boolean} referred whether `aria-labelledby` led here, which is followed only once
 * @property {Generation} generation
 */

/**
 * @param {Element} element
 * @param {string} role
 * @param {boolean} hidden
 * @param {string} blank
 * @param {Generation} generation
 * @returns {string}
 */
function nameOf(element, role, hidden, blank, generation) {
  const naming = { subject: element, hidden, blank, budget: 300, referred: false, generation };
  /** @type {(text: string) => string} */
  const words = (text) => withoutGlyphs(text, generation).trim();
  return collapse(
    words(labelledBy(element, naming)) ||
      dom.attr(element, "aria-label")?.trim() ||
      words(nativeName(element, naming)) ||
      (role && NAMED_BY_CONTENT.test(role) && words(contentOf(element, naming))) ||
      dom.attr(element, "title")?.trim() ||
      dom.attr(element, "placeholder") ||
      dom.attr(element, "aria-placeholder"),
  );
}

/**
 * @param {string} text
 * @param {Generation} generation
 * @returns {string}
 */
function withoutGlyphs(text, generation) {
  return GLYPH.test(text) && isKnownTo(generation) ? collapse(text.split(GLYPH).join("")) : text;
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
    if (!label) continue;
    if (naming.blank && dom.closest(label, naming.blank)) name += " ***";
    else name += ` ${dom.attr(label, "aria-label")?.trim() || labelText(label, { ...naming, referred: true }) || pictureName(label, naming)}`;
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
      return element instanceof SVGElement ? titleOf(element) || symbolTitle(element, naming) : "";
  }
}

/**
 * @param {Element} element
 * @returns {string}
 */
function titleOf(element) {
  return dom.all(element, ":scope > title")[0]?.textContent || "";
}

/**
 * The title of what a picture's `<use>` draws.
 * @param {Element} picture
 * @param {Naming} naming
 * @returns {string}
 */
function symbolTitle(picture, naming) {
  const use = dom.tag(picture) === "svg" ? dom.all(picture, "use")[0] : null;
  if (!(use instanceof SVGUseElement)) return "";
  const id = /^#(.+)/.exec(use.href.baseVal)?.[1];
  const symbol = id && dom.root(use).getElementById(id);
  const title = titleOf(use) || (symbol ? dom.attr(symbol, "aria-label") || titleOf(symbol) : "");
  return title && isKnownTo(naming.generation) ? title : "";
}

/**
 * The name of a picture that labels another element.
 * @param {Element} label
 * @param {Naming} naming
 * @returns {string}
 */
function pictureName(label, naming) {
  const name = /^(img|svg)$/.test(dom.tag(label)) ? nativeName(label, naming) : "";
  return name && isKnownTo(naming.generation) ? name : "";
}

/** @type {Map<Element, [string, string]>} */
const generatedTexts = new Map();

/**
 * The text that style sheets put before and after the element's content.
 * @param {Element} element
 * @returns {[string, string]}
 */
function generatedOf(element) {
  let texts = generatedTexts.get(element);
  if (!texts) {
    const takesContent = element instanceof HTMLElement && !/^(input|img|select|textarea|option|iframe)$/.test(dom.tag(element));
    texts = takesContent ? [pseudoText(element, "::before"), pseudoText(element, "::after")] : ["", ""];
    generatedTexts.set(element, texts);
  }
  return texts;
}

/**
 * @param {Element} element
 * @param {string} pseudo
 * @returns {string} its alternative text where it has one, as in `content: "★" / "Favourite"`
 */
function pseudoText(element, pseudo) {
  const style = getComputedStyle(element, pseudo);
  const content = style.content;
  if (content === "none" || content === '""' || style.display === "none" || style.visibility !== "visible") return "";
  let text = "";
  const parts = /"((?:[^"\\]|\\.)*)"|attr\(([\w-]+)\)|[\w-]+\((?:"(?:[^"\\]|\\.)*"|[^")])*\)|(\/)/g;
  for (const [, string, attribute, slash] of content.matchAll(parts)) {
    if (slash) text = " ";
    else if (attribute) text += dom.attr(element, attribute) ?? "";
    else if (string) text += string.replace(/\\(?:[\da-f]{1,6} ?|(.))/gi, (_, escaped) => escaped ?? " ");
  }
  return text && style.display !== "inline" ? ` ${text} ` : text;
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
  const [before, after] = naming.hidden ? ["", ""] : generatedOf(element);
  return (before || after) && isKnownTo(naming.generation) ? before + text + after : text;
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
  const referred = naming.referred ? "" : labelledBy(child, naming);
  if (referred && isKnownTo(naming.generation)) return ` ${referred} `;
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
