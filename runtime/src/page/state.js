/* global dom, collapse */
/* exported hash, routeOf, pulse */

/**
 * FNV-1a, for comparing page text without sending or storing it.
 * @param {string} text
 * @returns {number}
 */
function hash(text) {
  let value = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) value = Math.imul(value ^ text.charCodeAt(i), 0x01000193);
  return value >>> 0;
}

/**
 * The path, and the fragment where a router uses it. A saved file has no route.
 * @returns {string}
 */
function routeOf() {
  if (!/^https?:$/.test(location.protocol)) return "";
  const fragment = /^#!?\/[^?&=]*/.exec(location.hash);
  return collapse(location.pathname.replace(/;[^/]*/g, "") + (fragment ? fragment[0] : ""));
}

/**
 * Whether the page says that it is loading, and a number that changes when its content does.
 * @returns {{busy: boolean, content: number}}
 */
function pulse() {
  let busy = document.readyState !== "complete";
  for (const sign of dom.all(document, "[aria-busy=true], progress:indeterminate, [role=progressbar]:not([aria-valuenow])")) {
    busy ||= Element.prototype.checkVisibility.call(sign);
  }
  for (const animation of Document.prototype.getAnimations.call(document)) busy ||= animation.playState === "running";
  const markup = dom.markup(dom.html(document));
  return { busy, content: hash(`${location.href} ${markup.length} ${markup.slice(-1e6)}`) };
}
