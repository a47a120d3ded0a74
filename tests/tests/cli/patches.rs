//! From a heal to a patch, at each level of trust.

use std::{fs::File, io::Write};

use healing_locator_tests::{Run, cargo_heal};

use crate::shop::{Shop, clicking, columns};

#[test]
fn one_of_two_equal_literals_is_patched_and_a_shared_constant_is_not() {
    let tests = r##"const SAVE: &str = ".save";
        #[healing_locator::test] async fn literals(c: Client) -> Done {
            open(&c, "/profile").await?; c.find(Locator::Css(".save")).await?;
            open(&c, "/order").await?; c.find(Locator::Css(/* changes */".save")).await?;
            Ok(())
        }
        #[healing_locator::test] async fn constant(c: Client) -> Done {
            open(&c, "/profile").await?; c.find(Locator::Css(SAVE)).await?;
            open(&c, "/order").await?; c.find(Locator::Css(SAVE)).await?;
            Ok(())
        }"##;
    let shop = Shop::new("cli-two-pages", tests);
    shop.show("/profile", "<button class=save>Save</button>")
        .show("/order", "<button class=save>Save</button>")
        .record();
    shop.show("/order", "<button id=store>Save</button>");
    shop.heal(&["test"]).succeeds();
    shop.heal(&["apply"]).succeeds().says("conflict: the shared constant `SAVE` still works at tests/shop.rs:9");
    assert_eq!(shop.tests(), tests.replace("*/\".save", "*/\"#store"));
    shop.heal(&["test"]).succeeds().says("1 broken locator");
}

#[test]
fn an_xpath_stays_one_after_lines_are_added_and_its_baseline_follows() {
    let tests = clicking("pays", "/order", "//button[@id='pay']").replace("Css", "XPath");
    let shop = Shop::new("cli-xpath", &tests);
    shop.show("/order", "<button id=pay>Pay</button>").record();
    let tests = format!("// Lines\n// above.\n{tests}");
    shop.write_tests("tests/shop.rs", &tests);
    shop.show("/order", "<button data-testid=pay id=':r7:'>Pay</button>");
    shop.heal(&["test", "--deny-heals"]).says("tests/shop.rs:4").exits_with(3);
    shop.heal(&["apply"]).succeeds();
    let patched = shop.tests();
    assert!(
        patched.contains("XPath(\"//") && patched.contains("@data-testid") && !patched.contains(":r7:"),
        "{patched}"
    );

    let stored = shop.stored();
    assert!(stored.iter().all(|(_, text)| !text.contains("@id='pay'")));
    assert!(stored.iter().any(|(_, text)| text.contains(":r7:")));
    shop.show("/order", "<p>Sale!</p><button>Tell me more</button><button data-testid=pay id=':r9:'>Pay</button>");
    Run::of(shop.command(env!("CARGO")).arg("test").env("HEAL_MODE", "off")).succeeds();
    shop.record();
    assert_eq!(shop.stored(), stored, "the patched locator had its baseline already");
}

#[test]
fn a_helpers_argument_and_a_page_objects_field_are_patched_where_they_are_written() {
    let tests = r##"#[healing_locator] async fn click(c: &Client, selector: &str) -> Done {
            c.find(Locator::Css(selector)).await?.click().await
        }
        struct Order<'a> { client: &'a Client, print: Locator<'static> }
        #[healing_locator] impl Order<'_> {
            async fn print(&self) -> Done { self.client.find(self.print).await?.click().await }
        }
        #[healing_locator::test] async fn saves(c: Client) -> Done {
            open(&c, "/order").await?;
            click(&c, "#share").await?;
            click(&c, "#save").await?;
            Order { client: &c, print: Locator::Id("print") }.print().await
        }"##;
    let shop = Shop::new("cli-helper", tests);
    shop.show("/order", "<button id=share>Share</button><button id=save>Save</button><button id=print>Print</button>")
        .record();
    shop.show("/order", "<button id=share>Share</button><button id=keep>Save</button><button id=paper>Print</button>");
    shop.heal(&["test"]).succeeds();
    shop.heal(&["apply", "--auto"]).succeeds().says("Rerunning 1 test with healing off");
    assert_eq!(shop.tests(), tests.replace("#save", "#keep").replace("\"print\"", "\"paper\""));
}

#[test]
fn auto_restores_the_files_when_the_rerun_fails() {
    let tests = clicking("saves", "/order", "#save");
    let shop = Shop::new("cli-auto-restores", &tests);
    shop.show("/order", "<button id=save>Save</button>").record();
    shop.show("/order", "<button id=keep>Save</button>").heal(&["test"]).succeeds();
    let stored = shop.stored();
    shop.show("/order", "<button id=third>Save</button>");
    shop.heal(&["apply", "--auto", "--runner", "nextest"]).says("saves did not pass").says("restored").exits_with(1);
    assert_eq!((shop.tests(), shop.stored()), (tests, stored));
    assert_eq!(columns(&shop.entries(), &["/patch/state"]), [r#"["ready"]"#]);
}

#[test]
fn a_rejected_heal_is_never_made_again() {
    let shop = Shop::new("cli-reject", &clicking("saves", "/order", "#save"));
    shop.show("/order", "<button id=save>Save</button>").record();
    shop.show("/order", "<button id=keep>Save</button>").heal(&["test"]).succeeds();
    let keys = shop.dir().join("keys");
    File::create(&keys).unwrap().write_all(b"r").unwrap();
    Run::of(shop.command(cargo_heal()).arg("review").stdin(File::open(keys).unwrap())).succeeds().says("1 rejected");
    std::fs::remove_dir_all(shop.dir().join("target/heal")).unwrap();
    shop.heal(&["test"]).says("declined[rejected by a reviewer]").exits_with(1);
}
