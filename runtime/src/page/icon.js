/* global dom, collapse, hash, generatedOf, BUTTON_INPUTS, GLYPH */
/* exported iconOf, symbolShapesOf, firstIconOf, ICON_SIZE */

const ICON_SIZE = 64;
const GEOMETRY = ["d", "points", "cx", "cy", "r", "rx", "ry", "x", "y", "x1", "y1", "x2", "y2", "width", "height", "transform"];

/**
 * Names the picture that an element draws: by its glyph, its symbol, its file, or a digest of its shapes.
 * @param {Element} element
 * @param {string} tag
 * @param {DOMRect | null} box
 * @param {string} text its own, with any glyphs
 * @returns {string}
 */
function iconOf(element, tag, box, text) {
  if (tag === "svg") return symbolOf(element) || shapesOf(element);
  const generated = box ? generatedOf(element).join("").trim() : "";
  const glyph = GLYPH.exec(text + generated)?.[0];
  if (glyph) return glyphName(glyph);
  if (text || !box) return "";
  const small = box.width <= ICON_SIZE && box.height <= ICON_SIZE;
  if (element instanceof HTMLImageElement || (element instanceof HTMLInputElement && element.type === "image")) {
    // A larger picture is content, and its `src` says which.
    return small || element.src.startsWith("data:") ? pictureOf(element.src) : "";
  }
  if (element instanceof HTMLInputElement && (!BUTTON_INPUTS.test(element.type) || element.value)) return "";
  if (box.height > ICON_SIZE || (!small && dom.all(element, ":scope > *").length)) return "";
  for (const pseudo of ["::before", null, "::after"]) {
    const style = getComputedStyle(element, pseudo);
    const content = pseudo ? style.content : "";
    if (content === "none") continue;
    const sign = /^"\s*([^\s"])\ufe0f?\s*"/u.exec(content)?.[1];
    const url = /url\("(.*?)"\)/.exec(`${content} ${style.backgroundImage} ${style.maskImage}`)?.[1];
    if (sign) return glyphName(sign);
    if (url) return pictureOf(url) + spriteCell(style);
  }
  return "";
}

/**
 * @param {string} glyph
 * @returns {string}
 */
function glyphName(glyph) {
  return `u${glyph.codePointAt(0)?.toString(16)}`;
}

/**
 * @param {Element} svg
 * @returns {string} the id of what its `<use>` draws
 */
function symbolOf(svg) {
  const use = dom.all(svg, "use")[0];
  return collapse(use && (dom.attr(use, "href") || dom.attr(use, "xlink:href"))?.replace(/^.*#/, ""));
}

/**
 * A symbol's id may be renamed like any other, so its shapes are kept beside it.
 * @param {Element} svg
 * @returns {string} empty where the symbol is in another file
 */
function symbolShapesOf(svg) {
  const id = symbolOf(svg);
  const root = dom.root(svg);
  const symbol = id && (root instanceof Document ? Document : DocumentFragment).prototype.getElementById.call(root, id);
  return symbol ? shapesOf(symbol) : "";
}

/**
 * Every shape counts: the icons of a set often start with the same frame.
 * @param {Element} svg
 * @returns {string}
 */
function shapesOf(svg) {
  let geometry = "";
  for (const shape of dom.all(svg, "path, polygon, polyline, line, circle, ellipse, rect")) {
    if (geometry.length > 4000) break;
    for (const key of GEOMETRY) geometry += dom.attr(shape, key) ?? "";
  }
  return geometry && String(hash(geometry.replace(/[\s,]/g, "")));
}

/**
 * A picture's file and fragment, without the extension and what a bundler added; or a digest of its data.
 * @param {string} url
 * @returns {string}
 */
function pictureOf(url) {
  if (url.startsWith("blob:")) return "";
  if (url.startsWith("data:")) return String(hash(url.length + url.slice(0, 4000)));
  const file = url.replace(/[?#].*/, "").replace(/^.*\//, "");
  const fragment = /#.*/.exec(url)?.[0] ?? "";
  return collapse(file.replace(/\.\w+$/, "").replace(/[.-](?=[a-z]*\d)\w{8,}$/i, "") + fragment);
}

/**
 * @param {CSSStyleDeclaration} style
 * @returns {string} its place on a sprite sheet
 */
function spriteCell(style) {
  const place = style.backgroundPosition;
  return /-\d/.test(place) ? place.replace(/px| /g, "") : "";
}

/**
 * What the first generation of capture called the icon of an element without text.
 * @param {Element} element
 * @param {string} tag
 * @param {DOMRect | null} box
 * @returns {string}
 */
function firstIconOf(element, tag, box) {
  if (tag === "svg") {
    const shape = dom.all(element, "[d], [points]")[0];
    const outline = shape && collapse(dom.attr(shape, "d") || dom.attr(shape, "points"));
    return symbolOf(element) || (outline ?? "").replace(/[\s,]/g, "").slice(0, 19);
  }
  if (!box || box.width > ICON_SIZE || box.height > ICON_SIZE || dom.first(element) || tag === "input") return "";
  for (const pseudo of ["::before", null, "::after"]) {
    const style = getComputedStyle(element, pseudo);
    const content = pseudo ? style.content : "";
    if (content === "none") continue;
    const sign = /^"(.{1,4})"/u.exec(content)?.[1].trim();
    const icon = sign ? glyphName(sign) : firstPaintOf(style) + spriteCell(style);
    if (icon) return icon;
  }
  return "";
}

/**
 * @param {CSSStyleDeclaration} style
 * @returns {string}
 */
function firstPaintOf(style) {
  const url = /url\("(.*?)"\)/.exec(`${style.backgroundImage} ${style.maskImage}`)?.[1] ?? "";
  if (!/^(data|blob):/.test(url)) return collapse(url.replace(/[?#].*/, "").replace(/^.*\//, "").split(".")[0]).slice(0, 40);
  let digest = url.length;
  for (let at = 0; url[0] === "d" && at < url.length; at += 1 + (url.length >> 10)) digest = (digest * 31 + url.charCodeAt(at)) >>> 0;
  return String(digest);
}
