//! A cached heal ends a real wait, and a real navigation can contradict it.

use std::time::Duration;

use fantoccini::{Client, Locator};
use healing_locator::healing_locator;
use healing_locator_tests::{Run, Stage, html, in_both_browsers};

use crate::{Outcome, open, pay_page};

in_both_browsers!(a_wait_is_paid_once);

fn cached(run: &Run) -> Vec<bool> {
    run.attempts().iter().map(|attempt| attempt.cached).collect()
}

fn a_wait_is_paid_once(stage: Stage) {
    stage.record(&pay_page("pay"), "waits_then_finds").record(&pay_page("pay"), "waits_in_another_test");
    let first = stage.show(&pay_page("checkout")).run("waits_then_finds");
    assert_eq!(first.heals_to(&["checkout"; 21]).stderr.matches("healed").count(), 2, "one line for each site");
    assert_eq!(cached(&first).iter().filter(|cached| !**cached).count(), 1);
    // These would run for an hour if they waited.
    assert_eq!(cached(stage.run_with("waits_in_another_test", &[("WAIT", "3600")]).heals_to(&["checkout"])), [true]);
    stage.show(&pay_page("checkout").replace("Two", "Nine"));
    stage.run_with("waits_in_another_test", &[("WAIT", "3600")]).heals_to(&["checkout"]);
}

#[healing_locator]
async fn wait_then_find(c: &Client, finds: usize) -> Outcome {
    let seconds = std::env::var("WAIT").map_or(1, |seconds| seconds.parse().unwrap());
    open(c).await?;
    c.wait().at_most(Duration::from_secs(seconds)).for_element(Locator::Id("pay")).await?;
    for _ in 0..finds {
        c.find(Locator::Id("pay")).await?;
    }
    Ok(())
}

#[healing_locator::test]
#[ignore = "a subject"]
async fn waits_then_finds(c: Client) -> Outcome {
    wait_then_find(&c, 20).await
}

#[healing_locator::test]
#[ignore = "a subject"]
async fn waits_in_another_test(c: Client) -> Outcome {
    wait_then_find(&c, 0).await
}

#[test]
fn a_heal_whose_click_leads_astray_says_so() {
    let stage = Stage::new("chrome");
    let page = |id: &str, to: &str| {
        format!("<h1>Your basket</h1><button id={id} onclick=\"location = '{to}'\">Pay now</button>")
    };
    let payment = "<h1 class=top>Payment</h1><label>Card <input></label><button>Confirm</button>";
    let careers = "<nav><a href=/a>Jobs</a></nav><h1 class=top>Work with us</h1><p>We hire.</p>";
    stage.server.page("/payment", &html("Payment", payment));
    stage.server.page("/lost", &html("Careers", careers));
    stage.record(&page("pay", "/payment"), "pays_and_reads_on");
    stage.show(&page("checkout", "/lost")).run("pays_and_reads_on").succeeds().says("contradicted");
}

#[healing_locator::test]
#[ignore = "a subject"]
async fn pays_and_reads_on(c: Client) -> Outcome {
    open(&c).await?;
    c.find(Locator::Id("pay")).await?.click().await?;
    c.wait().for_element(Locator::Css(".top")).await.map(drop)
}
