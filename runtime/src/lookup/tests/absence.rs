//! A miss that a test expects.

use healing_locator_engine::decision::Rename;

use crate::{
    driver::fake::{Client, Error, Locator, Outcome, Stage},
    healing_locator,
    store::RenameReview,
};

#[healing_locator]
async fn press(c: &Client, selector: &str) -> Outcome {
    c.find(Locator::Css(selector)).await?.click().await
}

async fn edits_as_the_owner(c: &Client) -> Outcome {
    press(c, "#edit").await
}

async fn cannot_edit_as_a_guest(c: &Client) -> Outcome {
    assert!(!can_edit(c).await);
    Ok(())
}

async fn can_edit(c: &Client) -> bool {
    press(c, "#edit").await.is_ok()
}

fn article(id: &str) -> String {
    format!("<h1>Ferns</h1><p>They like shade.</p><button id='{id}'>Edit</button>")
}

#[test]
fn another_test_s_baseline_does_not_heal_a_miss_that_this_one_expects() {
    for order in [["owner", "guest"], ["guest", "owner"]] {
        let stage = Stage::new();
        for who in order.repeat(2) {
            let run = match who {
                "owner" => stage.show(&article("edit")).run_as("edits_as_the_owner", edits_as_the_owner),
                _ => stage.show(&article("sign-in-to-edit")).run_as("cannot_edit_as_a_guest", cannot_edit_as_a_guest),
            };
            assert_eq!((run.result, run.clicked.len()), (Ok(()), usize::from(who == "owner")));
        }
        stage
            .show(&article("sign-in-to-edit"))
            .run_as("cannot_edit_as_a_guest", cannot_edit_as_a_guest)
            .passes_untouched();
    }
}

#[test]
fn a_new_test_heals_from_another_s_baseline_once_that_one_has_healed_or_is_gone() {
    for is_renamed in [true, false] {
        let mut stage = Stage::new();
        stage.show(&article("edit")).run_as("owner", edits_as_the_owner).passes_untouched();
        stage.tests = Some(vec!["new".into(), if is_renamed { "other" } else { "owner" }.into()]);
        if !is_renamed {
            stage.show(&article("revise")).run_as("new", edits_as_the_owner).fails_with("only another test");
            stage.run_as("owner", edits_as_the_owner).heals_to(&["#revise"]);
        }
        stage.show(&article("revise")).run_as("new", edits_as_the_owner).heals_to(&["#revise"]);
    }
}

/// Clicks the button, shows `after`, and says whether the button is gone.
#[healing_locator]
async fn removes(c: &Client, after: &str, check: &str) -> Outcome<bool> {
    c.find(Locator::Css("#rm")).await?.click().await?;
    c.show(after);
    Ok(match check {
        "find" => c.find(Locator::Css("#rm")).await.is_err(),
        "list" => c.find_all(Locator::Css("#rm")).await?.is_empty(),
        _ => press(c, "#rm").await.is_err(),
    })
}

#[test]
fn a_check_that_something_is_gone_follows_its_heal() {
    let page = |id: &str| format!("<h1>Basket</h1><p>A fern</p><button id='{id}'>Remove</button>");
    let emptied = "<h1>Basket</h1><p>Nothing</p>";
    for check in ["find", "list", "helper"] {
        let stage = Stage::new();
        let run = |before: &str, after: &str, is_gone: bool| {
            stage
                .show(before)
                .run(async |c| removes(c, after, check).await.map(|gone| assert_eq!(gone, is_gone, "{check}")))
        };
        run(&page("rm"), emptied, true);
        run(&page("remove"), &page("remove"), false);
        let healed = run(&page("remove"), emptied, true);
        let attempts = healed.heals_to(&["#remove", "#remove"]).attempts();
        assert_ne!(attempts[0].site.position, attempts[1].site.position);
    }
}

/// Fails with `Stale` if the check finds something.
#[healing_locator]
async fn has_no(c: &Client, selector: &str, check: &str) -> Outcome {
    let is_absent = match check {
        "find" => c.find(Locator::Css(selector)).await.is_err(),
        "list" => c.find_all(Locator::Css(selector)).await?.is_empty(),
        _ => press(c, selector).await.is_err(),
    };
    is_absent.then_some(()).ok_or(Error::Stale)
}

fn site(title: &str, admin: &str) -> String {
    let link = if admin.is_empty() { String::new() } else { format!("<a id='{admin}' href='/admin'>Admin</a>") };
    let nav = format!("<nav><a href='/'>Home</a><a href='/plants'>Plants</a>{link}</nav>");
    format!("<title>{title}</title>{nav}<h1>{title}</h1><p>All about {title}.</p>")
}

#[test]
fn a_check_in_another_test_finds_its_element_under_a_new_name() {
    for (check, guest_page) in [("find", "Shop"), ("list", "Shop"), ("helper", "Shop"), ("find", "Opening hours")] {
        for (witness, guest_is_first) in [("#admin", true), ("nav #admin", false), ("a[href='/plants']", true)] {
            let stage = Stage::new();
            let admin = |id| stage.show(&site("Shop", id)).run_as("admin", async |c| press(c, witness).await);
            let guest =
                |id| stage.show(&site(guest_page, id)).run_as("guest", async |c| has_no(c, "#admin", check).await);
            if !guest_is_first {
                admin("admin").passes_untouched();
            }
            assert_eq!(guest("").result, Ok(()));
            admin("admin").passes_untouched();
            let stored = stage.stored();

            let unchanged = guest("");
            assert_eq!(unchanged.passes_untouched().commands, ["find", "capture"], "{check}");
            let leaked = guest("admin-link");
            assert_eq!(leaked.result, Err(Error::Stale), "{check} on {guest_page}, by {witness}");
            assert!(leaked.attempts()[0].evidence.is_check);
            assert_eq!(stage.stored(), stored);
        }
    }
}

#[test]
fn a_look_alike_that_was_there_already_fails_no_check_even_under_a_new_name() {
    let stage = Stage::new();
    stage.show(&article("edit")).run_as("owner", edits_as_the_owner).passes_untouched();
    // One place in the test misses on two screens.
    let guest = |id: &'static str| {
        stage.show("<h1>Ferns</h1><p>Sign in first.</p>").run_as("guest", async |c| {
            has_no(c, "#edit", "find").await?;
            c.show(&article(id));
            has_no(c, "#edit", "find").await
        })
    };
    for id in ["sign-in-to-edit", "sign-in-to-edit", "log-in-to-edit"] {
        guest(id).passes_untouched();
    }
}

#[healing_locator]
async fn revokes(c: &Client, after: &str) -> Outcome {
    c.find(Locator::Css("tr.token-row button")).await?.click().await?;
    c.show(after);
    for _ in 0..30 {
        if c.find(Locator::Css("tr.token-row")).await.is_err() {
            return Ok(());
        }
    }
    Err(Error::WaitTimeout)
}

#[test]
fn a_wait_for_a_row_to_go_follows_the_rename_of_its_class() {
    let page = |rows: &str| format!("<h1>Tokens</h1><table><tr><th>Name</th><th>Action</th></tr>{rows}</table>");
    let row = |class: &str| page(&format!("<tr class='{class}'><td>deploy</td><td><button>Revoke</button></td></tr>"));
    let stage = Stage::new();
    stage.record(&row("token-row"), async |c| revokes(c, &page("")).await).show(&row("api-token-row"));
    let broken = stage.run(async |c| revokes(c, &row("api-token-row")).await);
    assert_eq!(broken.result, Err(Error::WaitTimeout));
    assert_eq!(broken.commands.iter().filter(|&&command| command == "capture").count(), 1);
    assert_eq!(broken.attempts()[0].evidence.renames[0].to_string(), "class `token-row` is now `api-token-row`");
    stage.run(async |c| revokes(c, &page("")).await).heals_to(&["tr.api-token-row button"]);
}

#[test]
fn an_accepted_rename_gives_teeth_to_a_check_that_has_no_witness() {
    let stage = Stage::new();
    let page = |content: &str| format!("<h1>Basket</h1><div class='card-body'>{content}</div>");
    let test = async |c: &Client| has_no(c, ".panel-body .error", "find").await;
    stage.record("<h1>Basket</h1><div class='panel-body'/>", test);
    let rename = Rename { kind: "class".into(), old: "panel-body".into(), new: "card-body".into() };
    stage.store().save_rename(&RenameReview { rename, accepted: true }).unwrap();
    stage.show(&page("")).run(test).passes_untouched();
    assert_eq!(stage.show(&page("<p class='error'>Sold out</p>")).run(test).result, Err(Error::Stale));
}

#[healing_locator]
async fn signs_in_to_edit(c: &Client, looks_first: bool) -> Outcome {
    if looks_first {
        assert!(c.find(Locator::Css("#edit")).await.is_err());
    }
    c.find(Locator::Css("h1")).await?;
    c.show(&article("edit"));
    c.find(Locator::Css("#edit")).await.map(drop)
}

#[test]
fn a_new_check_does_not_take_the_baseline_of_a_later_lookup_for_its_own() {
    let stage = Stage::new();
    stage.record(&article("sign-in-to-edit"), async |c| signs_in_to_edit(c, false).await);
    stage.run(async |c| signs_in_to_edit(c, true).await).passes_untouched();
}
