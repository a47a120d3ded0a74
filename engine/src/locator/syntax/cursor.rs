//! A place in a locator's text.

/// Deeper nesting is refused, which bounds every recursion over the tree.
const DEEPEST: usize = 32;

pub(super) struct Cursor<'a> {
    pub text: &'a str,
    pub at: usize,
    depth: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, at: 0, depth: 0 }
    }

    pub fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    pub fn peek(&self) -> Option<char> {
        self.rest().chars().next()
    }

    pub fn next(&mut self) -> Option<char> {
        let next = self.peek()?;
        self.at += next.len_utf8();
        Some(next)
    }

    pub fn eat(&mut self, prefix: &str) -> bool {
        let found = self.rest().starts_with(prefix);
        self.at += if found { prefix.len() } else { 0 };
        found
    }

    /// Like `eat`, after any white space, which stays if the token is not there.
    pub fn token(&mut self, token: &str) -> bool {
        let start = self.at;
        self.space();
        let found = self.eat(token);
        if !found {
            self.at = start;
        }
        found
    }

    pub fn expect(&mut self, token: &str) -> Option<()> {
        self.token(token).then_some(())
    }

    pub fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let taken = &rest[..rest.find(|c| !wanted(c)).unwrap_or(rest.len())];
        self.at += taken.len();
        taken
    }

    /// Skips white space, and says whether there was any.
    pub fn space(&mut self) -> bool {
        let start = self.at;
        while self.text.as_bytes().get(self.at).is_some_and(u8::is_ascii_whitespace) {
            self.at += 1;
        }
        self.at > start
    }

    /// Reads something one level further in.
    pub fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let depth = self.depth;
        self.deepen()?;
        let read = read(self);
        self.depth = depth;
        read
    }

    /// Counts a level until the enclosing `nested` ends.
    pub fn deepen(&mut self) -> Option<()> {
        self.depth += 1;
        (self.depth <= DEEPEST).then_some(())
    }

    /// What was read, if nothing but white space is left.
    pub fn end<T>(&mut self, read: T) -> Option<T> {
        self.space();
        self.rest().is_empty().then_some(read)
    }
}
