//! An empty list, which heals whole or not at all.

use std::cell::RefCell;

use super::wrapped::hasty;
use crate::{
    driver::fake::{Client, Locator, Outcome, Run, Stage},
    healing_locator,
    log::Outcome::Suggested,
};

#[healing_locator]
async fn texts(c: &Client, selector: &str) -> Outcome<Vec<String>> {
    let mut texts = Vec::new();
    for member in c.find_all(Locator::Css(selector)).await? {
        texts.push(member.text().await?);
    }
    Ok(texts)
}

#[track_caller]
fn lists(stage: &Stage, page: &str, selector: &str, expected: &[&str]) -> Run {
    let found = RefCell::default();
    let run = stage.show(page).run(async |c| texts(c, selector).await.map(|texts| drop(found.replace(texts))));
    assert_eq!(found.into_inner(), expected, "{:?}", run.attempts().last().map(|attempt| &attempt.outcome));
    run
}

#[test]
fn a_renamed_menu_comes_back_with_its_new_entry_however_that_is_built() {
    let page = |class: &str, more: &str| {
        let links = "<a href='/'>Home</a><a href='/plants'>Plants</a><a href='/help'>Help</a>";
        format!("<div class='{class}'>{links}{more}</div><h1>Shop</h1><p><a href='/terms'>Terms</a></p>")
    };
    for admin in ["<a href='/admin'>Admin</a>", "<span><a class='staff' href='/admin'>Admin</a></span>"] {
        let stage = hasty();
        lists(&stage, &page("nav", ""), ".nav a", &["Home", "Plants", "Help"]);
        let run = lists(&stage, &page("navbar", admin), ".nav a", &["Home", "Plants", "Help", "Admin"]);
        let members = run.heals_to(&[".navbar a"]).attempts()[0].evidence.members.clone().unwrap();
        assert_eq!((members.old_count, members.new_count, members.new.len()), (3, 4, 4));
    }
}

#[test]
fn a_list_never_heals_to_some_of_its_members() {
    let page = |class: &str, back: &str| {
        let buttons = format!("<a href='/list'><button>{back}</button></a><button>Apply</button>");
        format!("<h1>Settings</h1><div class='{class}'>{buttons}</div><p><button>Help</button></p>")
    };
    let mut stage = hasty();
    lists(&stage, &page("panel-footer", "Back"), ".panel-footer button", &["Back", "Apply"]);
    lists(&stage, &page("card-footer", "Back"), ".panel-footer button", &["Back", "Apply"])
        .heals_to(&[".card-footer button"]);
    assert_eq!(lists(&stage, &page("card-footer", "Delete all"), ".panel-footer button", &[]).attempts().len(), 1);

    stage.config.lists = false;
    let run = lists(&stage, &page("card-footer", "Back"), ".panel-footer button", &[]);
    assert!(matches!(run.attempts()[0].outcome, Suggested { .. }));
}
