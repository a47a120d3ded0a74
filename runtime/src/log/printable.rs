//! Text from a page, made safe to print.

/// Whether a character steers a terminal, or the direction of the text around it.
pub fn is_steering(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
}

/// One line in which text from a page can give no order to a terminal or to a CI service.
pub fn printable(text: &str) -> String {
    let mut line = String::new();
    for c in text.chars() {
        if is_steering(c) {
            line.extend(c.escape_default());
        } else {
            line.push(c);
        }
    }
    without_commands(&line)
}

/// CI services look for these anywhere in a line. A `::` command counts only at its start, where no page text stands.
pub fn without_commands(text: &str) -> String {
    text.replace("##[", "#\\u{23}[").replace("##vso[", "#\\u{23}vso[")
}
