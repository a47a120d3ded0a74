//! Writes a text as a Rust string literal.

/// The most `#` that a raw string may have.
const MOST_HASHES: usize = 255;

/// A literal for `value` in the style of the literal `old`.
pub fn restyle(old: &str, value: &str) -> String {
    // Both quotes are escaped here, and each then has a backslash of its own.
    let escaped = value.escape_debug().to_string().replace("\\'", "'");
    let needs_escapes = value.replace(['\\', '"', '\''], "").escape_debug().any(|c| c == '\\');
    if let Some(rest) = old.strip_prefix('r').filter(|_| !needs_escapes) {
        let leading_hashes = |text: &str| text.bytes().take_while(|&byte| byte == b'#').count();
        let needed = value.split('"').skip(1).map(|after| leading_hashes(after) + 1).max().unwrap_or(0);
        let hashes = "#".repeat(needed.max(leading_hashes(rest)));
        if hashes.len() <= MOST_HASHES {
            return format!("r{hashes}\"{value}\"{hashes}");
        }
    }
    format!("\"{escaped}\"")
}

#[cfg(test)]
mod tests {
    use super::restyle;

    #[test]
    fn a_literal_keeps_its_style_where_the_text_allows() {
        for (old, value, new) in [
            (r#""a""#, r#"[x="it's"] \3a"#, r#""[x=\"it's\"] \\3a""#),
            (r#""a""#, "Größe 保存 हिन्दी", r#""Größe 保存 हिन्दी""#),
            (r#"r"a""#, r"#a\:b", r##"r"#a\:b""##),
            (r#"r"a""#, r##"[href="#top"]"##, r###"r##"[href="#top"]"##"###),
            (r##"r#"a"#"##, "b", r##"r#"b"#"##),
            (r#"r"a""#, "b\r\u{202e}", r#""b\r\u{202e}""#),
        ] {
            assert_eq!(restyle(old, value), new);
        }
    }
}
