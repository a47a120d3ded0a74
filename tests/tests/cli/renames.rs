//! A release that renames things, under checks for absence, helpers and polling loops.

use std::fs::{self, File};

use healing_locator_tests::{Run, cargo_heal};

use crate::shop::{Shop, columns};

const TESTS: &str = r##"
const ROW: &str = "tr.token-row";
#[healing_locator] async fn maybe(c: &Client, css: &str) -> Option<fantoccini::elements::Element> {
    c.find(Locator::Css(css)).await.ok()
}
#[healing_locator::test] async fn a_guest_sees_no_link(c: Client) -> Done {
    open(&c, "/guest").await?;
    assert!(maybe(&c, "#admin").await.is_none(), "a guest sees the link");
    assert!(c.find_all(Locator::Css(".alert")).await?.is_empty());
    Ok(())
}
#[healing_locator::test] async fn an_admin_sees_it(c: Client) -> Done {
    open(&c, "/staff").await?;
    maybe(&c, "#admin").await.unwrap();
    for _ in 0..100 {
        for tab in c.find_all(Locator::Css(".tab")).await? {
            if tab.text().await? == "Logs" { return Ok(()) }
        }
        tokio::time::sleep(std::time::Duration::from_millis(50)).await;
    }
    panic!("no tab")
}
#[healing_locator::test] async fn revokes(c: Client) -> Done {
    open(&c, "/tokens").await?;
    c.find(Locator::XPath("//tbody/tr[1]/td[2]")).await?;
    c.find(Locator::Css("tr.token-row button")).await?.click().await?;
    assert!(c.find(Locator::Css(ROW)).await.is_err(), "the row stays");
    Ok(())
}
"##;

struct Release {
    names: [&'static str; 3],
    has_bugs: bool,
    more_columns: [&'static str; 2],
}

fn show(shop: &Shop, Release { names: [admin, tab, row], has_bugs, more_columns: [header, cell] }: Release) {
    let link = format!("<a id={admin} href=/admin>Admin</a>");
    let tabs = format!(
        "<p id=tabs></p><script>setTimeout(() => tabs.innerHTML = ['Users', 'Logs'].map((name) => \
         `<a class={tab} href=#${{name}}>${{name}}</a>`).join(' '), 400)</script>"
    );
    let revoke = if has_bugs { "" } else { "this.closest('tr').remove()" };
    let table = format!(
        "<table><thead><tr><th>Name{header}<th>Expires<th>Action<tbody><tr class={row}><td>deploy{cell}<td>2031-03-04\
         <td><button type=button onclick=\"{revoke}\">Revoke</button></table>"
    );
    shop.show("/staff", &format!("{link}{tabs}"))
        .show("/guest", if has_bugs { &link } else { "" })
        .show("/tokens", &table);
}

fn fix(shop: &Shop, keys: &str) -> Run {
    let file = shop.dir().join("keys");
    fs::write(&file, keys).unwrap();
    Run::of(shop.command(cargo_heal()).arg("fix").stdin(File::open(file).unwrap()))
}

#[test]
fn no_check_goes_blind_and_each_is_patched_with_its_rename() {
    let shop = Shop::new("cli-renames", TESTS);
    shop.write("heal.toml", "retry_ms = 500");
    let (names, more_columns) = (["admin-link", "nav-tab", "api-token-row"], ["", ""]);
    show(&shop, Release { names: ["admin", "tab", "token-row"], has_bugs: false, more_columns });
    shop.record();
    let rows = shop.json(&["locators"])["locators"].as_array().unwrap().clone();
    let mut checks = columns(&rows, &["/literal/line", "/locator/value", "/last_run", "/has_witness"]);
    checks.retain(|row| row.contains("absent") || row.contains("#admin"));
    let expected = [
        r#"[3,"tr.token-row","absent",true]"#,
        r##"[9,"#admin","absent",true]"##,
        r#"[10,".alert","absent",false]"#,
        r##"[15,"#admin","found",null]"##,
    ];
    assert_eq!(checks, expected);

    show(&shop, Release { names, has_bugs: true, more_columns });
    let run = shop.heal(&["test", "--", "--test-threads=1"]);
    run.exits_with(1).says("a guest sees the link").says("the row stays").says("1 passed; 2 failed");

    show(&shop, Release { names, has_bugs: false, more_columns });
    shop.heal(&["test", "an_admin"]).succeeds();
    shop.heal(&["apply", "--auto"]).says("in a_guest_sees_no_link has the same old name, and did not run");
    assert!(!shop.tests().contains("#admin-link"));
    let run = shop.heal(&["test", "--deny-heals"]);
    run.exits_with(3).says("class `token-row` is now `api-token-row`: 2 locators, 1 test");

    // The locators are mended, but one that works has strayed.
    show(&shop, Release { names, has_bugs: false, more_columns: ["<th>Created", "<td>2031-01-02"] });
    let run = fix(&shop, "A");
    run.exits_with(1).says("3 of 3 tests passed").says(r#"it reads the column "Created", not "Expires""#);
    let patched = TESTS.replace("#admin", "#admin-link").replace(".tab", ".nav-tab").replace(".token-", ".api-token-");
    assert_eq!(shop.tests(), patched);
}
