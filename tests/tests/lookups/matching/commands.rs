//! `cargo heal resolve` and `cargo heal calibrate` on saved screens.

use std::{
    fs::{self, File},
    process::Command,
};

use healing_locator_tests::{Run, cargo_heal};
use serde_json::{Value, json};
use tempfile::TempDir;

/// A window with a button and tabs, each given as its name and id.
fn window(button: [&str; 2], tabs: &[[&str; 2]]) -> String {
    let control = |kind: &str, [name, id]: [&str; 2], x: usize, y: usize| {
        let rectangle = json!({"X": x, "Y": y, "Width": 60, "Height": 20});
        json!({"ControlType": kind, "Name": name, "AutomationId": id, "BoundingRectangle": rectangle})
    };
    let tabs: Vec<_> = tabs.iter().enumerate().map(|(at, tab)| control("TabItem", *tab, at * 60, 40)).collect();
    let children = [control("Button", button, 0, 0), json!({"ControlType": "Tab", "Children": tabs})];
    json!({"ControlType": "Window", "Name": "Recorder", "Children": children}).to_string()
}

fn folder() -> TempDir {
    let dir = TempDir::new().unwrap();
    let tabs = [["Input", "inputTab"], ["Output", "outputTab"], ["Levels", "levelsTab"]];
    for (name, text) in [
        ("old.json", format!("\u{feff}{}", window(["Record", "record"], &tabs))),
        ("new.JSON", window(["Record", "r2"], &tabs[1..])),
        ("reworded.json", window(["Capture", "r2"], &tabs)),
        ("old page.html", "<h1>Cart</h1><button id=pay>Pay</button><button>Keep</button>".into()),
        ("new #2.html", "<h1>Cart</h1><div><button id=buy>Pay</button></div>".into()),
    ] {
        fs::write(dir.path().join(name), text).unwrap();
    }
    dir
}

fn command(dir: &TempDir, arguments: &[&str]) -> Command {
    let mut command = Command::new(cargo_heal());
    command.current_dir(dir).args(arguments).env_remove("HEAL_PROFILE");
    command
}

fn heal(dir: &TempDir, arguments: &[&str]) -> Run {
    Run::of(&mut command(dir, arguments))
}

#[test]
fn a_renamed_button_heals_and_a_deleted_tab_is_declined_in_every_profile() {
    let dir = folder();
    for profile in ["aggressive", "balanced", "conservative"] {
        let resolve = |id| heal(&dir, &["resolve", "old.json", "new.JSON", "--id", id, "--profile", profile]);
        let healed = resolve("record");
        healed.succeeds().says(r#"healed: Button#record "Record" is now Button#r2 "Record""#);
        for signal in ["type", "parent", "sibling position", "name", "geometry"] {
            healed.says(&format!("\n  {signal} "));
        }
        resolve("inputTab")
            .succeeds()
            .says("declined: removed")
            .says(r#"TabItem#outputTab "Output", was there before"#);
    }
}

#[test]
fn a_synonym_in_the_settings_lets_a_rewording_heal() {
    let dir = folder();
    let resolve = || heal(&dir, &["resolve", "old.json", "reworded.json", "--id", "record"]);
    resolve().says("declined");
    fs::write(dir.path().join("heal.toml"), r#"synonyms = [["record", "capture"]]"#).unwrap();
    resolve().says("healed");
}

#[test]
fn pages_go_through_the_browser() {
    let dir = folder();
    heal(&dir, &["resolve", "old page.html", "new #2.html", "--css", "#pay"]).says(r#"is now button#buy "Pay""#);
    let targets = ["/*[1]/*[2]/*[2]", "/*[1]/*[2]/*[3]", "/*[9]"];
    let request = json!({"before": "old page.html", "after": "new #2.html", "targets": targets});
    fs::write(dir.path().join("requests"), format!("{request}\r\n\r\n")).unwrap();
    let run = Run::of(command(&dir, &["resolve", "--batch"]).stdin(File::open(dir.path().join("requests")).unwrap()));
    let reply: Value = serde_json::from_str(&run.succeeds().stdout).unwrap();
    let healed: Vec<_> = reply["answers"].as_array().unwrap().iter().map(|answer| answer["healed"].as_str()).collect();
    assert_eq!(healed, [Some("/*[1]/*[2]/*[2]/*[1]"), None, None]);
}

#[test]
fn bad_input_is_named() {
    let dir = folder();
    fs::write(dir.path().join("cut.json"), "{\n\"ControlType\": ").unwrap();
    heal(&dir, &["resolve", "old.json", "cut.json", "--id", "record"]).fails().says("cut.json").says("line 2");
    heal(&dir, &["resolve", "old.json", "new.JSON", "--id", "Record"]).fails().says(r#"Did you mean "record"?"#);
    heal(&dir, &["resolve", "old.json", "new.JSON", "--css", "#a"]).fails().says("Use --id");
    heal(&dir, &["calibrate", "absent.json"]).fails().says("cannot read absent.json");
}

#[test]
fn calibration_prints_each_profile_and_recommends_one() {
    let run = heal(&folder(), &["calibrate", "old.json"]);
    run.succeeds().says("16 changes left a successor").says("8 left none").says("recommended: balanced, because");
    // Three of the rewordings add a word, and so are left for review.
    run.says("balanced         100.0%    81.2%         0.0%       29.2%").says("calibrating: 4/4");
}
