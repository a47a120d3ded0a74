//! What a patch does to a file.

use healing_locator_engine::locator::{Kind, Locator};
use proptest::{prelude::*, strategy::ValueTree, test_runner::TestRunner};
use syn::visit::Visit;

use crate::scratch::*;

const ODD_FILE: &str = "\u{feff}// Größe\r\n#[healing_locator::test]\r\nasync fn saves(c: Client) {\r\n\t/* 保存 */ c.find( Locator :: Css( r#\"#old\"# ) ).await?; // #old\r\n}";

fn odd_file() -> (Scratch, String) {
    let scratch = Scratch::new(ODD_FILE);
    scratch.log([record(heal("saves", scratch.site(0), css("#old"), Locator::new(Kind::XPath, "//a[.=\"é\"]")))]);
    (scratch, ODD_FILE.replace("Css", "XPath").replace("\"#old\"", "\"//a[.=\"é\"]\""))
}

#[test]
fn only_the_literal_and_the_variant_change_and_only_once() {
    let (scratch, expected) = odd_file();
    scratch.heal("apply");
    assert_eq!(scratch.read(FILE), expected);
    assert_eq!(scratch.heal("apply"), "Nothing to apply.\n");
    assert_eq!(scratch.read(FILE), expected);
    assert_eq!(scratch.entries()[0]["patch"]["state"], "applied");
}

#[test]
fn git_applies_the_diff_from_the_repositorys_root_and_from_the_workspaces() {
    for place in [".", ".."] {
        let (scratch, expected) = odd_file();
        scratch.git("init --quiet ..");
        let diff = scratch.heal("patch");
        assert_eq!(scratch.read(FILE), ODD_FILE);
        succeed(scratch.command("git").args(["-C", place, "apply"]), &diff);
        assert_eq!(scratch.read(FILE), expected);
    }
}

#[cfg(unix)]
#[test]
fn the_files_mode_stays() {
    use std::{fs, os::unix::fs::PermissionsExt};
    let (scratch, expected) = odd_file();
    fs::set_permissions(scratch.path(FILE), fs::Permissions::from_mode(0o750)).unwrap();
    scratch.heal("apply");
    assert_eq!(scratch.read(FILE), expected);
    assert_eq!(scratch.path(FILE).metadata().unwrap().permissions().mode() & 0o777, 0o750);
}

#[test]
fn lines_added_since_the_run_do_not_lead_the_patch_to_a_twin() {
    let scratch = Scratch::new(&finding(&[".save", ".save"]));
    scratch.log([found("saves", scratch.site(0), ".save"), healed("saves", scratch.site(1), ".save", ".store")]);
    scratch.write(FILE, "\n".to_owned() + &finding(&[".save", ".save"]));
    scratch.heal("apply");
    scratch.heal("apply");
    assert_eq!(scratch.read(FILE), "\n".to_owned() + &finding(&[".save", ".store"]));
}

#[test]
fn a_source_that_was_edited_since_the_run_is_left_alone() {
    for edited in [finding(&["#mine"]), "\n".to_owned() + &finding(&["#old", "#old"]), "fn broken(".into()] {
        let scratch = Scratch::new(&finding(&["#old"]));
        scratch.log([healed("saves", scratch.site(0), "#old", "#new")]);
        scratch.write(FILE, &edited);
        assert!(scratch.heal("apply").starts_with("not patched"));
        assert_eq!(scratch.read(FILE), edited);
    }
}

#[cfg(unix)]
#[test]
fn nothing_outside_the_workspace_is_written() {
    let scratch = Scratch::new("#[path = \"../../outside.rs\"] mod by_path; mod by_link;");
    let outside = finding(&["#old"]);
    for file in ["../outside.rs", "../linked.rs", "../unrelated.rs"] {
        scratch.write(file, &outside);
    }
    std::os::unix::fs::symlink(scratch.path("../linked.rs"), scratch.path("tests/by_link.rs")).unwrap();
    let absolute = scratch.path("../unrelated.rs").canonicalize().unwrap();
    let files = ["tests/../../outside.rs", "tests/by_link.rs", "../unrelated.rs", absolute.to_str().unwrap()];
    scratch.log(files.map(|file| healed("saves", scratch.site_in(file, 0), "#old", "#new")));
    let output = scratch.heal("apply");
    assert_eq!(output.matches("not patched").count(), 4, "{output}");
    assert!(files.iter().all(|file| scratch.read(file) == outside));
}

#[test]
fn a_blanked_locator_finds_its_literal_but_is_never_written() {
    let scratch = Scratch::new(&finding(&["a[href='/x?sid=7']", "#old"]));
    let (first, second) = (scratch.site(0), scratch.site(1));
    scratch.log([
        healed("saves", first, "a[href='/x?sid=***']", "#new"),
        healed("saves", second, "#old", "[href='?k=***']"),
    ]);
    scratch.heal("apply");
    assert_eq!(scratch.read(FILE), finding(&["#new", "#old"]));
}

#[test]
fn any_locator_text_survives_being_patched_in() {
    struct Literals(Vec<String>);
    impl Visit<'_> for Literals {
        fn visit_lit_str(&mut self, literal: &syn::LitStr) {
            self.0.push(literal.value());
        }
    }
    const CASES: usize = 300;
    let character =
        prop_oneof![any::<char>(), prop::sample::select(Vec::from_iter("\"\"##\\'\r\n{}/\u{202e}\u{301}r".chars()))];
    let texts = prop::collection::vec(prop::collection::vec(character, 0..12).prop_map(String::from_iter), CASES);
    let mut texts = texts.new_tree(&mut TestRunner::deterministic()).unwrap().current();
    texts[1] = format!("\"{}", "#".repeat(300));

    let styles = ["\"old\"", "r\"old\"", "r##\"old\"##"];
    let test = |n: usize| {
        test_of(&[&format!("c.find(Locator::Css({})).await?;", styles[n % 3])]).replace("saves", &format!("t{n}"))
    };
    let scratch = Scratch::new(&String::from_iter((0..CASES).map(test)));
    scratch.log(texts.iter().enumerate().map(|(n, text)| healed(&format!("t{n}"), scratch.site(n), "old", text)));
    scratch.heal("apply");

    let patched = scratch.read(FILE);
    let mut literals = Literals(Vec::new());
    literals.visit_file(&syn::parse_file(&patched).unwrap());
    assert_eq!(literals.0, texts);
    assert!(!patched.contains(['\r', '\u{202e}']), "the compiler refuses these unless they are escaped");
}
