//! Which literal is patched, and when none is.

use healing_locator::__tool::log::Record;
use healing_locator_engine::locator::{Kind, Locator};

use crate::scratch::*;

const CLICK: &str = "#[healing_locator] async fn click(c: &Client, sel: &str) { c.find(Locator::Css(sel)).await?; }\n";

/// Heals the first site from `#old` to `#new`. `@old` marks the literals that must change, `#old` those that must not.
#[track_caller]
fn assert_patches(marked: &str, more: impl Fn(&Scratch) -> Vec<Record>) {
    let scratch = Scratch::new(&marked.replace("@old", "#old"));
    scratch.log([healed("saves", scratch.site(0), "#old", "#new")].into_iter().chain(more(&scratch)));
    let output = scratch.heal("apply");
    assert_eq!(scratch.read(FILE), marked.replace("@old", "#new"), "{output}");
}

#[track_caller]
fn assert_refuses(source: &str, reason: &str, more: impl Fn(&Scratch) -> Vec<Record>) {
    let scratch = Scratch::new(source);
    scratch.log([healed("saves", scratch.site(0), "#old", "#new")].into_iter().chain(more(&scratch)));
    let output = scratch.heal("apply");
    assert_eq!(scratch.read(FILE), source);
    assert!(output.contains(reason) && output.contains("#new"), "{output}");
}

#[test]
fn follows_variables_constants_and_statics() {
    for (items, body) in [
        ("", r##"let s = "#old"; let s = "@old"; { let s = "#old"; } c.find(Locator::Css(s)).await?;"##),
        ("", r##"let l = Locator::Css("@old"); assert!(c.find(l).await?.is_displayed().await?, "{l:?}");"##),
        ("", r##"let s = String::from("@old"); c.find(Locator::Css(s.as_str())).await.expect(&s);"##),
        ("", r##"for s in ["#a", "@old"] { c.find(Locator::Css(s)).await?; }"##),
        ("", r##"let s = if wide { "@old" } else { "#a" }; c.find(Locator::Css(s)).await?;"##),
        ("", r##"let go = async |s| c.find(Locator::Css(s)).await; go("#a").await?; go("@old").await?;"##),
        (r##"const S: &str = "#old";"##, r##"c.find(Locator::Css(S)).await?; const S: &str = "@old";"##),
        (r##"static L: Locator = Locator::Css("@old");"##, "c.find(L).await?;"),
        (
            r##"mod a { pub const S: &str = "#old"; } mod b { pub const S: &str = "@old"; } use b::S as T;"##,
            "c.find(Locator::Css(T)).await?;",
        ),
        (r##"mod a { pub use super::*; pub const S: &str = "@old"; } use a::*;"##, "c.find(Locator::Css(S)).await?;"),
        (
            r##"impl A { const S: &str = "#old"; } impl B { const S: &str = "@old"; }"##,
            "c.find(Locator::Css(B::S)).await?;",
        ),
        (r##"fn save() -> Locator<'static> { Locator::Css("@old") }"##, "c.find(save()).await?;"),
        (
            "fn css(s: &str) -> Locator { Locator::Css(s) }",
            r##"c.find(css("@old")).await?; c.find(css("#old")).await?;"##,
        ),
    ] {
        assert_patches(&(test_of(&[body]) + items), |_| vec![]);
    }
}

#[test]
fn follows_a_constant_into_other_files_and_packages() {
    let scratch = Scratch::new(&("mod common;\n".to_owned() + &test_of(&["c.find(common::pages::SAVE).await?;"])));
    scratch.write("Cargo.toml", scratch.read("Cargo.toml") + "my-ids = { path = 'ids' }\n");
    scratch.write("tests/other.rs", "mod common;");
    scratch.write("tests/common/mod.rs", "pub mod pages;");
    scratch.write("tests/common/pages.rs", "pub const SAVE: Locator = Locator::Css(my_ids::SAVE);");
    scratch.write("ids/Cargo.toml", "[package]\nname = 'my-ids'\nedition = '2024'");
    scratch.write("ids/src/lib.rs", r##"pub const SAVE: &str = "#old";"##);
    scratch.log([record(heal("saves", scratch.site(0), css("#old"), Locator::new(Kind::Id, "new")))]);
    scratch.heal("apply");
    assert_eq!(scratch.read("tests/common/pages.rs"), "pub const SAVE: Locator = Locator::Id(my_ids::SAVE);");
    assert_eq!(scratch.read("ids/src/lib.rs"), r#"pub const SAVE: &str = "new";"#);
}

#[test]
fn follows_a_parameter_to_the_one_caller_that_can_be_meant() {
    let body =
        test_of(&[r##"click(&c, "#a").await; click(&c, "@old").await; click(&c, &format!("#row-{n}")).await;"##]);
    let other = r##"#[tokio::test] async fn other() { click(&c, "#old").await; }"##;
    assert_patches(&format!("{CLICK}{body}{other}"), |s| vec![found("other", s.site(0), "#old")]);
}

#[test]
fn follows_a_field_to_its_own_struct() {
    let page = r##"
        #[healing_locator] impl Cart {
            fn new(save: &'static str) -> Self { Self { save, undo: "#old" } }
            async fn save(&self) { self.c.find(Locator::Css(self.save)).await?; }
            async fn never_called(&self) { self.c.find(Locator::Css(self.save)).await?; }
        }
        fn make() { Cart::new("@old"); Profile { save: "#old" }; }"##;
    assert_patches(page, |_| vec![]);
}

#[test]
fn follows_a_page_objects_own_find() {
    let page = r##"#[healing_locator] impl Page {
            async fn find(&self, selector: &str) { self.c.find(Locator::Css(selector)).await?; }
        }"##;
    // Spaced so that it is not counted as a site.
    let caller = r##"fn go(page: &Page) { page. find("#a"); page. find("@old"); }"##;
    assert_patches(&format!("{page}{caller}"), |_| vec![]);
}

#[test]
fn refuses_a_constant_whose_other_user_was_renamed_since_the_run() {
    let source = test_of(&["c.find(S).await?;"])
        + r##"const S: Locator = Locator::Css("#old"); fn other() { c.find(S).await; }"##;
    let scratch = Scratch::new(&source);
    scratch.log([healed("saves", scratch.site(0), "#old", "#new"), found("t", scratch.site(1), "#old")]);
    scratch.write(FILE, source.replace("fn other", "#[healing_locator] fn renamed"));
    assert!(scratch.heal("apply").contains("may be what worked at tests/shop.rs:5"));
}

#[test]
fn refuses_where_several_callers_can_be_meant() {
    for calls in [r##"click(&c, "#old"); click(&c, "#old");"##, r##"click(&c, "#old"); click(&c, &format!("#{x}"));"##]
    {
        assert_refuses(&format!("{CLICK}{}", test_of(&[calls])), "may come from", |_| vec![]);
    }
}

#[test]
fn refuses_a_built_locator() {
    assert_refuses(
        &test_of(&[r##"c.find(Locator::Css(&format!("#{id}"))).await?;"##]),
        "built at run time",
        |_| vec![],
    );
    assert_refuses(&test_of(&["c.find(Locator::Css(&read_it())).await?;"]), "cannot be followed", |_| vec![]);
}

#[test]
fn a_shared_constant_is_patched_only_if_every_use_broke() {
    let with = |second: &str| test_of(&["c.find(Locator::Css(S)).await?;", second]) + r##"const S: &str = "@old";"##;
    let twice = with("c.find(Locator::Css(S)).await?;");
    assert_patches(&twice, |s| vec![healed("saves", s.site(1), "#old", "#new")]);
    assert_patches(&with("assert!(c.find(Locator::Css(S)).await.is_err());"), |_| vec![]);

    let twice = twice.replace('@', "#");
    assert_refuses(&twice, "`S` still works at tests/shop.rs:4", |s| vec![found("saves", s.site(1), "#old")]);
    assert_refuses(&twice, "disagree", |s| vec![healed("saves", s.site(1), "#old", "#other")]);
    assert_refuses(&twice, "did not reach", |_| vec![]);
    for (second, reason) in [
        (r#"c.execute(&format!("hide('{S}')"), vec![]).await?;"#, "outside a lookup"),
        ("#[healing_locator(off)] let e = c.find(Locator::Css(S)).await?;", "not watched"),
        ("tokio::select! { e = c.find(Locator::Css(S)) => {} _ = stop => {} }", "not watched"),
    ] {
        assert_refuses(&with(second).replace('@', "#"), reason, |_| vec![]);
    }
}

#[test]
fn a_site_that_no_test_reaches_does_not_hold_a_complete_run_back() {
    let source = test_of(&["c.find(Locator::Css(S)).await?;", "if false { c.find(Locator::Css(S)).await?; }"]);
    assert_patches(&(source + r##"const S: &str = "@old";"##), |scratch| {
        scratch
            .write("target/heal/runs/run/verdicts.json", r#"{"version":1,"passed":true,"complete":true,"tests":[]}"#);
        vec![]
    });
}

#[test]
fn refuses_a_literal_that_works_in_another_test() {
    assert_refuses(&finding(&["#old"]), "still works", |s| vec![found("other", s.site(0), "#old")]);
}

#[test]
fn a_variant_changes_only_where_it_serves_this_literal_alone() {
    let apply = |source: &str| {
        let scratch = Scratch::new(source);
        scratch.log([record(heal("saves", scratch.site(0), css("#old"), Locator::new(Kind::XPath, "//a")))]);
        (scratch.heal("apply"), scratch.read(FILE))
    };
    let shared = format!("{CLICK}{}", test_of(&[r##"click(&c, "#old"); click(&c, "#a");"##]));
    let (output, after) = apply(&shared);
    assert!(output.contains("serves others too") && after == shared, "{output}");

    assert!(apply(&test_of(&[r##"c.find(Own::Css("#old").into()).await?;"##])).0.starts_with("not patched"));

    let bare = test_of(&[r##"c.find(Css("#old")).await?;"##]);
    assert!(apply(&format!("use fantoccini::Locator::*;{bare}")).1.contains(r#"find(XPath("//a"))"#));
    assert!(
        apply(&format!("use fantoccini::Locator::Css;{bare}")).1.contains(r#"find(fantoccini::Locator::XPath("//a"))"#)
    );
}
