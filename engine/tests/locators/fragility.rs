use healing_locator_engine::locator::{
    Fragility,
    Kind::{self, Css, Id, LinkText, XPath},
    Locator, fragility,
};

fn assert_all(expected: Option<Fragility>, locators: &[(Kind, &str)]) {
    for &(kind, value) in locators {
        assert_eq!(fragility(&Locator::new(kind, value)), expected, "{value}");
    }
}

#[test]
fn counting_siblings_is_fragile() {
    let locators = [
        (Css, "ul > li:nth-child(3) a"),
        (Css, "tr:LAST-CHILD"),
        (XPath, "(//button)[2]"),
        (XPath, "//li[ last() ]"),
        (XPath, "//tr[td[1]='Fern']"),
        (XPath, "/html/body/div/form/button"),
    ];
    assert_all(Some(Fragility::Position), &locators);
}

#[test]
fn generated_names_are_fragile() {
    let locators = [
        (Id, "ember123"),
        (Css, r"#\:r7\:"),
        (Css, r"#\3a r7\3a "),
        (Css, "form .css-1x2y3z > button"),
        (Css, "[id='mui-12']"),
        (XPath, "//div[contains(concat(' ', normalize-space(@class), ' '), ' sc-bdVaJa ')]"),
    ];
    assert_all(Some(Fragility::Generated), &locators);
}

#[test]
fn what_only_looks_so_inside_a_string_is_not() {
    let locators = [
        (Id, "pay"),
        (LinkText, "ember123 [2]"),
        (Css, "a[title=':nth-child(2) #ember123']"),
        (Css, "tr[data-order='10423'] .edit"),
        (XPath, "//td[.='[2]']"),
        (XPath, "//h2[@data-level=2]"),
        (XPath, "/html/body"),
    ];
    assert_all(None, &locators);
}
