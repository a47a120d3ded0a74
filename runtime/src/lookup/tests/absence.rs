//! A miss that a test expects.

use crate::{
    driver::fake::{Client, Locator, Outcome, Stage},
    healing_locator,
};

#[healing_locator]
async fn press(c: &Client, selector: &str) -> Outcome {
    c.find(Locator::Css(selector)).await?.click().await
}

async fn edits_as_the_owner(c: &Client) -> Outcome {
    press(c, "#edit").await
}

async fn edits_in_a_new_test(c: &Client) -> Outcome {
    edits_as_the_owner(c).await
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
fn a_new_test_that_expects_no_miss_heals_from_another_s_baseline() {
    let stage = Stage::new();
    stage.show(&article("edit")).run_as("edits_as_the_owner", edits_as_the_owner).passes_untouched();
    stage.show(&article("revise")).run_as("edits_in_a_new_test", edits_in_a_new_test).heals_to(&["#revise"]);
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
