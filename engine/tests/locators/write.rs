use healing_locator_engine::{
    decision::Scope,
    locator::{
        Fragility,
        Kind::{self, Css, Id, LinkText, XPath},
        Locator, fragility,
    },
};

use crate::scrap::{scrap, written};

fn all(html: &str, kind: Kind) -> Vec<Locator> {
    let (screen, marked) = scrap(html);
    written(&screen, &[marked[0]], false, Scope::Document, kind)
}

#[track_caller]
fn assert_best(html: &str, preferred: Kind, kind: Kind, value: &str) {
    assert_eq!(all(html, preferred)[0], Locator::new(kind, value));
}

fn orders(row: impl Fn(&str, &str) -> String) -> String {
    let rows = [("kale", ""), ("leek", "x=''"), ("pea", "")].map(|(key, mark)| row(key, mark));
    format!("<table><tbody>{}</tbody></table>", rows.concat())
}

#[test]
fn a_test_id_comes_first_in_the_users_kind() {
    let html = "<button x='' data-testid='pay' id=':r7:' name='go'>Pay</button>";
    assert_best(html, XPath, XPath, "//*[@data-testid='pay']");
    assert_best(html, Css, Css, "[data-testid='pay']");
    assert_best(html, Id, Css, "[data-testid='pay']");
}

#[test]
fn an_id_or_link_text_stays_one_where_it_can() {
    assert_best("<button x='' data-testid='export' id='dl'>Export</button>", Id, Id, "dl");
    assert_best("<a x='' id='help'><b>Get help</b></a>", LinkText, LinkText, "Get help");
    assert_best("<button x='' id='help'>Get help</button>", LinkText, Css, "#help");
    assert_best("<p x='' id='a\"b'/>", Id, Css, "[id='a\"b']");
}

#[test]
fn a_label_finds_a_field_whose_id_is_generated() {
    let html =
        "<label for=':r1:'>City</label><input x='' id=':r1:'/><label for=':r2:'>County</label><input id=':r2:'/>";
    assert_best(html, Id, XPath, "//input[@id=//label[normalize-space()='City']/@for]");
    let wrapped = "<label>City <input x=''/></label><label>County <input/></label>";
    assert_best(wrapped, Css, XPath, "//label[normalize-space()='City']//input");
}

#[test]
fn nothing_rests_on_what_is_generated_passing_blanked_or_cut() {
    let cut = "word ".repeat(10) + "…";
    let html = format!(
        "<a x='' id='ember12' class='css-1x2y3z kZxLpQ is-open active px-4 btn-danger' href='/a?key=***' title='{cut}' \
         data-state='open' data-index='2' data-key='9f8c2ab1'>Code ***</a><a>Other</a>"
    );
    assert_eq!(all(&html, Css), [Locator::new(Css, "body > a:nth-child(1)")]);
}

#[test]
fn a_control_in_a_row_is_anchored_on_the_rows_data() {
    let by_attr = orders(|n, x| format!("<tr data-order='{n}'><td><button {x} class='act'>Edit</button></td></tr>"));
    assert_best(&by_attr, Css, Css, "tr[data-order='leek'] .act");
    let by_text = orders(|n, x| format!("<tr><td>1</td><td>{n}</td><td><button {x}>Edit</button></td></tr>"));
    assert_best(&by_text, Css, XPath, "//tr[td[normalize-space()='leek']]//button[normalize-space()='Edit']");
}

#[test]
fn a_hidden_twin_counts() {
    let html = "<nav hidden=''><button class='go'>Go</button></nav><main><button x='' class='go'>Go</button></main>";
    assert_best(html, Css, Css, "main .go");
    let dialog = "<button class='go'/><div role='dialog'><button x='' class='go'/></div>";
    assert_best(dialog, Css, Css, "div[role='dialog'] .go");
}

#[test]
fn text_is_matched_as_the_page_holds_it() {
    let mixed = "<a x=''>Cart <b>3</b></a><a>Help</a>";
    assert_best(mixed, XPath, XPath, "//a[text()[normalize-space()='Cart']]");
    let split_twin = "<p x='' class='one'>ab</p><p><b>a</b><b>b</b></p>";
    assert!(all(split_twin, XPath).iter().all(|locator| !locator.value.contains("'ab'")));
    assert_best("<p x='' class='total'>12.50</p><p/>", Css, Css, ".total");
}

#[test]
fn values_are_escaped() {
    let html = r#"<button x='' aria-label='it&apos;s "a\b"'/>"#;
    assert_best(html, Css, Css, r#"button[aria-label='it\'s "a\\b"']"#);
    assert_best(html, XPath, XPath, r#"//button[@aria-label=concat('it', "'", 's "a\b"')]"#);
    assert_best("<p x='' id='- a'/>", Css, Css, "[id='- a']");
}

#[test]
fn svg_is_named_by_local_name() {
    let html = "<svg><text x=''>North</text><text>South</text></svg>";
    assert_best(html, XPath, XPath, "//*[local-name()='text'][normalize-space()='North']");
}

#[test]
fn position_is_the_last_resort_and_starts_from_a_name() {
    assert_best("<ul id='dots'><li/><li x=''/></ul>", Css, Css, "#dots > li:nth-child(2)");
    let locators = all("<ul id='dots'><li/><li x='' data-testid='b'>Two</li></ul>", XPath);
    let fragile: Vec<_> = locators.iter().map(fragility).collect();
    assert_eq!(fragile, [None, None, Some(Fragility::Position)]);
}

#[test]
fn from_an_element_the_search_stays_inside_it() {
    let (screen, marked) = scrap("<b class='x'/><div x=''><b x='' id='in' class='x'>Hi</b></div>");
    let from = |kind| written(&screen, &[marked[1]], false, Scope::Element(marked[0]), kind);
    assert_eq!(from(Id)[0], Locator::new(Id, "in"));
    assert!(from(XPath).iter().all(|locator| locator.value.starts_with("./")));
    assert_eq!(written(&screen, &[2], false, Scope::Element(marked[0]), Css), []);
}

#[test]
fn a_shadow_tree_is_searched_alone_and_with_css() {
    let (screen, marked) =
        scrap("<i class='handle'/><div x=''><p shadow=''><i x='' class='handle'>Drag</i></p><i class='handle'/></div>");
    let locators = written(&screen, &[marked[1]], false, Scope::Shadow(marked[0]), XPath);
    assert_eq!(locators[0], Locator::new(Css, ".handle"));
    assert!(locators.iter().all(|locator| locator.kind == Css));
    assert_eq!(written(&screen, &[marked[1]], false, Scope::Document, Css), []);
}

#[test]
fn a_list_locator_finds_all_members_and_no_more() {
    let best = |html: &str| {
        let (screen, members) = scrap(html);
        written(&screen, &members, true, Scope::Document, Css).first().map(|locator| locator.value.clone())
    };
    let cards = "<div x='' class='card sale'/><div x='' class='card'/>";
    assert_eq!(best(cards).unwrap(), ".card");
    assert_eq!(best(&format!("<div id='shelf'>{cards}</div><div class='card'/>")).unwrap(), "#shelf .card");
    assert_eq!(best("<ul id='a'><li x=''><ul><li/></ul></li><li x=''/></ul>").unwrap(), "#a > li");
    assert_eq!(best("<p x='' id='only' class='card'>Fern</p>").unwrap(), ".card");
    assert_eq!(best("<ul><li x=''/><li/><li x=''/></ul>"), None);
}
