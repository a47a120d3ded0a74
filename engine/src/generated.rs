//! Tells names that a tool made from names that a person chose.

/// Libraries that put their name first and a counter somewhere after it: `mat-input-3`.
const COUNTING_TOOLS: &str =
    "cdk downshift ember ext gwt headlessui jss jsx makeStyles mat mui ng ngb pv radix rc react reka tippy yui";
/// Prefixes that people use too, and that mark a tool only when nothing but a counter follows.
const COUNTER_PREFIXES: [&str; 9] = ["ui-id", "el-id", "j_idt", "j_id", "__BVID__", "pr_id", "uid", "id", "v-"];
/// Libraries that put a hash straight after their name: `css-qzvbkp`.
const HASHING_TOOLS: [&str; 4] = ["css-", "sc-", "svelte-", "astro-"];

/// Whether an id, class or test id looks made by a tool, and so may differ in the next build.
pub fn is_generated(name: &str) -> bool {
    if name.bytes().all(|byte| byte.is_ascii_lowercase()) {
        return false;
    }
    is_react_id(name)
        || has_tool_hash(name)
        || has_module_hash(name)
        || (name.bytes().any(|byte| byte.is_ascii_digit()) && (has_counter(name) || words(name).any(is_random_word)))
}

/// Like [`is_generated`], and also true of bare hashes of letters, such as `kZxLpQ`, which only
/// classes are named with.
pub fn is_generated_class(class: &str) -> bool {
    is_generated(class) || ((5..=7).contains(&class.len()) && is_jumbled(class))
}

/// What a person chose of a name: all of it, the stem of a CSS module's class, or nothing.
pub fn chosen_part(name: &str) -> &str {
    if !is_generated_class(name) {
        return name;
    }
    if has_tool_hash(name) {
        return name.splitn(3, '-').nth(2).unwrap_or_default();
    }
    if has_module_hash(name) {
        let vite = || name.rsplitn(3, '_').nth(2).filter(|_| !name.contains("__"));
        return vite().or_else(|| Some(name.rsplit_once("__")?.0)).unwrap_or_default();
    }
    let hash = words(name).find(|word| is_random_word(word)).filter(|_| !has_counter(name) && !is_react_id(name));
    hash.and_then(|hash| name.split(hash).next()).unwrap_or_default()
}

/// Whether a run of letters and digits looks like a hash, a timestamp or a large counter.
pub fn is_random_word(word: &str) -> bool {
    let bytes = word.as_bytes();
    let digits = bytes.iter().filter(|byte| byte.is_ascii_digit()).count();
    if digits == 0 || digits >= 4 {
        return digits > 0;
    }
    let switches = bytes.windows(2).filter(|pair| pair[0].is_ascii_digit() != pair[1].is_ascii_digit()).count();
    let mixed = (bytes.len() >= 5 && switches >= 3) || (bytes.len() >= 6 && digits >= 2 && switches >= 2);
    // A letter often stands first, since a CSS name cannot start with a digit.
    let hexadecimal = bytes.len() >= 7 && switches >= 2 && bytes[1..].iter().all(u8::is_ascii_hexdigit);
    (mixed || hexadecimal) && !word.split(|c: char| c.is_ascii_digit()).any(is_readable)
}

fn words(name: &str) -> impl Iterator<Item = &str> {
    name.split(|c: char| !c.is_alphanumeric())
}

fn is_number(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether letters could be a word, as in `base64url`: enough of them, with vowels, and not hexadecimal.
fn is_readable(letters: &str) -> bool {
    let vowels = letters.bytes().filter(|byte| b"aeiouy".contains(&byte.to_ascii_lowercase())).count();
    letters.len() >= 4
        && vowels * 4 >= letters.len()
        && !letters.bytes().all(|byte| byte.is_ascii_hexdigit())
        && !is_jumbled(letters)
}

/// Whether capitals fall where no camel-case name has them.
fn is_jumbled(word: &str) -> bool {
    let bytes = word.as_bytes();
    let capitals = bytes.iter().skip(1).filter(|byte| byte.is_ascii_uppercase()).count();
    let switches = bytes.windows(2).filter(|pair| pair[0].is_ascii_uppercase() != pair[1].is_ascii_uppercase()).count();
    let vowels = bytes.iter().filter(|byte| b"aeiou".contains(byte)).count();
    bytes.iter().all(u8::is_ascii_alphanumeric) && capitals >= 2 && switches >= 2 && vowels * 3 <= bytes.len()
}

/// `useId` in each of its spellings: `:r7:`, `«r7»` and `_r_7_`.
fn is_react_id(name: &str) -> bool {
    let wrapped = |open: &str, close: char| {
        let inner = name.split_once(open).and_then(|(_, rest)| rest.split_once(close));
        inner.is_some_and(|(inner, _)| inner.bytes().all(|byte| byte.is_ascii_alphanumeric()) && !is_readable(inner))
    };
    (name.contains(':') && (wrapped(":r", ':') || wrapped(":R", ':')))
        || (!name.is_ascii() && wrapped("«", '»'))
        || (name.contains('_') && (wrapped("_r_", '_') || wrapped("_R_", '_')))
}

fn has_tool_hash(name: &str) -> bool {
    let hash = HASHING_TOOLS.iter().find_map(|tool| name.strip_prefix(tool)).and_then(|rest| words(rest).next());
    hash.is_some_and(|hash| (5..=10).contains(&hash.len()))
}

/// CSS modules: `Cart_total__aB3xQ` and `_total_kqzvb_12`. In BEM's `cart__total` a word follows.
fn has_module_hash(name: &str) -> bool {
    if name.starts_with('_') {
        let mut parts = name.rsplit('_');
        if parts.next().is_some_and(is_number) && parts.next().is_some_and(|hash| hash.len() == 5) {
            return true;
        }
    }
    let Some((stem, hash)) = name.contains('_').then(|| name.split_once("__")).flatten() else { return false };
    let hash = hash.rsplit("__").next().unwrap_or(hash).trim_start_matches('_');
    let odd = |byte: u8| byte.is_ascii_digit() || byte.is_ascii_uppercase();
    let lettered = hash.trim_end_matches(|c: char| c.is_ascii_digit());
    stem.contains("module")
        || (stem.contains('_') && hash.len() == 5 && (hash.bytes().any(odd) || !is_readable(hash)))
        || ((5..=8).contains(&hash.len()) && (is_jumbled(hash) || lettered.bytes().any(|byte| byte.is_ascii_digit())))
}

fn has_counter(name: &str) -> bool {
    let tool = name.split(|c: char| !c.is_ascii_alphabetic()).next().unwrap_or_default();
    let only_counter = |rest: &str| words(rest).all(|word| word.is_empty() || is_number(word));
    COUNTING_TOOLS.split(' ').any(|known| known == tool)
        || COUNTER_PREFIXES.iter().any(|prefix| name.strip_prefix(prefix).is_some_and(only_counter))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_from_tools_are_generated() {
        let names = ":r7: radix-:r1a: :R2l6H1: «r3» _r_1f_ field-_R_5m_ v-0-1 ember123 mui-12 mat-input-0 ui-id-3 \
            react-select-2-input form:j_idt1234 j_idt12 __BVID__7 jss12 makeStyles-root-4 ng-tns-c12-3 css-1x2y3z \
            css-qzvbkp css-vubbuv-MuiSvgIcon-root sc-bdVaJa svelte-xkcdab jsx-281734 e1q8k3vx0 Cart_total__aB3xQ \
            Cart_total__kqzvb Cart-module__total___Zk_pe cart__3xKfa _total_kqzvb_12 order-9f8c2ab1 \
            123e4567-e89b-12d3-a456-426614174000 row-1735689600 fade7bc";
        for name in names.split_whitespace() {
            assert!(is_generated(name), "{name}");
        }
    }

    #[test]
    fn names_from_people_are_not() {
        let names = "pay f1 address2 exportAll id_username id_address2 id_form-0-name col-md-6 oauth2 base64url \
            a11yLabel line1address2 cart__total cart__title2 nav_bar__items form:remember:box goToTop myURL navBar \
            MuiButton-root mat-button ui-dialog h1 step-2 größe 保存";
        for name in names.split_whitespace() {
            assert!(!is_generated_class(name), "{name}");
        }
    }

    #[test]
    fn a_generated_name_may_have_a_chosen_part() {
        let names =
            ["Seat_free__aB3xQ", "_free_kqzvb_12", "css-7q1w2-clear", "order-9f8c2ab1", "mat-input-3", ":r7:", "pay"];
        assert_eq!(names.map(chosen_part), ["Seat_free", "_free", "clear", "order-", "", "", "pay"]);
    }

    #[test]
    fn a_bare_hash_of_letters_is_a_generated_class() {
        for class in ["kZxLpQ", "iHqMJg", "dkzXbQ", "bdVaJa"] {
            assert!(is_generated_class(class), "{class}");
        }
    }
}
