//! Tells names that a tool made from names that a person chose.

/// Prefixes that frameworks put before a counter or a hash.
const TOOL_PREFIXES: [&str; 20] = [
    "ember",
    "mui",
    "css",
    "sc",
    "jss",
    "svelte",
    "radix",
    "headlessui",
    "react",
    "ext",
    "yui",
    "gwt",
    "mat",
    "cdk",
    "ng",
    "rc",
    "el",
    "ui",
    "uid",
    "id",
];

/// Whether an id, class or test id looks made by a tool, and so may differ in the next build.
pub fn is_generated(name: &str) -> bool {
    let wrapped = |open: &str, close: &str| {
        name.split_once(open).and_then(|(_, rest)| rest.split_once(close)).is_some_and(|(inner, _)| inner.len() <= 8)
    };
    if wrapped(":r", ":") || wrapped(":R", ":") || wrapped("«", "»") || (name.contains("_r_") && name.ends_with('_'))
    {
        return true;
    }
    let prefix = name.split(|c: char| !c.is_ascii_alphabetic()).next().unwrap_or_default();
    let numbered = name.bytes().any(|byte| byte.is_ascii_digit());
    (numbered && TOOL_PREFIXES.contains(&prefix)) || name.split(|c: char| !c.is_alphanumeric()).any(is_random_word)
}

/// Whether a run of letters and digits looks like a hash, a timestamp or a large counter.
pub fn is_random_word(word: &str) -> bool {
    let bytes = word.as_bytes();
    let digits = bytes.iter().filter(|byte| byte.is_ascii_digit()).count();
    let switches = bytes.windows(2).filter(|pair| pair[0].is_ascii_digit() != pair[1].is_ascii_digit()).count();
    digits >= 4 || (bytes.len() >= 5 && switches >= 3) || (bytes.len() >= 6 && digits >= 2 && switches >= 2)
}

#[cfg(test)]
mod tests {
    use super::is_generated;

    #[test]
    fn tool_names_are_told_from_chosen_ones() {
        for name in [":r7:", "radix-:r1a:", "ember123", "mui-12345", "css-1x2y3z", "order-9f8c2ab1"] {
            assert!(is_generated(name), "{name}");
        }
        for name in ["pay", "f1", "address2", "exportAll", "id_username", "col-md-6", "oauth2"] {
            assert!(!is_generated(name), "{name}");
        }
    }
}
