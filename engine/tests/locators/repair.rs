use healing_locator_engine::{
    decision::Scope,
    intent::Action,
    locator::{
        Kind::{self, Css, Id, LinkText, XPath},
        Locator, Target, Use,
    },
    screen::{Flags, Node, Screen},
};

use crate::scrap::scrap;

/// The element with the marker `scope` is searched, if there is one.
fn target<'a>((screen, nodes): &'a (Screen, Vec<usize>)) -> Target<'a> {
    let scope = screen.nodes().iter().position(|node| node.attr("scope").is_some());
    Target { screen, scope: scope.map_or(Scope::Document, Scope::Element), nodes }
}

/// Every repair, best first. An empty `old` is no baseline.
fn repairs(action: Action, kind: Kind, value: &str, old: &str, new: &str) -> Vec<String> {
    let (locator, before, after) = (Locator::new(kind, value), scrap(old), scrap(new));
    let baseline = (!old.is_empty()).then(|| target(&before));
    let usage = Use { locator: &locator, wanted: target(&after), baseline, list: after.1.len() > 1, action };
    assert!(baseline.is_none_or(|wanted| Use { wanted, ..usage }.is_served_by(&locator) || value.starts_with("#one")));
    let spell = |one: Locator| if one.kind == kind { one.value } else { one.to_string() };
    usage.repairs().into_iter().map(spell).collect()
}

/// The new page is the old one after `changes`.
#[track_caller]
fn check(kind: Kind, value: &str, old: &str, changes: &[(&str, &str)], expected: &str) -> Vec<String> {
    let new = changes.iter().fold(old.to_owned(), |page, (from, to)| page.replace(from, to));
    let all = repairs(Action::Click, kind, value, old, &new);
    assert_eq!(all.first().map(String::as_str), Some(expected), "{value}: {all:#?}");
    all
}

const RECIPES: &str = r#"<table><tr><td><a href="/r/1">Soup</a></td><td><button class="menu">…</button></td></tr>
    <tr><td><a href="/r/2">Carrot cake</a></td><td><button x="" class="menu">…</button></td></tr></table>"#;

#[test]
fn a_text_that_gains_a_span_stays_in_the_locator() {
    let span = [(">Soup<", "><span>Soup</span><"), (">Carrot cake<", "><span>Carrot cake</span><")];
    let expected = "//tr[.//a[normalize-space()='Carrot cake']]//button";
    check(XPath, "//tr[.//a[text()='Carrot cake']]//button", RECIPES, &span, expected);
    let expected = "//a[contains(., \"Carrot\")]/../..//button";
    check(XPath, "//a[contains(text(), \"Carrot\")]/../..//button", RECIPES, &span, expected);
}

#[test]
fn a_helpers_argument_is_not_written_into_its_locator() {
    let old = RECIPES.replace("\n    <tr>", "<tr scope=''>");
    let named =
        [(r#"x="" class="menu""#, r#"x="" class="toggle" aria-label="Options for Carrot cake" id="carrot-cake-menu""#)];
    let all = check(Css, ".menu", &old, &named, ".toggle");
    assert!(all.iter().all(|one| !one.to_lowercase().contains("carrot")), "{all:#?}");

    let old = old.replace(" x=\"\"", "").replace("<a href=\"/r/2\"", "<a x='' class='title' href=\"/r/cake\"");
    let all = check(Css, ".title", &old, &[("class='title'", "")], "a");
    assert!(all.iter().all(|one| !one.contains("cake")), "{all:#?}");
}

#[test]
fn the_scope_stays_though_this_screen_does_not_need_it() {
    let old = r#"<main/><footer><p>Terms</p><button x="" class="btn dropdown-toggle">More</button></footer>"#;
    check(Css, "footer .dropdown-toggle", old, &[("dropdown-toggle", "menu-toggle")], "footer .menu-toggle");
    let renamed = [("<footer>", "<div class='site-footer'><div>"), ("</footer>", "</div></div>")];
    check(Css, "footer .dropdown-toggle", old, &renamed, ".site-footer .dropdown-toggle");
    check(Css, "footer .dropdown-toggle", old, &[(" class=\"btn dropdown-toggle\"", "")], "footer button");
}

#[test]
fn a_container_that_is_gone_is_cut_out_and_one_that_came_is_passed() {
    let old = r#"<footer><div class="group"><button x="" class="save">Save</button></div></footer>"#;
    let gone = [("<div class=\"group\">", ""), ("</div>", "")];
    check(Css, "footer .group > button.save", old, &gone, "footer button.save");
    check(XPath, "//footer/div[@class='group']/button", old, &gone, "//footer//button");
    check(Css, "footer .group > button.save", old, &[("\"group\"", "'btn-group'")], "footer .btn-group > button.save");
    let wrapped = [("<button", "<span><button"), ("</button>", "</button></span>")];
    check(Css, "footer>.group>button.save", old, &wrapped, "footer>.group button.save");
}

#[test]
fn what_the_rest_makes_needless_is_dropped() {
    let old = r#"<input x="" type="submit" class="button serious"/><input type="submit" class="button"/>"#;
    check(Css, "input.button.serious", old, &[("<input", "<button"), ("\"button", "\"btn")], ".serious");
    let both = "//input[@type='submit' and @class='button serious' and not(@disabled)]";
    let expected = "//button[contains(@class, 'serious') and not(@disabled)]";
    check(XPath, both, old, &[("<input", "<button"), ("\"button", "\"btn"), ("type=\"submit\"", "")], expected);
}

#[test]
fn text_that_the_test_reads_is_never_its_locator() {
    let old =
        r#"<table><tr><td class="status"><span x="" class="tag">Active</span><span>since May</span></td></tr></table>"#;
    assert_eq!(
        repairs(Action::Read, Css, "td.status .tag", old, &old.replace("\"tag\"", "'chip'"))[0],
        "td.status .chip"
    );
    let bare = old.replace("class=\"tag\"", "title='Active' data-kind='active'");
    let all = repairs(Action::Read, XPath, "//*[@class='tag']", old, &bare);
    assert!(!all.is_empty() && all.iter().all(|one| !one.contains("ctive")), "{all:#?}");
}

#[test]
fn no_record_number_counted_id_or_wiring_is_written() {
    let old = r#"<a href="/">Home</a><a x="" id="remove" href="/x"><i/></a>"#;
    let new = [(
        "id=\"remove\" href=\"/x\"",
        "id='input-41' href='/users/4/delete' data-bs-target='#ask' data-turbo-method='delete'",
    )];
    let all = check(Css, "#remove", old, &new, "[href$='/delete']");
    assert!(all.iter().all(|one| !one.contains('4') && !one.contains("data-")), "{all:#?}");
    check(Id, "remove", old, &new, "Css(\"a[href$='/delete']\")");
    check(Id, "delete-17", &old.replace("remove", "delete-17"), &[("delete-17", "remove-17")], "remove-17");
}

#[test]
fn without_a_baseline_a_row_that_is_not_shown_gets_no_suggestion() {
    assert_eq!(repairs(Action::Click, XPath, "//tr[td='Spring sale']//button", "", RECIPES), [""; 0]);
    let expected = "//tr[td='Carrot cake']//button";
    assert_eq!(repairs(Action::Click, XPath, "//tr[td='Carrot cake']//input", "", RECIPES)[0], expected);
}

#[test]
fn every_suggestion_keeps_the_states() {
    let old = r#"<div class="modal open"><a class="tab">B</a><a x="" id="one" class="tab is-active" aria-selected="true">A</a></div>"#;
    for (value, expected, kept) in [
        ("#one:focus", "#two:focus", ":focus"),
        ("#one[aria-selected=true]", "#two[aria-selected=true]", "aria-selected"),
        ("#one.is-active", "#two.is-active", "is-active"),
        (".modal.open #one", ".modal.open #two", "open"),
        ("#one[stock=low]", "#two[stock=low]", "stock"),
        ("#one[value=Ann]", "#two[value=Ann]", "Ann"),
        ("#one:not(.off)", "#two:not(.off)", ":not(.off)"),
    ] {
        let all = check(Css, value, old, &[("\"one\"", "'two'")], expected);
        assert!(all.len() > 1 && all.iter().all(|one| one.contains(kept)), "{all:#?}");
    }
    let unselected = old.replace("\"one\"", "'two'").replace("true", "false");
    assert_eq!(repairs(Action::Click, Css, "#one[aria-selected=true]", old, &unselected), [""; 0]);
    check(Css, ".tab.is-active", old, &[("is-active", "tab--active")], ".tab.tab--active");
    check(Css, ".tab.is-active", old, &[("is-active", "")], ".tab[aria-selected='true']");
}

#[test]
fn a_text_that_the_locator_asserts_stays_in_a_new_one() {
    let old = r#"<main><p x="">Payment accepted</p></main>"#;
    let all = check(
        XPath,
        "//p[contains(.,'accepted')]",
        old,
        &[("<p x=\"\">", "<div><div x='' id='note'>"), ("</p>", "</div></div>")],
        "//*[@id='note'][contains(.,'accepted')]",
    );
    assert!(all.iter().all(|one| one.contains("accepted")), "{all:#?}");
}

#[test]
fn a_key_follows_its_attribute_and_a_label_its_wording() {
    let old = r#"<ul><li data-order="A-1"><b class="edit"/></li><li data-order="A-2"><b x="" class="edit"/></li></ul>"#;
    check(Css, "li[data-order='A-2'] .edit", old, &[("data-order", "data-key")], "li[data-key='A-2'] .edit");
    let form = r#"<label for="a">Name</label><input id="a"/><label for="b">E-mail</label><input x="" id="b"/>"#;
    check(
        XPath,
        "//input[@id=//label[.='E-mail']/@for]",
        form,
        &[("E-mail", "Email")],
        "//input[@id=//label[.='Email']/@for]",
    );
    let wrapped = [("<input", "<div><input"), ("\"/>", "\"/></div>")];
    check(
        XPath,
        "//label[.='E-mail']/following-sibling::input",
        form,
        &wrapped,
        "//label[.='E-mail']/following::input[1]",
    );
    check(LinkText, "Sign in", "<a x=''>Sign in</a>", &[("Sign in", "Log in")], "Log in");
}

#[test]
fn a_locator_that_took_the_first_of_several_still_may() {
    let old = r#"<div class="tile"><b x="" class="add"/></div><div class="tile"><b class="add"/></div>"#;
    check(Css, ".tile .add", old, &[("add", "buy")], ".tile .buy");
    check(Css, ".tile", &old.replace(" x=\"\"", "").replace("<div", "<div x=''"), &[("tile", "card")], ".card");
}

#[test]
fn a_position_gives_way_to_a_name_or_moves() {
    let old = r#"<table><tr><td>Fern</td><td x="">4</td></tr></table>"#;
    let shifted = old.replace("<td x", "<td>new</td><td x");
    assert_eq!(repairs(Action::Read, XPath, "//tr[td='Fern']/td[2]", old, &shifted)[0], "//tr[td='Fern']/td[3]");
    let named = shifted.replace("<td x", "<td class='price' x");
    assert_eq!(repairs(Action::Read, Css, "tr > td:nth-child(2)", old, &named)[0], "tr > td.price");
    let page = r#"<div><form><button x="" data-testid="pay" id=":r7:">Pay</button></form></div>"#;
    check(XPath, "/html/body/div[1]/form/button", page, &[("<div>", "<div/><div>")], "//*[@data-testid='pay']");
}

#[test]
fn only_the_alternative_that_was_used_is_mended() {
    check(Css, "#old-pay, .pay", "<b x='' class='pay'/>", &[("pay", "pay-now")], "#old-pay, .pay-now");
}

#[test]
fn a_state_class_is_followed_to_the_next_element_or_its_new_name() {
    let tabs = "<ul class='tabs'><li><a>Edit</a></li><li class='active'><a x=''>List</a></li></ul>";
    check(
        Css,
        ".tabs li.active a",
        tabs,
        &[("<li class='active'><a", "<li><a class='link active'")],
        ".tabs li a.active",
    );
    let field = "<div class='control-group error'><label>Name</label><ul><li x=''>Taken</li></ul></div>";
    let restyled = [("control-group error", "form-group"), ("<ul>", "<ul class='invalid-feedback'>")];
    check(Css, ".control-group.error li", field, &restyled, ".invalid-feedback li");
}

#[test]
fn a_text_that_finds_several_becomes_the_words_that_they_share() {
    let list = "<ul><li x=''>Tall tree fern</li><li>Ivy</li><li x=''>Dwarf tree fern, potted</li></ul>";
    let changes = [("tree fern", "Tree Fern")];
    check(XPath, "//li[contains(., 'tree fern')]", list, &changes, "//li[contains(., 'Tree Fern')]");
}

#[test]
fn a_list_of_classes_that_grew_still_marks_the_scope() {
    let menu = "<ul><li><ul class='menu'><li><a x=''>Delete</a></li></ul></li></ul>";
    let flat = [("<ul class='menu'><li>", "<div class='menu show'>"), ("</a></li></ul>", "</a></div>")];
    check(XPath, "//ul[@class='menu']/li/a[.='Delete']", menu, &flat, "//div[contains(@class, 'menu')]//a[.='Delete']");
}

#[test]
fn the_name_that_is_most_like_the_old_one_is_taken() {
    let old = "<div id='side-search'><div class='box'><b x='' class='debug-note'/></div></div>";
    let new =
        [("'side-", "'ui-side-"), ("'box'", "'search-box'"), ("debug-note", "ui-debug-note ui-debug-note-of-mail")];
    check(Css, "#side-search .debug-note", old, &new, "#ui-side-search .ui-debug-note");
    let cell = "<table><tr scope=''><td>Ann</td><td x='' data-title='Email'>a@b.c</td></tr></table>";
    check(Css, "td[data-title='Email']", cell, &[("data-title='Email'", "class='col-email'")], "td.col-email");
}

#[test]
fn an_icon_or_a_text_serves_where_nothing_else_does() {
    let bar =
        "<p id='bar'><button><i class='fa fa-up'/></button><button x='' id='more'><i class='fa fa-down'/></button></p>";
    check(Css, "#more", bar, &[(" id='more'", "")], "button:has(.fa-down)");
    let tabs = "<p id='tabs'><a>Garage</a><a x='' title='Garden'>Garden</a></p>";
    let expected = "XPath(\"//*[@id='tabs']//a[normalize-space()='Garden']\")";
    check(Css, "#tabs a[title='Garden']", tabs, &[(" title='Garden'", "")], expected);
}

#[test]
fn a_class_that_is_lost_does_not_give_way_to_one_that_the_step_has() {
    let old = "<table><tr><td>Fern</td><td x='' class='note-col col-sm-5'>Dry</td></tr></table>";
    let all = check(Css, "td.note-col.col-sm-5", old, &[(" col-sm-5", "")], "td.note-col");
    assert!(all.iter().all(|one| one.matches("note-col").count() < 2), "{all:#?}");
    check(Css, "td.note-col.col-note", &old.replace("sm-5", "note"), &[(" col-note", "")], "td.note-col");
}

#[test]
fn a_chain_of_positions_gives_way_to_a_name_alone() {
    let bar =
        "<div><div><button>Undo</button><button>Redo</button><button x='' data-testid='pay'>Pay</button></div></div>";
    let old = format!("<div id='app'><div>{}{bar}</div></div>", "<div/>".repeat(4));
    let copied = "//*[@id=\"app\"]/div/div[5]/div/button[3]";
    for change in [("<button>Undo</button>", ""), ("<div/><div/><div/>", ""), ("'app'", "'root'")] {
        check(XPath, copied, &old, &[change], "//*[@data-testid='pay']");
    }
    let rows = "<div id='app'><table><tr><td><b x='' data-testid='fern'>Fern</b></td></tr><tr><td><b>Moss</b></td></tr></table></div>";
    check(
        XPath,
        "//*[@id='app']/table/tr[1]/td/b",
        rows,
        &[("'app'", "'ui-app'")],
        "//*[@id='ui-app']/table/tr[1]/td/b",
    );
}

#[test]
fn a_link_whose_case_a_style_changes_is_not_sought_by_its_text() {
    let (old, mut new) = (scrap("<a x=''>Sign in</a>"), scrap("<a x=''>Log in to the shop</a>"));
    let locator = Locator::new(XPath, ".//a[contains(., 'Sign in')]");
    let best = |new: &(Screen, Vec<usize>)| {
        let (wanted, baseline) = (target(new), Some(target(&old)));
        Use { locator: &locator, wanted, baseline, list: false, action: Action::Click }.repairs().remove(0).value
    };
    assert_eq!(best(&new), ".//a[contains(., 'Log in to the shop')]");
    new.0.nodes_mut()[2].flags = Flags::RECASED_TEXT;
    assert_eq!(best(&new), ".//a[contains(normalize-space(), 'Log in to the shop')]");
}

/// Whether the locator is known to find the marked element, once `alter` has added what only a browser records.
fn serves(value: &str, page: &str, alter: impl Fn(&mut [Node])) -> bool {
    let (mut page, locator) = (scrap(page), Locator::new(XPath, value));
    alter(page.0.nodes_mut());
    Use { locator: &locator, wanted: target(&page), baseline: None, list: false, action: Action::Click }
        .is_served_by(&locator)
}

#[test]
fn a_hidden_input_counts_in_a_position_and_as_a_rival() {
    let form = "<form id='find'><input x='' name='q'/><input name='in'/></form>";
    let shift = |nodes: &mut [Node]| nodes[3..].iter_mut().for_each(|node| node.position += 1);
    let hide = |nodes: &mut [Node]| (shift(nodes), nodes[2].omits = "1:input:7".into()).0;
    for value in ["//form[@id='find']/input[1]", "(//input)[1]", "//input[not(@name='in')]"] {
        // A screen of an earlier release shows only the gap.
        assert!(serves(value, form, |_| ()) && !serves(value, form, hide) && !serves(value, form, shift), "{value}");
    }
    assert!(serves("//form[@id='find']/input[@name='q']", form, hide));
    assert!(serves("//form[@id='find']/input[1]", form, |nodes| nodes[2].omits = "3:input:7".into()));
}

#[test]
fn a_text_serves_only_in_the_form_that_the_page_has() {
    let button = "<button x=''><svg/>Save</button>";
    let flagged = |value, node: usize, flags| serves(value, button, |nodes| nodes[node].flags = flags);
    assert!(flagged("//button[text()='Save']", 3, Flags::OMITS_TEXT));
    assert!(flagged("//button[contains(., 'Save')]", 3, Flags::OMITS_TEXT));
    assert!(!flagged("//button[normalize-space()='Save']", 3, Flags::OMITS_TEXT));
    assert!(flagged("//button[normalize-space()='Save']", 2, Flags::PADDED_TEXT));
    assert!(!flagged("//button[text()='Save']", 2, Flags::PADDED_TEXT));
    assert!(!flagged("//button[contains(text(), 'Save')]", 2, Flags::SPLIT_TEXT));
}
