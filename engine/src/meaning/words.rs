//! Splits text into words, without regard to case, accents, punctuation or inflection.

use unicode_normalization::char::decompose_compatible;

use crate::table::hash_bytes;

/// Words past this many add nothing to telling two labels apart.
const MOST_WORDS: usize = 32;

/// One word, number or symbol.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Token {
    /// The hash of its stem.
    pub hash: u64,
    /// The hash of all its letters.
    pub spelling: u64,
    pub form: Form,
    /// For a word such as "unlock", the hash of "lock"; else 0.
    pub undoes: u64,
    pub run: Run,
    pub is_bracketed: bool,
}

/// A hash of letters that can be joined on to another, so that "full screen" meets "fullscreen".
#[derive(Clone, Copy, Debug)]
pub(crate) struct Run {
    sum: u64,
    shift: u64,
}

impl Run {
    const BASE: u64 = 0x100_0000_01b3;

    fn of(mut bytes: &[u8]) -> Self {
        let mut run = Self { sum: 0, shift: 1 };
        while let [byte, rest @ ..] = bytes {
            run.sum = run.sum.wrapping_mul(Self::BASE).wrapping_add(*byte as u64);
            run.shift = run.shift.wrapping_mul(Self::BASE);
            bytes = rest;
        }
        run
    }

    /// The hash of the letters that gave `hash`, followed by these.
    pub fn after(self, hash: u64) -> u64 {
        hash.wrapping_mul(self.shift).wrapping_add(self.sum)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    Word,
    Number,
    /// A number in brackets, such as the 3 of "Inbox (3)".
    Counter,
    Symbol,
}

struct Splitter<'a> {
    tokens: &'a mut Vec<Token>,
    word: [u8; 32],
    length: usize,
    digits: bool,
    bracketed: bool,
}

/// Appends the tokens of `text`. In an `identifier`, a capital letter starts a word too.
pub(crate) fn split(text: &str, identifier: bool, tokens: &mut Vec<Token>) {
    let most = tokens.len() + MOST_WORDS;
    let mut splitter = Splitter { tokens, word: [0; 32], length: 0, digits: false, bracketed: false };
    let bytes = text.as_bytes();
    let (mut at, length) = (0, bytes.len());
    while at < length {
        let byte = bytes[at];
        match byte {
            b'a'..=b'z' => splitter.push(byte, false),
            b'A'..=b'Z' => {
                if identifier && at > 0 && bytes[at - 1] >= b'a' {
                    splitter.end_word();
                }
                splitter.push(byte + 32, false);
            }
            b'0'..=b'9' => splitter.push(byte, true),
            b'\'' => {}
            b',' if splitter.digits && splitter.length > 0 && starts_thousand(&bytes[at + 1..]) => {}
            0x80.. => {
                let Some(letter) = text[at..].chars().next() else { break };
                splitter.push_foreign(letter);
                at += letter.len_utf8() - 1;
            }
            _ => {
                splitter.end_word();
                match byte {
                    b'(' | b'[' => splitter.bracketed = true,
                    b')' | b']' => splitter.bracketed = false,
                    b'+' | b'-' | b'<' | b'>' | b'?' | b'*' | b'=' | b'/' => splitter.alone(&[byte], Form::Symbol),
                    _ => {}
                }
                if splitter.tokens.len() >= most {
                    return;
                }
            }
        }
        at += 1;
    }
    splitter.end_word();
    splitter.tokens.truncate(most);
}

impl Splitter<'_> {
    #[inline(always)]
    fn push(&mut self, byte: u8, digit: bool) {
        if digit != self.digits {
            self.end_word();
            self.digits = digit;
        }
        if self.length < 32 {
            self.word[self.length] = byte;
            self.length += 1;
        }
    }

    fn push_foreign(&mut self, letter: char) {
        let mut buffer = [0; 4];
        if is_unspaced(letter) {
            return self.alone(letter.encode_utf8(&mut buffer).as_bytes(), Form::Word);
        }
        decompose_compatible(letter, |part| match part {
            '\u{300}'..='\u{36f}' | '’' | '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{fe0f}' => {}
            '0'..='9' => self.push(part as u8, true),
            'ß' => b"ss".iter().for_each(|&byte| self.push(byte, false)),
            _ if part.is_alphanumeric() => {
                for lower in part.to_lowercase() {
                    let lower = if lower == 'ς' { 'σ' } else { lower };
                    lower.encode_utf8(&mut buffer).bytes().for_each(|byte| self.push(byte, false));
                }
            }
            _ if part.is_ascii() => {
                self.end_word();
                self.bracketed = part == '(' || (self.bracketed && part != ')');
            }
            _ => self.alone(part.encode_utf8(&mut buffer).as_bytes(), Form::Symbol),
        });
    }

    fn alone(&mut self, bytes: &[u8], form: Form) {
        self.end_word();
        let hash = hash_bytes(bytes);
        self.tokens.push(Token {
            hash,
            spelling: hash,
            form,
            undoes: 0,
            run: Run::of(bytes),
            is_bracketed: self.bracketed,
        });
    }

    fn end_word(&mut self) {
        if self.length == 0 {
            return;
        }
        let word = self.word.split_at(self.length).0;
        self.length = 0;
        let (spelling, run) = (hash_bytes(word), Run::of(word));
        let undoes = match word {
            [b'u', b'n', rest @ ..] | [b'd', b'i', b's', rest @ ..] | [b'd', b'e', rest @ ..] if rest.len() > 2 => {
                hash_bytes(stem(rest))
            }
            _ => 0,
        };
        let (form, hash) = match (self.digits, self.bracketed) {
            (true, true) => (Form::Counter, spelling),
            (true, false) => (Form::Number, spelling),
            (false, _) => (Form::Word, hash_bytes(stem(word))),
        };
        self.tokens.push(Token { hash, spelling, form, undoes, run, is_bracketed: self.bracketed });
    }
}

/// Whether a comma before these bytes only groups the digits of one number.
fn starts_thousand(bytes: &[u8]) -> bool {
    bytes.iter().take(4).take_while(|byte| byte.is_ascii_digit()).count() == 3
}

/// Scripts that put no space between words. Each of their characters counts as one.
fn is_unspaced(letter: char) -> bool {
    matches!(letter, '\u{e00}'..='\u{eff}' | '\u{1000}'..='\u{109f}' | '\u{1780}'..='\u{17ff}' | '\u{3040}'..='\u{30ff}'
        | '\u{3400}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}' | '\u{20000}'..='\u{2ffff}')
}

/// Drops English endings, so that "copy" meets "copies" and "box" meets "boxes".
fn stem(word: &[u8]) -> &[u8] {
    match word {
        [.., b's', b's'] | [_] | [_, _] | [_, _, _] | b"news" => word,
        // Without its ending it would be a negation.
        b"note" | b"notes" => b"note",
        [stem @ .., b'i', b'e', b's'] | [stem @ .., b'e', b's'] if stem.len() > 2 => stem,
        [stem @ .., b'a', b'l'] if stem.ends_with(b"tion") => stem,
        [stem @ .., b's' | b'e' | b'y'] => stem,
        _ => word,
    }
}
