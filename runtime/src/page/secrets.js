/* global dom, collapse */
/* exported Findings, SECRET_ATTRS, isFilled */

const SECRET_ATTRS = /token|secret|csrf|xsrf|nonce|passw|session|auth(?!or)|authoriz|signature|api-?key|jwt|cookie|^data-v-/;
const PASSWORD_NAMES = /(^|[^a-z])(pwd?|pin|otp|cvc|cvv|ssn|cc-number|cc-csc|one-time-code|(current|new)-password)([^a-z]|$)/;
const PASSWORD_LABELS = /(pass(word|phrase|code|wort)|\bpin)\W*$/i;
const TYPED_INPUTS = /^(?!(button|submit|reset|image|checkbox|radio|range|color|hidden)$)/;
/** The elements that a word may run through. Custom ones count too. */
const PHRASING = /^(a|abbr|b|bd[io]|cite|code|data|del|dfn|em|font|i|ins|kbd|mark|q|s|samp|slot|small|span|strong|su[bp]|time|tspan|tt|u|var|wbr)$|-/;
const MOST_SECRETS = 5000;

/**
 * A text node, or words that an element draws.
 * @typedef {object} Piece
 * @property {number} owner the same for the pieces of one element
 * @property {boolean} starts whether a block or line starts with it
 * @property {string} text
 * @property {number[][]} [boxes] where a screenshot shows it
 */

/** What a walk over the page gathers for the runtime, which holds the rules for text. */
class Findings {
  /** @param {string[]} passwords selectors for the fields that were password fields earlier */
  constructor(passwords) {
    this.passwords = passwords.join(", ");
    /** Values that may be secret, to go by where they stand. @type {Set<string>} */
    this.suspects = new Set();
    /** Passwords, and what `[blank]` names. @type {Set<string>} */
    this.secrets = new Set();
    /** @type {Piece[]} */
    this.pieces = [];
    this.isApart = true;
  }

  /**
   * Keeps the value of a field or `meta` element, if it is secret.
   * @param {Element} element
   * @param {string} tag
   * @param {boolean} isBlanked
   */
  noteValue(element, tag, isBlanked) {
    if (tag === "meta" && SECRET_ATTRS.test(dom.attr(element, "name") || "")) this.suspect(dom.attr(element, "content") || "", 8);
    const field = /** @type {HTMLInputElement} */ (element);
    if ((tag !== "input" && tag !== "textarea") || !field.value) return;
    const names = `${field.name} ${field.id} ${field.autocomplete}`.toLowerCase();
    if (field.type === "hidden") return this.suspect(field.value, SECRET_ATTRS.test(names) ? 6 : 16);
    if (!TYPED_INPUTS.test(field.type)) return;
    if (isBlanked || PASSWORD_NAMES.test(names) || this.isPassword(field)) {
      if (isTelling(field.value, isBlanked ? 4 : 6)) this.secrets.add(collapse(field.value));
    } else if (SECRET_ATTRS.test(names)) {
      this.suspect(field.value, 6);
    }
  }

  /**
   * A toggle that reveals a password leaves a text field.
   * @param {HTMLInputElement} field
   * @returns {boolean}
   */
  isPassword(field) {
    if (field.type === "password" || (this.passwords !== "" && dom.is(field, this.passwords))) return true;
    const labels = [field.placeholder, dom.attr(field, "aria-label"), ...[...(field.labels || [])].map(dom.text)];
    return labels.some((label) => PASSWORD_LABELS.test(collapse(label)));
  }

  /**
   * @param {string} value
   * @param {number} shortest
   */
  suspect(value, shortest) {
    if (value.length >= shortest && value[0] !== "/" && this.suspects.size < MOST_SECRETS) this.suspects.add(collapse(value));
  }

  /** @param {string | null} text of an element under `[blank]` */
  noteBlanked(text) {
    const words = collapse(text);
    if (isTelling(words, 4) && words[0] !== "/" && this.secrets.size < MOST_SECRETS) this.secrets.add(words);
  }

  /** @param {string} tag of an element that the walk enters or leaves */
  cross(tag) {
    this.isApart ||= !PHRASING.test(tag);
  }

  /**
   * @param {number} owner
   * @param {string} raw
   * @returns {Piece | null} nothing for white space
   */
  noteText(owner, raw) {
    const text = raw.replace(/[\s\p{Cc}]+/gu, " ").replace(/\p{Cs}/gu, "");
    if (text === "" || text === " ") {
      if (!this.isApart) this.pieces[this.pieces.length - 1].text += text;
      return null;
    }
    const piece = { owner, starts: this.isApart, text };
    this.pieces.push(piece);
    this.isApart = false;
    return piece;
  }

  /**
   * Only the values that the page may repeat leave the browser.
   * @param {string} rest all that is kept of the page besides the pieces
   * @returns {{suspects: string[], secrets: string[]}}
   */
  repeated(rest) {
    if (!this.suspects.size && !this.secrets.size) return { suspects: [], secrets: [] };
    const all = `${rest} ${this.pieces.map((piece) => piece.text).join("")}`;
    /** @type {(text: string) => string} */
    const squeeze = (text) => text.toLowerCase().replace(/%[\da-f]{2}|[^a-z\d]/g, "");
    const squeezed = this.secrets.size ? squeeze(all) : "";
    /** @type {(secret: string) => boolean} */
    const isRepeated = (secret) => [secret, encodeURIComponent(secret)].some((one) => squeezed.includes(squeeze(one)));
    return { suspects: [...this.suspects].filter((one) => all.includes(one)), secrets: [...this.secrets].filter(isRepeated) };
  }

  /** @returns {Piece[]} those of the lines in which a long word may run through several */
  piecesOfLongWords() {
    /** @type {Piece[][]} */
    const lines = [];
    for (const piece of this.pieces) if (piece.starts) lines.push([piece]); else lines[lines.length - 1].push(piece);
    return lines.filter((line) => line.length > 1 && /\S{20}/.test(line.map((piece) => piece.text).join(""))).flat();
  }
}

/**
 * @param {string} value
 * @param {number} shortest a shorter value without digits is too likely to be an ordinary word
 * @returns {boolean}
 */
function isTelling(value, shortest) {
  return value.length >= shortest || (value.length >= 3 && /\d/.test(value));
}

/**
 * Whether it is a field that shows contents. It may belong to another frame, where `instanceof` fails.
 * @param {Element} element
 * @param {string} tag
 * @returns {boolean}
 */
function isFilled(element, tag) {
  const field = /** @type {HTMLInputElement} */ (element);
  return (tag === "input" || tag === "textarea") && TYPED_INPUTS.test(field.type) && Boolean(field.value || field.validity?.badInput);
}
