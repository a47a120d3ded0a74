use healing_locator_engine::{
    intent::Action,
    locator::{Fragility, Hardening, Kind, Locator, Target, Use, fragility, harden},
};

use crate::scrap::scrap;

fn locator(value: &str) -> Locator {
    Locator::new(if value.starts_with(['/', '(']) { Kind::XPath } else { Kind::Css }, value)
}

/// The best rewrite of a locator that found the marked element on each page.
fn hardened(value: &str, action: Action, pages: &[&str]) -> Result<String, Hardening> {
    let (locator, screens) = (locator(value), pages.iter().map(|page| scrap(page)).collect::<Vec<_>>());
    let uses = screens.iter().map(|(screen, nodes)| {
        let wanted = Target::within(screen, None, nodes);
        Use { locator: &locator, wanted, baseline: Some(wanted), list: false, action }
    });
    let uses: Vec<_> = uses.collect();
    assert!(fragility(&locator).is_some() && uses.iter().all(|usage| usage.is_served_by(&locator)), "{value}");
    match harden(&uses) {
        Hardening::Rewrite(written) => Ok(written[0].value.clone()),
        left => Err(left),
    }
}

fn clicked(value: &str, page: &str) -> String {
    hardened(value, Action::Click, &[page]).unwrap()
}

fn table(row: impl Fn(&str, &str) -> String) -> String {
    let rows = [("Kale", ""), ("Leek", "x=''"), ("Pea", "")].map(|(key, mark)| format!("<tr>{}</tr>", row(key, mark)));
    format!(
        "<div><table id='crops'><thead><tr><th>Crop</th><th>Week</th></tr></thead><tbody>{}</tbody></table></div>",
        rows.concat()
    )
}

#[test]
fn a_path_gives_way_to_what_a_person_goes_by() {
    let second = |inner: &str| clicked("/html/body/div/*[2]", &format!("<div><button>Print</button>{inner}</div>"));
    assert_eq!(second("<button x='' data-testid='sow'>Sow</button>"), "[data-testid='sow']");
    assert_eq!(second("<button x='' class='go'>Sow</button>"), "//button[normalize-space()='Sow']");
    assert_eq!(second("<a x='' href='#'>Inbox 12</a>"), "//a[contains(., 'Inbox')]");
    assert_eq!(second("<input x='' type='submit' value='Sow'/>"), "input[value='Sow']");
}

#[test]
fn a_field_is_found_by_its_label() {
    let wrapped = "<div><label>Bed <input/></label><label>Crop <input x=''/></label></div>";
    assert_eq!(clicked("//label[2]/input", wrapped), "//label[normalize-space()='Crop']//input");
    let beside = "<p><label>Bed</label><input/></p><p><label>Crop</label><input x=''/></p>";
    assert_eq!(clicked("//p[2]/input", beside), "//label[normalize-space()='Crop']/following-sibling::input");
}

#[test]
fn a_twin_is_found_after_its_heading() {
    let page = "<h2>North</h2><button>Water</button><h2>South</h2><button x=''>Water</button>";
    assert_eq!(
        clicked("(//button)[2]", page),
        "//h2[normalize-space()='South']/following::button[normalize-space()='Water'][1]"
    );
}

#[test]
fn twins_under_one_heading_need_a_test_id() {
    let page = "<h2>North</h2><button x=''>Water</button><button>Water</button>";
    assert_eq!(hardened("(//button)[1]", Action::Click, &[page]), Err(Hardening::NeedsTestId));
}

#[test]
fn it_serves_every_screen_on_which_it_is_used() {
    let page = |label: &str| format!("<div><a>Help</a><button x='' class='onward'>{label}</button></div>");
    assert_eq!(hardened("/html/body/div/*[2]", Action::Click, &[&page("Next"), &page("Finish")]).unwrap(), ".onward");
}

#[test]
fn a_counted_record_stays_counted_and_gains_none_of_its_data() {
    let links = table(|key, mark| format!("<td><a {mark} class='crop' href='/{key}'>{key}</a></td><td>3</td>"));
    let once = clicked("/html/body/div/table/tbody/tr[2]/td[1]/a", &links);
    assert_eq!(once, "#crops tr:nth-of-type(2) .crop");
    assert_eq!(hardened(&once, Action::Click, &[&links]), Err(Hardening::CountsRecords));
}

#[test]
fn a_cell_is_found_by_its_column() {
    let cells = table(|key, mark| format!("<td>{key}</td><td {mark}>3</td>"));
    let written = hardened("/html/body/div/table/tbody/tr[2]/td[2]", Action::Read, &[&cells]).unwrap();
    assert_eq!(written, "//*[@id='crops']//tr[2]//td[count(//th[normalize-space()='Week']/preceding-sibling::*)+1]");
    assert_eq!(hardened(&written, Action::Read, &[&cells]), Err(Hardening::CountsRecords));
}

#[test]
fn no_text_that_the_test_reads_is_spelled() {
    let page = |class: &str| format!("<main><p>Items</p><p x='' {class}>Nine</p></main>");
    assert_eq!(hardened("(//p)[2]", Action::Read, &[&page("class='total'")]).unwrap(), ".total");
    assert_eq!(hardened("(//p)[2]", Action::Read, &[&page("")]), Err(Hardening::NeedsTestId));
}

#[test]
fn what_the_locator_asserts_stays() {
    let tabs = "<ul><li><a>Soil</a></li><li class='active'><div><a x='' class='tab'>Seeds</a></div></li></ul>";
    assert!(clicked("li.active > div > a:nth-child(1)", tabs).contains("active"));
    let keyed = "<div id='bed-17'><div><button x='' class='dig'>Dig</button></div></div>";
    assert_eq!(clicked("//*[@id='bed-17']/div/button", keyed), "//*[@id='bed-17']//button[normalize-space()='Dig']");
}

#[test]
fn nesting_and_counted_ids_are_fragile() {
    assert_eq!(fragility(&locator("//*[@id='app']/div/button")), Some(Fragility::Nesting));
    assert_eq!(fragility(&locator("#input-17")), Some(Fragility::Generated));
    assert_eq!(["#crops > tbody > tr", "#menu > a", "#bed-17"].map(|value| fragility(&locator(value))), [None; 3]);
}
