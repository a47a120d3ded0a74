/* global dom, capture, stateOf:writable, iconOf:writable, roleOf:writable, nameOf:writable, ownText:writable, attrsOf:writable, pulse:writable */
/* exported profile */

/**
 * Runs a capture with a clock on each of its parts. The browser's clock is coarse, but its errors
 * cancel out over a thousand calls.
 * @param {CaptureRequest} request
 * @returns {Record<string, number>} the milliseconds of each part, without the parts that it calls
 */
function profile(request) {
  /** @type {Record<string, number>} */
  const times = {};
  let [current, since] = ["walk and lines", performance.now()];
  /** @type {(part: string) => string} */
  const switchTo = (part) => {
    const [now, left] = [performance.now(), current];
    times[left] = (times[left] || 0) + now - since;
    [current, since] = [part, now];
    return left;
  };
  /** @type {<F extends Function>(part: string, work: F) => F} */
  const clocked = (part, work) => /** @type {any} */ ((/** @type {unknown[]} */ ...given) => {
    const outer = switchTo(part);
    const result = work(...given);
    switchTo(outer);
    return result;
  });
  dom.box = clocked("boxes", dom.box);
  // @ts-expect-error: the script's functions are replaced for this one run
  [stateOf, iconOf] = [clocked("styles and states", stateOf), clocked("styles and states", iconOf)];
  // @ts-expect-error: the same
  [roleOf, nameOf] = [clocked("roles and names", roleOf), clocked("roles and names", nameOf)];
  // @ts-expect-error: the same
  [ownText, attrsOf, pulse] = [clocked("text", ownText), clocked("attributes", attrsOf), clocked("pulse", pulse)];
  capture(request);
  switchTo("");
  return times;
}
