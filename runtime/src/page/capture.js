/* global dom, collapse, parentOf, locate, roleOf, nameOf, isEditable, isDisabled, routeOf, pulse, LAYERS, BUTTON_INPUTS */
/* exported capture */

const UNRENDERED = /^(head|script|style|template|noscript|link|meta|br|wbr|source|track|title|desc|defs|symbol)$/;
const KEPT_ATTRS = /^(id|class|name|type|href|action|formaction|method|for|title|placeholder|alt|src|autocomplete|aria-(label|controls|haspopup|placeholder)|data-[\w-]+)$/;
const SECRET_ATTRS = /token|secret|csrf|xsrf|nonce|passw|session|auth(?!or)|authoriz|signature|api-?key|jwt|cookie|^data-v-/;
const SAFE_ATTRS = /^(id|class|name|type|for|data-(test.*|cy|qa))$/;
const ICON_SIZE = 64;

/**
 * @typedef {object} CaptureRequest
 * @property {Element[]} marked elements whose node ids are wanted
 * @property {Locator | null} markFirst marks what this finds instead
 * @property {Element | ShadowRoot | null} scope what the lookup searches
 * @property {string[]} blank selectors for elements whose text is secret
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
  /** Closed shadow roots can be reached only from inside. @type {Map<Element, ShadowRoot>} */
  const roots = new Map();
  for (const start of scope ? [scope, ...marked] : marked) {
    for (let root = dom.root(start); root instanceof ShadowRoot; root = dom.root(root.host)) roots.set(root.host, root);
    const element = start instanceof ShadowRoot ? start.host : start;
    for (let /** @type {Element | null} */ up = element; up && !ids.has(up); up = parentOf(up)) ids.set(up, -1);
  }

  const { scrollX, scrollY } = window;
  /** @type {string[]} */
  const secrets = [];
  let lines = "";
  let count = 0;
  let limit = "";

  /** @type {(element: Element, depth: number, position: number, inShadow: boolean, above: Inherited) => void} */
  const visit = (element, depth, position, inShadow, above) => {
    const tag = dom.tag(element);
    if (tag === "meta" && SECRET_ATTRS.test(dom.attr(element, "name") || "")) keepSecret(secrets, dom.attr(element, "content"), 8);
    if (element instanceof HTMLInputElement) {
      const named = SECRET_ATTRS.test(`${element.name} ${element.id} ${element.autocomplete}`.toLowerCase());
      if (element.type === "password" || (named && isEditable(element, tag))) keepSecret(secrets, element.value, 6);
      if (element.type === "hidden") return keepSecret(secrets, element.value, named ? 6 : 16);
    }
    if (UNRENDERED.test(tag)) return;
    const wanted = ids.has(element);
    if (!wanted && (above.typed || (above.inIcon && !dom.is(element, "[id], [role], [data-testid], text")))) return;
    if (count >= request.maxNodes) limit = "nodes";
    if (depth >= request.maxDepth) limit = "depth";
    if (limit) return;
    if (wanted) ids.set(element, count);
    count++;

    const { own, box, flags } = stateOf(element, tag, above, blank);
    const role = roleOf(element, tag);
    const name = own.secret ? (role ? "***" : "") : nameOf(element, role, flags[0] === "h", blank);
    const text = own.typed || tag === "textarea" ? "" : ownText(element);
    const place = box
      ? `${whole(box.left + scrollX)} ${whole(box.top + scrollY)} ${whole(box.width)} ${whole(box.height)}`
      : "0 0 0 0";
    const icon = own.secret || text ? "" : iconOf(element, tag, box);
    lines += `${depth} ${position} ${place}\t${flags}${inShadow ? "s" : ""}\t${tag}\t${role}\t${name}\t`;
    lines += `${own.secret && text ? "***" : text}${attrsOf(element, tag, own.secret)}${icon && `\t~icon=${icon}`}\n`;

    const shadow = dom.shadow(element) || roots.get(element);
    for (const parent of shadow ? [shadow, element] : [element]) {
      let childPosition = 0;
      for (let child = dom.first(parent); child && !limit; child = dom.next(child)) {
        if (dom.type(child) === 1) visit(/** @type {Element} */ (child), depth + 1, ++childPosition, parent === shadow, own);
      }
    }
  };

  const html = dom.html(document);
  const top = { undisplayed: false, transparent: false, inert: false, pointer: false, typed: document.designMode === "on", secret: false, inIcon: false, clip: null };
  visit(html, 0, 1, false, top);
  if (limit) return { limit };

  for (const meta of dom.all(document, "head meta[name]")) visit(meta, 0, 0, false, top);
  const info = `title\t${collapse(dom.title(document))}\nroute\t${routeOf()}\nlanguage\t${collapse(dom.attr(html, "lang"))}\n`;
  return {
    screen: `healing-locator screen 1\nplatform\tweb\n${info}viewport\t${innerWidth}x${innerHeight}\n${lines}end\n`,
    // Only those that the page repeats in its text or attributes leave the browser.
    secrets: secrets.filter((secret) => lines.includes(secret) || info.includes(secret)),
    marked: marked.map((element) => ids.get(element) ?? -1),
    scope: scopeElement ? ids.get(scopeElement) : null,
    view: viewOf(),
    inFront: document.visibilityState === "visible",
    pulse: pulse(),
  };
}

/**
 * @param {string[]} secrets
 * @param {string | null} value
 * @param {number} shortest shorter values are too likely to be ordinary words
 */
function keepSecret(secrets, value, shortest) {
  if (value && value.length >= shortest && value[0] !== "/" && secrets.length < 200) secrets.push(collapse(value));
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
 * @returns {{own: Inherited, box: DOMRect | null, flags: string}}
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
  return { own, box, flags: sight + marks + (own.pointer && !above.pointer ? "p" : "") };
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
 * @returns {string}
 */
function attrsOf(element, tag, secret) {
  const field = element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement ? element : null;
  const fixedValue = field ? BUTTON_INPUTS.test(field.type) || /^(checkbox|radio)$/.test(field.type) : tag === "option" || tag === "button";
  const typed = field && !fixedValue ? field.value : "";
  let attrs = "";
  let kept = 0;
  for (const key of dom.attrNames(element)) {
    if (key === "value" ? !fixedValue : !KEPT_ATTRS.test(key) || SECRET_ATTRS.test(key)) continue;
    if (secret && !SAFE_ATTRS.test(key)) continue;
    let value = collapse(dom.attr(element, key));
    if (key.startsWith("data-")) {
      // Some libraries mirror a field's contents, or a whole data model, in an attribute.
      const mirrors = typed !== "" && !SAFE_ATTRS.test(key) && value.includes(typed);
      if (mirrors || value.length > 80 || /^[{[]/.test(value) || ++kept > 6) continue;
    } else if (key === "class" && value.length > 100) {
      value = value.slice(0, Math.max(0, value.lastIndexOf(" ", 100)));
    } else if (/^(href|src|action|formaction)$/.test(key)) {
      if (/^(data|blob):/.test(value)) continue;
      if (value.startsWith(`${location.origin}/`)) value = value.slice(location.origin.length);
    }
    attrs += `\t${key}=${value}`;
  }
  return attrs;
}

/**
 * Names the picture that a small element without text draws.
 * @param {Element} element
 * @param {string} tag
 * @param {DOMRect | null} box
 * @returns {string}
 */
function iconOf(element, tag, box) {
  if (tag === "svg") {
    const use = dom.all(element, "use")[0];
    const symbol = use && (dom.attr(use, "href") || dom.attr(use, "xlink:href"));
    if (symbol) return collapse(symbol.replace(/^.*#/, ""));
    const shape = dom.all(element, "[d], [points]")[0];
    return shape ? collapse(dom.attr(shape, "d") || dom.attr(shape, "points")).replace(/[\s,]/g, "").slice(0, 19) : "";
  }
  if (!box || box.width > ICON_SIZE || box.height > ICON_SIZE || dom.first(element) || tag === "input") return "";
  for (const pseudo of ["::before", null, "::after"]) {
    const style = getComputedStyle(element, pseudo);
    const content = pseudo ? style.content : "";
    if (content === "none") continue;
    const code = /^"(.{1,4})"/u.exec(content)?.[1].trim().codePointAt(0);
    const icon = code ? `u${code.toString(16)}` : paintOf(style);
    if (icon) return icon;
  }
  return "";
}

/**
 * Names the picture that a style paints: its file, a hash of its data, and its place on a sprite sheet.
 * @param {CSSStyleDeclaration} style
 * @returns {string}
 */
function paintOf(style) {
  const url = /url\("(.*?)"\)/.exec(`${style.backgroundImage} ${style.maskImage}`)?.[1] ?? "";
  const place = style.backgroundPosition;
  const cell = /-\d/.test(place) ? place.replace(/px| /g, "") : "";
  if (!/^(data|blob):/.test(url)) return collapse(url.replace(/[?#].*/, "").replace(/^.*\//, "").split(".")[0]).slice(0, 40) + cell;
  let hash = url.length;
  for (let at = 0; url[0] === "d" && at < url.length; at += 1 + (url.length >> 10)) hash = (hash * 31 + url.charCodeAt(at)) >>> 0;
  return hash + cell;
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
