//! Finds tokens by their look.

use std::ops::Range;

use healing_locator_engine::{digest, generated::is_random_word};

use super::BLANK;

/// Nothing shorter is taken for a token.
pub(super) const SHORTEST: usize = 20;
/// How issuers start their tokens, so that scanners can find them. The first is `{"` in base64, as in a JWT.
const PREFIXES: [&str; 14] = [
    "eyJ",
    "glpat-",
    "github_pat_",
    "ghp_",
    "gho_",
    "ghs_",
    "xoxb-",
    "xoxp-",
    "sk_live_",
    "sk_test_",
    "whsec_",
    "AKIA",
    "AIza",
    "SG.",
];
const UUID: &[u8] = b"00000000-0000-0000-0000-000000000000";
const FINGERPRINT: usize = 6;

/// The text without its tokens. A UUID often names a record, so it leaves a number that tells it from others.
pub(super) fn blank(text: &str) -> String {
    let mut out = String::new();
    for piece in blank_uuids(text).split_inclusive(|c| !is_inside(c)) {
        let run = piece.trim_end_matches(|c| !is_inside(c));
        match issued_from(run) {
            _ if run.len() < SHORTEST => out.push_str(run),
            Some(at) => out.extend([&blank_random(&run[..at]), BLANK]),
            None => out.push_str(&blank_random(run)),
        }
        out.push_str(&piece[run.len()..]);
    }
    out
}

pub(super) fn has_known_start(text: &str) -> bool {
    PREFIXES.iter().any(|prefix| text.contains(prefix))
}

fn is_inside(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '-' | '_' | '/' | '+' | '.')
}

/// Where the text holds a UUID or a token with a known start.
pub(super) fn issued_in(text: &str) -> Option<Range<usize>> {
    let mut at = 0;
    let token = text.split_inclusive(|c| !is_inside(c)).find_map(|piece| {
        let (run, start) = (piece.trim_end_matches(|c| !is_inside(c)), at);
        at += piece.len();
        Some(start + issued_from(run)?..start + run.len())
    });
    token.or_else(|| uuid_in(text).map(|at| at..at + UUID.len()))
}

fn uuid_in(text: &str) -> Option<usize> {
    let fits = |(byte, model): (&u8, &u8)| if *model == b'-' { *byte == b'-' } else { byte.is_ascii_hexdigit() };
    text.as_bytes().windows(UUID.len()).position(|there| there[8] == b'-' && there.iter().zip(UUID).all(fits))
}

pub(super) fn starts_with_fingerprint(text: &str) -> bool {
    text.bytes().take_while(u8::is_ascii_digit).count() == FINGERPRINT
}

fn blank_uuids(text: &str) -> String {
    let (mut out, mut rest) = (String::new(), text);
    while let Some(at) = uuid_in(rest) {
        let number = u64::from_str_radix(&digest(&rest[at..at + UUID.len()].to_ascii_lowercase()), 16).unwrap_or(0);
        out.push_str(&format!("{}{BLANK}{:0FINGERPRINT$}", &rest[..at], number % 10_u64.pow(FINGERPRINT as u32)));
        rest = &rest[at + UUID.len()..];
    }
    out + rest
}

/// Where a token with a known start begins in an ASCII run.
fn issued_from(run: &str) -> Option<usize> {
    let starts_word = |at: usize| at == 0 || !run.as_bytes()[at - 1].is_ascii_alphanumeric();
    let starts_token = |&at: &usize| starts_word(at) && PREFIXES.iter().any(|prefix| run[at..].starts_with(prefix));
    (0..=run.len().checked_sub(SHORTEST)?).find(starts_token)
}

/// Blanks each stretch between the words of an ASCII run that looks random.
fn blank_random(run: &str) -> String {
    let (mut out, mut stretch) = (String::new(), String::new());
    let mut close = |stretch: &mut String, word: &str| {
        // A short word at either end is more likely a path's than the token's.
        let is_plain = |piece: &&str| letters_of(piece).bytes().all(|byte| byte.is_ascii_lowercase());
        let before: usize = pieces(stretch).take_while(is_plain).map(str::len).sum();
        let token = stretch[before..].trim_end_matches(is_sign);
        if is_random(token) {
            let after = &stretch[before + token.len()..];
            out.extend([&stretch[..before], BLANK, after]);
        } else {
            for piece in pieces(stretch) {
                let letters = letters_of(piece);
                let is_token = letters.len() >= SHORTEST && is_random_word(letters);
                out.extend([if is_token { BLANK } else { letters }, &piece[letters.len()..]]);
            }
        }
        out.push_str(word);
        stretch.clear();
    };
    for piece in pieces(run) {
        if is_word(letters_of(piece)) {
            close(&mut stretch, piece);
        } else {
            stretch.push_str(piece);
            if piece.ends_with('.') {
                close(&mut stretch, "");
            }
        }
    }
    close(&mut stretch, "");
    out
}

fn is_sign(c: char) -> bool {
    !c.is_ascii_alphanumeric()
}

/// Each run of letters and digits, with the sign after it.
fn pieces(text: &str) -> impl Iterator<Item = &str> {
    text.split_inclusive(is_sign)
}

fn letters_of(piece: &str) -> &str {
    piece.trim_end_matches(is_sign)
}

/// How often a text turns from small letters to capitals, or between letters and digits.
fn turns(text: &str) -> usize {
    let turns = |pair: &&[u8]| {
        let (a, b) = (pair[0], pair[1]);
        (a.is_ascii_lowercase() && b.is_ascii_uppercase())
            || (a.is_ascii_alphanumeric() && b.is_ascii_alphanumeric() && a.is_ascii_digit() != b.is_ascii_digit())
    };
    text.as_bytes().windows(2).filter(turns).count()
}

/// `orders`, `GridView1`, `saveAndGoOn`
fn is_word(piece: &str) -> bool {
    let letters = piece.trim_end_matches(|c: char| c.is_ascii_digit());
    let vowels = letters.bytes().filter(|byte| b"aeiouyAEIOUY".contains(byte)).count();
    let capitals = letters.bytes().filter(u8::is_ascii_uppercase).count();
    letters.len() >= 4
        && piece.len() - letters.len() <= 2
        && letters.bytes().all(|byte| byte.is_ascii_alphabetic())
        && vowels * 5 >= letters.len()
        && (capitals * 3 <= letters.len() || capitals == letters.len())
}

/// Dates and record numbers turn often too, but have few letters.
fn is_random(stretch: &str) -> bool {
    let letters = stretch.bytes().filter(u8::is_ascii_alphabetic).count();
    stretch.len() >= SHORTEST - 2
        && stretch.split(is_sign).any(|piece| piece.len() >= 5)
        && turns(stretch) >= 4
        && turns(stretch) * 6 >= stretch.len()
        && letters * 4 >= stretch.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tokens_go_and_what_is_around_them_stays() {
        for (text, blanked) in [
            ("Bearer eyJhbGciOiJub25lIn0.eyJzdWIiOiJhbm4ifQ.ab-cd_efgh ends", "Bearer *** ends"),
            ("/keys/glpat-abcdefghijklmnopqrst", "/keys/***"),
            ("/invite/Zx81Qp-w7Lm2_Vb9Tr4Ys/accept", "/invite/***/accept"),
            ("key: pT4/w9QmZ+r2Lk8/Hs3vNd7x=", "key: ***="),
            ("/a/9f8c2ab1d07e4c55a3b6f0e1.pdf", "/a/***.pdf"),
        ] {
            assert_eq!(blank(text), blanked);
        }
    }

    #[test]
    fn names_dates_and_record_numbers_stay() {
        let texts = "ctl00_ContentPlaceHolder1_GridView1_ctl02_btnEdit MuiButtonBase-root-MuiIconButton-sizeSmall \
            2031-05-14T10-00-00Z/2031-06-14T10-00-00Z /orders/1001/items/17/edit col-sm-6-col-md-4-col-lg-3 \
            /invoices/INV-2031-000417.pdf onClickSaveAndGoToNextPage Cart-module__total___Zk3pe css-1x2y3z-MuiSvgIcon-root \
            com.example.shop:id/btn_checkout_v2_2fa /api/v1/s3/ec2/i18n/k8s XCUIElementTypeStaticText /products/iPhone-15-ProMax-256GB";
        for text in texts.split_whitespace() {
            assert_eq!(blank(text), text);
        }
    }

    #[test]
    fn nearly_every_random_token_goes() {
        const SIGNS: &[u8] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
        let sign =
            |seed: usize| char::from(SIGNS[usize::from_str_radix(&digest(&seed.to_string())[..4], 16).unwrap() % 64]);
        let tokens = (0..1000).map(|token| (0..32).map(|at| sign(token * 32 + at)).collect::<String>());
        let kept: Vec<_> = tokens.filter(|token| blank(token).len() > 20).collect();
        assert!(kept.len() <= 10, "{kept:?}");
    }

    #[test]
    fn a_uuid_leaves_a_number_of_its_own() {
        let [a, b] = ["123e4567-e89b-12d3-a456-426614174000", "123e4567-e89b-12d3-a456-426614174001"];
        let route = |uuid: &str| blank(&format!("/größe/{uuid}/edit"));
        assert!(
            route(a).strip_prefix("/größe/***").is_some_and(starts_with_fingerprint) && route(a).ends_with("/edit")
        );
        assert_eq!((route(&a.to_uppercase()), blank(&route(a))), (route(a), route(a)));
        assert_ne!(route(a), route(b));
    }
}
