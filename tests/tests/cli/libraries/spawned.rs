//! A test without an attribute, whose body runs in a task on a worker thread.

use super::{Suite, results};

#[test]
fn each_has_its_name_and_its_verdict() {
    let suite = Suite::new("spawned", "fantoccini-0-22", include_str!("suites/spawned.rs"));
    suite.write("Cargo.toml", &(suite.read("Cargo.toml") + "hyper-util = '0.1'\n"));
    let test = |id: &str, handler: &str| {
        suite.show("/profile", "Profile", &format!("<button id={id}>Save profile</button>"));
        suite.show("/address", "Address", &format!("<button id={id} onclick=\"{handler}\">Keep address</button>"));
        suite.heal(&["test", "--test", "shop", "--", "--test-threads=2"])
    };
    test("save", "").succeeds().never_says("warning");
    test("store", "document.title = 'Error'").fails();
    assert_eq!(results(&suite), ["account::saves_a_profile: confirmed", "account::saves_an_address: unconfirmed"]);
}
