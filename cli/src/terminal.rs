//! What every command needs to print safely.

use std::{
    env,
    io::{self, IsTerminal, Write},
};

pub use healing_locator::__tool::log::{is_steering, printable, without_commands};

/// Whether standard output is a terminal that wants colour.
pub fn has_colour() -> bool {
    let is_set = |name| env::var_os(name).is_some_and(|value| !value.is_empty());
    io::stdout().is_terminal() && !is_set("NO_COLOR") && env::var_os("TERM").is_none_or(|term| term != "dumb")
}

/// Prints without the panic that `print!` has for a closed pipe.
pub fn print(text: &str) -> io::Result<()> {
    let mut stdout = io::stdout().lock();
    stdout.write_all(text.as_bytes())?;
    stdout.flush()
}

/// Announces the next part of a long command.
pub fn step(what: &str) -> io::Result<()> {
    print(&format!("\n{}\n", console::style(format!("==> {what}")).bold().force_styling(has_colour())))
}

/// Such as `1 test` or `3 tests`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Indented JSON in which every steering character is escaped, not only those that JSON forbids.
pub fn json_text(value: &serde_json::Value) -> String {
    let mut text = String::new();
    for c in format!("{value:#}\n").chars() {
        if is_steering(c) && c != '\n' {
            text += &format!("\\u{:04x}", c as u32);
        } else {
            text.push(c);
        }
    }
    text.replace("##[", "#\\u0023[").replace("##vso[", "#\\u0023vso[")
}
