/* global dom, closedRootsAround, pseudoText, Findings, isFilled, BUTTON_INPUTS */
/* exported survey */

/**
 * @typedef {object} SurveyRequest
 * @property {Element | ShadowRoot | null} scope leads into closed shadow roots
 * @property {string[]} blank selectors for elements whose text is secret
 * @property {string[]} passwords selectors for the fields that were password fields earlier
 */

/**
 * Where an element stands, in the coordinates of the top window.
 * @typedef {object} Place
 * @property {number} x its frame's left edge
 * @property {number} y its frame's top edge
 * @property {number[]} frame what shows of its frame: left, top, right, bottom
 * @property {number[]} clip what shows of the containers around it
 * @property {boolean} displayed
 * @property {boolean} blanked it is under `[blank]`
 * @property {boolean} covered all that it draws is secret, or was typed
 */

/**
 * Says what a screenshot shows, in all frames: the boxes to paint over, and where each text stands. It only reads.
 * @param {SurveyRequest} request
 */
function survey(request) {
  const top = /** @type {Window} */ (window.top);
  for (let /** @type {Window} */ view = window; view !== view.parent; view = view.parent) if (!view.frameElement) return {};
  const [blank, found] = [request.blank.join(", "), new Findings(request.passwords)];
  const roots = closedRootsAround(request.scope ? [request.scope] : []);
  /** @type {number[][]} */
  const covers = [];
  let count = 0;

  /** @type {(element: Element, above: Place) => void} */
  const visit = (element, above) => {
    const [tag, owner] = [dom.tag(element), count++];
    const style = above.displayed ? getComputedStyle(element) : null;
    const place = placeOf(element, tag, style, above, blank);
    found.noteValue(element, tag, place.blanked);
    if (place.blanked && !above.blanked) found.noteBlanked(dom.text(element));
    if (/^(script|style|template|noscript)$/.test(tag)) return;

    const shows = place.displayed && style?.visibility === "visible";
    const boxes = shows ? boxesIn(place, Element.prototype.getClientRects.call(element)) : [];
    const shadow = dom.shadow(element) || roots.get(element);
    const drawn = boxes.length ? wordsDrawnBy(element, tag) : [];
    const holdsBlanked = tag === "select" && blank !== "" && dom.all(element, blank).length > 0;
    if (place.covered || holdsBlanked || isFilled(element, tag) || (!shadow && hidesContent(element, tag))) covers.push(...boxes);
    for (const words of drawn) {
      found.isApart = true;
      const piece = found.noteText(owner, words);
      if (piece) piece.boxes = boxes;
      found.isApart = true;
    }
    if (boxes.length && /^(iframe|frame|object|embed)$/.test(tag)) enter(element, place, boxes);

    found.cross(tag);
    const inside = style && style.overflow !== "visible" && clips(tag, style) ? { ...place, clip: overlap(place, dom.box(element)) } : place;
    for (const parent of shadow ? [shadow, element] : [element]) {
      for (let child = dom.first(parent); child; child = dom.next(child)) {
        if (dom.type(child) === 1) visit(/** @type {Element} */ (child), inside);
        else if (dom.type(child) === 3) visitText(child, owner, inside, shows);
      }
    }
    found.cross(tag);
  };

  /** @type {(node: Node, owner: number, place: Place, shows: boolean) => void} */
  const visitText = (node, owner, place, shows) => {
    if (place.blanked) found.noteBlanked(node.nodeValue);
    if (!shows) return;
    const boxes = () => boxesIn(place, rangeOver(node).getClientRects());
    const piece = place.covered ? null : found.noteText(owner, node.nodeValue || "");
    if (piece) piece.boxes = boxes();
    else if (place.covered) covers.push(...boxes());
  };

  /** @type {(frame: Element, place: Place, boxes: number[][]) => void} */
  const enter = (frame, place, boxes) => {
    const { contentDocument, offsetWidth, offsetHeight, clientLeft, clientTop } = /** @type {HTMLIFrameElement} */ (frame);
    const [box, style, root] = [dom.box(frame), getComputedStyle(frame), contentDocument && dom.html(contentDocument)];
    const isUnscaled = Math.abs(box.width - offsetWidth) < 1 && Math.abs(box.height - offsetHeight) < 1;
    if (!root || !isUnscaled) covers.push(...boxes);
    const x = place.x + box.left + clientLeft + parseFloat(style.paddingLeft);
    const y = place.y + box.top + clientTop + parseFloat(style.paddingTop);
    if (root) visit(root, { ...place, x, y, frame: boxes[0], clip: boxes[0] });
  };

  const whole = [0, 0, top.innerWidth, top.innerHeight];
  visit(dom.html(top.document), { x: 0, y: 0, frame: whole, clip: whole, displayed: true, blanked: false, covered: false });
  const { offsetLeft, offsetTop, width, height, scale } = /** @type {VisualViewport} */ (top.visualViewport);
  const view = { left: offsetLeft, top: offsetTop, width, height, scale: scale * top.devicePixelRatio };
  return { view, covers, pieces: found.pieces, ...found.repeated("") };
}

/**
 * @param {Element} element
 * @param {string} tag
 * @param {CSSStyleDeclaration | null} style
 * @param {Place} above
 * @param {string} blank
 * @returns {Place}
 */
function placeOf(element, tag, style, above, blank) {
  const blanked = above.blanked || (blank !== "" && dom.is(element, blank));
  const isTyped = tag !== "input" && /** @type {HTMLElement} */ (element).isContentEditable === true;
  const escapes = style !== null && /^(fixed|absolute)$/.test(style.position);
  const displayed = style !== null && style.display !== "none";
  return { ...above, blanked, displayed, covered: above.covered || blanked || isTyped, clip: escapes ? above.frame : above.clip };
}

/**
 * Whether its `overflow` cuts off its own content. That of the root and the body applies to the window.
 * @param {string} tag
 * @param {CSSStyleDeclaration} style
 * @returns {boolean}
 */
function clips(tag, style) {
  return tag !== "html" && tag !== "body" && /^(inline-)?(block|flex|grid)$/.test(style.display) && !style.overflow.includes("visible");
}

/**
 * @param {Place} place
 * @param {DOMRect} box
 * @returns {number[]} the part of the box that shows, which may be inside out
 */
function overlap({ x, y, clip }, box) {
  return [Math.max(clip[0], box.left + x), Math.max(clip[1], box.top + y), Math.min(clip[2], box.right + x), Math.min(clip[3], box.bottom + y)];
}

/**
 * @param {Place} place
 * @param {DOMRectList} boxes
 * @returns {number[][]}
 */
function boxesIn(place, boxes) {
  return [...boxes].map((box) => overlap(place, box)).filter(([left, top, right, bottom]) => right > left && bottom > top);
}

/**
 * @param {Node} node
 * @returns {Range}
 */
function rangeOver(node) {
  const range = Document.prototype.createRange.call(/** @type {Document} */ (dom.document(node)));
  range.selectNodeContents(node);
  return range;
}

/**
 * The words that stand in no text node with a box of its own.
 * @param {Element} element
 * @param {string} tag
 * @returns {string[]}
 */
function wordsDrawnBy(element, tag) {
  if (tag === "select") {
    const select = /** @type {HTMLSelectElement} */ (element);
    return [...(select.multiple || select.size > 1 ? select.options : select.selectedOptions)].map((option) => option.label);
  }
  const field = /** @type {HTMLInputElement} */ (element);
  if (tag === "input" || tag === "textarea") return [BUTTON_INPUTS.test(field.type) ? field.value : field.placeholder || ""];
  if (tag === "img") return [dom.attr(element, "alt") || ""];
  return [pseudoText(element, "::before"), pseudoText(element, "::after")].filter(Boolean);
}

/**
 * A custom element whose children do not fill it may draw from a closed shadow root, which no script can read.
 * @param {Element} element
 * @param {string} tag
 * @returns {boolean}
 */
function hidesContent(element, tag) {
  if (!tag.includes("-") || !dom.is(element, ":defined")) return false;
  const [own, content] = [dom.box(element), rangeOver(element).getBoundingClientRect()];
  return content.width * content.height * 2 < own.width * own.height;
}
