/* global dom, collapse, parentOf, closedRootsAround, locate, roleOf, nameOf, generatedOf, withoutGlyphs, iconOf, firstIconOf,
   symbolShapesOf, isEditable, isDisabled, routeOf, pulse, hash, GLYPH, Findings, isFilled, SECRET_ATTRS, LAYERS, BUTTON_INPUTS, ICON_SIZE */
/* exported capture */

const UNRENDERED = /^(head|script|style|template|noscript|link|meta|br|wbr|source|track|title|desc|defs|symbol)$/;
const KEPT_ATTRS = /^(id|class|name|type|href|action|formaction|method|for|title|placeholder|alt|src|autocomplete|aria-(label|controls|haspopup|placeholder)|data-[\w-]+)$/;
const SAFE_ATTRS = /^(id|class|name|type|role|for|data-(test.*|cy|qa))$/;
/** The elements that may draw what a screen does not hold. */
const OPAQUE = /^(iframe|frame|object|embed)$|-/;
const STATE_ATTRS = /^(aria-(valuenow|valuetext|checked|selected|expanded|current|pressed|invalid|sort)|role|colspan|rowspan)$/;

/**
 * @typedef {object} CaptureRequest
 * @property {Element[]} marked elements whose node ids are wanted
 * @property {Locator | null} markFirst marks what this finds instead
 * @property {Element | ShadowRoot | null} scope what the lookup searches
 * @property {string[]} blank selectors for elements whose text is secret
 * @property {string[]} passwords selectors for the fields that were password fields earlier
 * @property {boolean} seeks whether the runtime has patterns or values to look for in the text
 * @property {number} maxNodes
 * @property {number} maxDepth
 */

/**
 * What a node inherits from its ancestors.
 * @typedef {object} Inherited
 * @property {boolean} undisplayed
 * @property {boolean} transparent
 * @property {boolean} inert
 * @property {boolean} pointer
 * @property {boolean} typed inside editable content
 * @property {boolean} secret
 * @property {boolean} inIcon
 * @property {boolean} recased a style changes the case of its text
 * @property {{left: number, top: number, right: number, bottom: number} | null} clip
 */

/**
 * Writes the page in the engine's text form. It only reads: the page is left as it was.
 * @param {CaptureRequest} request
 */
function capture(request) {
  const scope = request.scope;
  if (dom.all(document, "*").length > request.maxNodes) return { limit: "nodes" };
  const blank = request.blank.join(", ");
  const marked = request.markFirst ? locate(scope || document, request.markFirst).slice(0, 1) : request.marked;
  const scopeElement = scope instanceof ShadowRoot ? scope.host : scope;

  /** @type {Map<Element, number>} */
  const ids = new Map();
  const starts = scope ? [scope, ...marked] : marked;
  const roots = closedRootsAround(starts);
  for (const start of starts) {
    const element = start instanceof ShadowRoot ? start.host : start;
    for (let /** @type {Element | null} */ up = element; up && !ids.has(up); up = parentOf(up)) ids.set(up, -1);
  }

  const { scrollX, scrollY } = window;
  const found = new Findings(request.passwords);
  let isBare = window === window.top;
  let lines = "";
  let count = 0;
  let limit = "";

  /** @type {(element: Element, depth: number, position: number, inShadow: boolean, above: Inherited) => void} */
  const visit = (element, depth, position, inShadow, above) => {
    const tag = dom.tag(element);
    if (tag === "meta" || isHiddenInput(element)) return found.noteValue(element, tag, false);
    if (tag === "br") found.cross(tag);
    const wanted = ids.has(element);
    if (UNRENDERED.test(tag) || (!wanted && isInnerPart(element, above))) return;
    if (count >= request.maxNodes) limit = "nodes";
    if (depth >= request.maxDepth) limit = "depth";
    if (limit) return;
    const id = count++;
    if (wanted) ids.set(element, id);

    const { own, box, flags, scrolls } = stateOf(element, tag, above, blank);
    const text = own.typed || tag === "textarea" ? "" : ownText(element);
    const place = box
      ? `${whole(box.left + scrollX)} ${whole(box.top + scrollY)} ${whole(box.width)} ${whole(box.height)}`
      : "0 0 0 0";
    const { attrs, changes } = attrsOf(element, tag, own.secret);
    const { omits, form } = formOf(element, own, ids);
    /** @type {(generation: Generation, icon: string) => string} */
    const line = (generation, icon) => {
      const role = roleOf(element, tag, generation);
      const name = own.secret ? role && "***" : nameOf(element, role, flags[0] === "h", blank, generation);
      const words = own.secret ? text && "***" : withoutGlyphs(text, generation);
      return `${depth} ${position} ${place}\t${flags}${inShadow ? "s" : ""}${form}${changes}\t${tag}\t${role}\t${name}\t${words}${attrs}${omits && `\t~omits=${omits}`}${icon && `\t~icon=${icon}`}`;
    };
    const generation = { first: false, differs: false };
    const icon = own.secret ? "" : iconOf(element, tag, box, text);
    const firstIcon = own.secret || text ? "" : firstIconOf(element, tag, box);
    const derived = own.secret ? markOf(element, above, request.blank) : statesOf(element) + (box && !own.typed ? generatedWords(element) : "");
    const shapes = icon && tag === "svg" ? symbolShapesOf(element) : "";
    lines += `${line(generation, icon)}${derived}${shapes && `\t~shapes=${shapes}`}${scrolls ? "\t~scrolls=true" : ""}\n`;
    if (generation.differs || icon !== firstIcon) lines += `was\t${line({ first: true, differs: false }, firstIcon)}\n`;
    found.noteValue(element, tag, own.secret);
    if (own.secret) found.noteBlanked(text);
    if (own.secret && !above.secret) found.noteBlanked(dom.text(element));

    const shadow = dom.shadow(element) || roots.get(element);
    const keepsText = !own.secret && !own.typed && tag !== "textarea";
    if (box && (!keepsText || shadow || isFilled(element, tag) || OPAQUE.test(tag))) isBare = false;
    found.cross(tag);
    found.isApart ||= !keepsText;
    for (const parent of shadow ? [shadow, element] : [element]) {
      let childPosition = 0;
      for (let child = dom.first(parent); child && !limit; child = dom.next(child)) {
        if (dom.type(child) === 1) visit(/** @type {Element} */ (child), depth + 1, ++childPosition, parent === shadow, own);
        else if (keepsText && dom.type(child) === 3) found.noteText(id, child.nodeValue || "");
      }
    }
    found.cross(tag);
  };

  const html = dom.html(document);
  const top = { undisplayed: false, transparent: false, inert: false, pointer: false, typed: document.designMode === "on", secret: false, inIcon: false, recased: false, clip: null };
  visit(html, 0, 1, false, top);
  if (limit) return { limit };

  for (const meta of dom.all(document, "head meta[name]")) visit(meta, 0, 0, false, top);
  const info = `title\t${collapse(dom.title(document))}\nroute\t${routeOf()}\nlanguage\t${collapse(dom.attr(html, "lang"))}\n`;
  const { suspects, secrets } = found.repeated(info + lines);
  return {
    screen: `healing-locator screen 1\ncapture\t2\nplatform\tweb\n${info}viewport\t${innerWidth}x${innerHeight}\n${lines}end\n`,
    suspects,
    secrets,
    pieces: request.seeks || suspects.length || secrets.length ? found.pieces : found.piecesOfLongWords(),
    isBare,
    marked: marked.map((element) => ids.get(element) ?? -1),
    scope: scopeElement ? ids.get(scopeElement) : null,
    view: viewOf(),
    inFront: document.visibilityState === "visible",
    pulse: pulse(),
  };
}

/**
 * @param {Element} element
 * @returns {boolean}
 */
function isHiddenInput(element) {
  return element instanceof HTMLInputElement && element.type === "hidden";
}

/**
 * @param {Element} element
 * @param {Inherited} above
 * @returns {boolean} whether it is typed content or a stroke of an icon
 */
function isInnerPart(element, above) {
  return above.typed || (above.inIcon && !dom.is(element, "[id], [role], [data-testid], text"));
}

/**
 * How an element's content differs from what a screen holds of it, since a locator sees the page as it is.
 * @param {Element} element
 * @param {Inherited} own
 * @param {Map<Element, number>} wanted
 * @returns {{omits: string, form: string}} the children that are left out, and the flags of its text
 */
function formOf(element, own, wanted) {
  const omitted = [];
  let [position, texts, raw, omitsText] = [0, 0, "", false];
  for (let child = dom.first(element); child; child = dom.next(child)) {
    if (dom.type(child) === 3) {
      texts++;
      if (raw.length < 4000) raw += child.nodeValue;
    } else if (dom.type(child) === 1) {
      const inner = /** @type {Element} */ (child);
      const tag = dom.tag(inner);
      const isLeftOut = UNRENDERED.test(tag) || isHiddenInput(inner);
      position++;
      if (isLeftOut) omitted.push(`${position}:${tag}${tag === "input" ? marksOfInput(inner) : ""}`);
      if (isLeftOut || (!wanted.has(inner) && isInnerPart(inner, own))) omitsText ||= Boolean(dom.text(inner));
      // Between two words, an element may stand for a space or for none.
      if (/[^ \t\r\n]/.test(raw)) raw += "\0";
    }
  }
  const words = raw.replace(/^[ \t\r\n]+/, "").split("\0").filter((part) => /[^ \t\r\n]/.test(part));
  const isOdd = words.length > 1 || words.some((part) => part.split(/[ \t\r\n]/).filter(Boolean).join(" ") !== part.trim() || /[^\S \t\r\n]/.test(part) || GLYPH.test(part));
  const isPadded = /^[ \t\r\n]|[ \t\r\n](\0|$)|\0[ \t\r\n]/.test(raw);
  const form = (isPadded ? "w" : "") + (texts > 1 && words.length ? "x" : "") + (isOdd ? "n" : "") + (omitsText ? "o" : "") + (own.recased && words.length ? "c" : "");
  return own.secret || own.typed ? { omits: "", form: "" } : { omits: omitted.join(" "), form };
}

/**
 * @param {Element} input a hidden one, which often has the name or class of a field that is shown
 * @returns {string}
 */
function marksOfInput(input) {
  const name = dom.attr(input, "name");
  return `:${name === null ? "" : hash(name) & 0xffff}${dom.attr(input, "class") ? ":" : ""}`;
}

/**
 * Says on the outermost blanked element which selector found it.
 * @param {Element} element
 * @param {Inherited} above
 * @param {string[]} selectors
 * @returns {string}
 */
function markOf(element, above, selectors) {
  return above.secret ? "" : `\t~secret=${selectors.findIndex((selector) => dom.is(element, selector))}`;
}

/**
 * @param {number} value
 * @returns {number}
 */
function whole(value) {
  return Math.max(-1e8, Math.min(1e8, Math.round(value) || 0));
}

/**
 * @param {Element} element
 * @param {string} tag
 * @param {Inherited} above
 * @param {string} blank
 * @returns {{own: Inherited, box: DOMRect | null, flags: string, scrolls?: boolean}}
 */
function stateOf(element, tag, above, blank) {
  const own = { ...above };
  const editable = isEditable(element, tag);
  own.typed ||= editable && tag !== "input";
  own.secret ||= blank !== "" && dom.is(element, blank);
  own.inert ||= dom.attr(element, "inert") !== null;
  const marks = (own.inert || isDisabled(element) ? "d" : "") + (editable ? "e" : "") + (dom.is(element, LAYERS) ? "l" : "");

  const style = above.undisplayed ? null : getComputedStyle(element);
  const display = style ? style.display : "none";
  if (!style || display === "none" || (tag !== "summary" && isFolded(element))) {
    own.undisplayed = true;
    return { own, box: null, flags: `h${marks}` };
  }
  const box = dom.box(element);
  own.pointer = style.cursor === "pointer";
  own.recased = style.textTransform !== "none";
  own.transparent ||= style.opacity === "0";
  own.inIcon ||= tag === "svg" && box.width <= ICON_SIZE && box.height <= ICON_SIZE;
  if (own.clip && /^(fixed|absolute)$/.test(style.position)) own.clip = null;
  const clip = own.clip;
  const boxless = display === "contents" || tag === "option" || tag === "optgroup";
  const clipped = !boxless && clip !== null &&
    (box.right <= clip.left || box.left >= clip.right || box.bottom <= clip.top || box.top >= clip.bottom || clip.bottom - clip.top <= 1);
  const outside = !boxless && box.width > 0 && (box.right + scrollX <= 0 || box.bottom + scrollY <= 0) && style.position !== "static";
  const cuts = !boxless && tag !== "body" && tag !== "html" && /^(hidden|clip)$/.test(style.overflow);
  if (cuts) own.clip = box;
  own.transparent ||= outside || (cuts && (box.width <= 1 || box.height <= 1) && display !== "inline");
  const sight = style.visibility !== "visible" ? "h" : own.transparent || clipped ? "u" : "";
  const scrolls = /auto|scroll/.test(style.overflow) &&
    (element.scrollHeight > element.clientHeight + 1 || element.scrollWidth > element.clientWidth + 1);
  return { own, box, flags: sight + marks + (own.pointer && !above.pointer ? "p" : ""), scrolls };
}

/**
 * @param {Element} element
 * @returns {boolean} whether it is the content of a closed `details`
 */
function isFolded(element) {
  const parent = dom.parent(element);
  return parent instanceof HTMLDetailsElement && !parent.open;
}

/**
 * @param {Element} element
 * @returns {string}
 */
function ownText(element) {
  let text = "";
  for (let child = dom.first(element); child && text.length < 4000; child = dom.next(child)) {
    if (dom.type(child) === 3) text += child.nodeValue;
    else if (text) text += " ";
  }
  return collapse(text);
}

/**
 * @param {Element} element
 * @param {string} tag
 * @param {boolean} secret
 * @returns {{attrs: string, changes: string}} those that are kept, and the flags of how they differ from the page's
 */
function attrsOf(element, tag, secret) {
  const field = element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement ? element : null;
  const fixedValue = field ? BUTTON_INPUTS.test(field.type) || /^(checkbox|radio)$/.test(field.type) : tag === "option" || tag === "button";
  const typed = field && !fixedValue ? field.value : "";
  let attrs = "";
  let kept = 0;
  let changes = "";
  for (const key of dom.attrNames(element)) {
    if (key === "value" ? !fixedValue : !(KEPT_ATTRS.test(key) || STATE_ATTRS.test(key)) || SECRET_ATTRS.test(key)) continue;
    if (key.startsWith("aria-value") && ((field && !fixedValue) || isEditable(element, tag))) continue;
    if (secret && !SAFE_ATTRS.test(key)) continue;
    const raw = dom.attr(element, key) || "";
    let value = collapse(raw);
    let change = value === raw.slice(0, 400) ? "" : key === "class" ? "k" : "a";
    if (key.startsWith("data-")) {
      // Some libraries mirror a field's contents, or a whole data model, in an attribute.
      const mirrors = typed !== "" && !SAFE_ATTRS.test(key) && value.includes(typed);
      if (mirrors || value.length > 80 || /^[{[]/.test(value) || ++kept > 6) continue;
    } else if (key === "class" && value.length > 100) {
      value = value.slice(0, Math.max(0, value.lastIndexOf(" ", 100)));
    } else if (/^(href|src|action|formaction)$/.test(key)) {
      if (/^(data|blob):/.test(value)) continue;
      if (value.startsWith(`${location.origin}/`)) value = value.slice(location.origin.length);
      if (value !== raw) change = "r";
    }
    changes += change;
    attrs += `\t${key}=${value}`;
  }
  return { attrs, changes };
}

/**
 * The states that no attribute shows, since they change as the page is used.
 * @param {Element} element
 * @returns {string}
 */
function statesOf(element) {
  if (element instanceof HTMLOptionElement) return element.selected ? "\t~selected=true" : "";
  if (!(element instanceof HTMLInputElement)) return "";
  return element.indeterminate ? "\t~checked=mixed" : element.checked ? "\t~checked=true" : "";
}

/**
 * @param {Element} element
 * @returns {string}
 */
function generatedWords(element) {
  const [before, after] = generatedOf(element).map((text) => text && collapse(withoutGlyphs(text, { first: false, differs: false })));
  return (before && `\t~before=${before}`) + (after && `\t~after=${after}`);
}

/**
 * The part of this document that a screenshot shows. In a frame it reaches past the document.
 * @returns {{x: number, y: number, width: number, height: number} | null}
 */
function viewOf() {
  let [x, y] = [scrollX, scrollY];
  /** @type {Window} */
  let view = window;
  for (; view !== view.parent; view = view.parent) {
    const frame = view.frameElement;
    if (!frame) return null;
    const box = frame.getBoundingClientRect();
    x -= box.left + frame.clientLeft;
    y -= box.top + frame.clientTop;
  }
  return { x: whole(x), y: whole(y), width: view.innerWidth, height: view.innerHeight };
}
